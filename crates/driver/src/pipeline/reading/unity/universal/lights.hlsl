// The universal pipeline's lights, and the light from its probes.
#pragma once
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/CommonMaterial.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/EntityLighting.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/ImageBasedLighting.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Color.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Shadows.hlsl"

#if defined(LIGHTMAP_ON) || defined(DYNAMICLIGHTMAP_ON) || defined(_LIGHT_COOKIES) || defined(_LIGHT_LAYERS) || \
    defined(_FORWARD_PLUS) || defined(_SCREEN_SPACE_OCCLUSION) || defined(_REFLECTION_PROBE_BLENDING) || \
    defined(_REFLECTION_PROBE_BOX_PROJECTION)
#error The stand-ins have no lightmaps, cookies, layers, clusters, screen occlusion or probe boxes. Give Unity's own headers with --include-map.
#endif

#define MAX_VISIBLE_LIGHTS 8
float4 _AdditionalLightsCount; // (count, 0, 0, 0)
float4 _AdditionalLightsPosition[MAX_VISIBLE_LIGHTS]; // (direction, 0) or (position, 1)
float4 _AdditionalLightsColor[MAX_VISIBLE_LIGHTS];
float4 _AdditionalLightsAttenuation[MAX_VISIBLE_LIGHTS]; // (1 / range squared, unused, and the scale and offset of a spot's cone)
float4 _AdditionalLightsSpotDir[MAX_VISIBLE_LIGHTS];
float4 _GlossyEnvironmentColor;

struct Light
{
    float3 direction;
    float3 color;
    float distanceAttenuation;
    float shadowAttenuation;
    uint layerMask;
};

Light GetMainLight()
{
    Light light = { _MainLightPosition.xyz, _MainLightColor.rgb, 1.0, 1.0, 255u };
    return light;
}

Light GetMainLight(float4 shadowPlace)
{
    Light light = GetMainLight();
    light.shadowAttenuation = MainLightRealtimeShadow(shadowPlace);
    return light;
}

Light GetMainLight(float4 shadowPlace, float3 position, float4 mask)
{
    Light light = GetMainLight();
    light.shadowAttenuation = MainLightShadow(shadowPlace, position, mask, 0.0);
    return light;
}

// Every light reaches every object, so no list of indices stands between them.
int GetAdditionalLightsCount() { return int(min(_AdditionalLightsCount.x, MAX_VISIBLE_LIGHTS)); }
int GetPerObjectLightIndex(uint index) { return index; }
#define LIGHT_LOOP_BEGIN(count) for (uint lightIndex = 0u; lightIndex < count; lightIndex++) {
#define LIGHT_LOOP_END }

Light GetAdditionalLight(uint index, float3 position)
{
    float4 falloff = _AdditionalLightsAttenuation[index];
    float3 offset = _AdditionalLightsPosition[index].xyz - _AdditionalLightsPosition[index].w * position;
    float squared = max(dot(offset, offset), HALF_MIN);
    float3 direction = offset * rsqrt(squared);
    float inRange = saturate(1.0 - Sq(squared * falloff.x));
    float inCone = saturate(dot(_AdditionalLightsSpotDir[index].xyz, direction) * falloff.z + falloff.w);
    Light light = { direction, _AdditionalLightsColor[index].rgb, Sq(inRange * inCone) / squared, 1.0, 255u };
    return light;
}

Light GetAdditionalLight(uint index, float3 position, float4 mask) { return GetAdditionalLight(index, position); }

float3 SampleSH(float3 normal)
{
    float4 first = float4(normal, 1.0);
    float4 second = normal.xyzz * normal.yzzx;
    float3 light = (normal.x * normal.x - normal.y * normal.y) * unity_SHC.rgb;
    light += float3(dot(unity_SHAr, first), dot(unity_SHAg, first), dot(unity_SHAb, first));
    light += float3(dot(unity_SHBr, second), dot(unity_SHBg, second), dot(unity_SHBb, second));
#ifdef UNITY_COLORSPACE_GAMMA
    light = LinearToSRGB(light);
#endif
    return max(light, 0.0);
}

// The pixel works out all of the ambient light, as it does on a desktop.
float3 SampleSHVertex(float3 normal) { return 0.0; }
float3 SampleSHPixel(float3 fromVertex, float3 normal) { return SampleSH(normal); }
#define DECLARE_LIGHTMAP_OR_SH(lightmapName, ambientName, index) float3 ambientName : TEXCOORD##index
#define OUTPUT_LIGHTMAP_UV(place, tiling, output)
#define OUTPUT_SH(normal, output) output.xyz = SampleSHVertex(normal)
#define SAMPLE_GI(lightmapPlace, fromVertex, normal) SampleSHPixel(fromVertex, normal)
#define SAMPLE_SHADOWMASK(lightmapPlace) unity_ProbesOcclusion
void MixRealtimeAndBakedGI(inout Light light, float3 normal, inout float3 baked, float4 mask = 0.0) {}

float3 GlossyEnvironmentReflection(float3 ray, float perceivedRoughness, float occlusion)
{
#ifdef _ENVIRONMENTREFLECTIONS_OFF
    return occlusion * _GlossyEnvironmentColor.rgb;
#else
    float4 texel = unity_SpecCube0.SampleLevel(samplerunity_SpecCube0, ray, PerceptualRoughnessToMipmapLevel(perceivedRoughness));
    return occlusion * DecodeHDREnvironment(texel, unity_SpecCube0_HDR);
#endif
}

float3 GlossyEnvironmentReflection(float3 ray, float3 position, float perceivedRoughness, float occlusion, float2 pixel = 0.0)
{
    return GlossyEnvironmentReflection(ray, perceivedRoughness, occlusion);
}
