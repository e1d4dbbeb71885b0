// The textures that the universal pipeline's own materials have.
#pragma once
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/CommonMaterial.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/SurfaceData.hlsl"

Texture2D _BaseMap;
SamplerState sampler_BaseMap;
float4 _BaseMap_TexelSize;
Texture2D _BumpMap;
SamplerState sampler_BumpMap;
Texture2D _EmissionMap;
SamplerState sampler_EmissionMap;

float Alpha(float fromMap, float4 color, float cutoff)
{
#if !defined(_SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A) && !defined(_GLOSSINESS_FROM_BASE_ALPHA)
    color.a *= fromMap;
#endif
#ifdef _ALPHATEST_ON
    clip(color.a - cutoff);
#endif
    return color.a;
}

float4 SampleAlbedoAlpha(float2 uv, Texture2D map, SamplerState state) { return map.Sample(state, uv); }

#ifdef _NORMALMAP
float3 SampleNormal(float2 uv, Texture2D map, SamplerState state, float scale = 1.0) { return UnpackNormalScale(map.Sample(state, uv), scale); }
#else
float3 SampleNormal(float2 uv, Texture2D map, SamplerState state, float scale = 1.0) { return float3(0.0, 0.0, 1.0); }
#endif

#ifdef _EMISSION
float3 SampleEmission(float2 uv, float3 color, Texture2D map, SamplerState state) { return color * map.Sample(state, uv).rgb; }
#else
float3 SampleEmission(float2 uv, float3 color, Texture2D map, SamplerState state) { return 0.0; }
#endif
