// The universal pipeline's shadows: those of the main light, hard, from one map.
#pragma once
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"

#if defined(_MAIN_LIGHT_SHADOWS_CASCADE) || defined(_MAIN_LIGHT_SHADOWS_SCREEN) || \
    defined(_ADDITIONAL_LIGHT_SHADOWS) || defined(_SHADOWS_SOFT) || defined(SHADOWS_SHADOWMASK)
#error Of the shadow keywords, the stand-ins have only _MAIN_LIGHT_SHADOWS. Give Unity's own headers with --include-map.
#endif

#define REQUIRES_WORLD_SPACE_POS_INTERPOLATOR

float4 _ShadowBias; // (along the light, along the normal, 0, 0)
float4x4 _MainLightWorldToShadow[5];
float4 _MainLightShadowParams; // (strength, unused, and the scale and offset of the fade)
Texture2D _MainLightShadowmapTexture;
SamplerComparisonState sampler_MainLightShadowmapTexture;

float4 TransformWorldToShadowCoord(float3 position) { return float4(mul(_MainLightWorldToShadow[0], float4(position, 1.0)).xyz, 0.0); }
float4 GetShadowCoord(VertexPositionInputs vertex) { return TransformWorldToShadowCoord(vertex.positionWS); }

float GetMainLightShadowFade(float3 position)
{
    float3 offset = position - _WorldSpaceCameraPos;
    return saturate(dot(offset, offset) * _MainLightShadowParams.z + _MainLightShadowParams.w);
}

#if defined(_MAIN_LIGHT_SHADOWS) && !defined(_RECEIVE_SHADOWS_OFF)
#define MAIN_LIGHT_CALCULATE_SHADOWS
#define REQUIRES_VERTEX_SHADOW_COORD_INTERPOLATOR

float MainLightRealtimeShadow(float4 place)
{
    float lit = _MainLightShadowmapTexture.SampleCmpLevelZero(sampler_MainLightShadowmapTexture, place.xy, place.z);
    return place.z > 0.0 && place.z < 1.0 ? lerp(1.0, lit, _MainLightShadowParams.x) : 1.0;
}

float MainLightShadow(float4 place, float3 position, float4 mask, float4 channels) { return lerp(MainLightRealtimeShadow(place), 1.0, GetMainLightShadowFade(position)); }
#else
float MainLightRealtimeShadow(float4 place) { return 1.0; }
float MainLightShadow(float4 place, float3 position, float4 mask, float4 channels) { return 1.0; }
#endif
float AdditionalLightRealtimeShadow(int index, float3 position, float3 toLight = 0.0) { return 1.0; }

float3 ApplyShadowBias(float3 position, float3 normal, float3 toLight)
{
    return position + _ShadowBias.x * toLight + _ShadowBias.y * (1.0 - saturate(dot(normal, toLight))) * normal;
}
