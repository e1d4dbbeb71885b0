// The universal pipeline's lighting models.
#pragma once
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/RealtimeLights.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/SurfaceData.hlsl"

#if defined(_CLEARCOAT) || defined(_CLEARCOATMAP)
#error The stand-ins have no clear coat. Give Unity's own headers with --include-map.
#endif

static const float4 kDielectricSpec = float4(0.04, 0.04, 0.04, 0.96);
#define kDieletricSpec kDielectricSpec

float3 LightingLambert(float3 light, float3 toLight, float3 normal) { return saturate(dot(normal, toLight)) * light; }

float3 LightingSpecular(float3 light, float3 toLight, float3 normal, float3 toEye, float4 specular, float sharpness)
{
    return pow(saturate(dot(normal, SafeNormalize(toLight + toEye))), sharpness) * specular.rgb * light;
}

float3 VertexLighting(float3 position, float3 normal)
{
    float3 sum = 0.0;
#ifdef _ADDITIONAL_LIGHTS_VERTEX
    for (int i = 0; i < GetAdditionalLightsCount(); i++)
    {
        Light light = GetAdditionalLight(i, position);
        sum += LightingLambert(light.distanceAttenuation * light.color, light.direction, normal);
    }
#endif
    return sum;
}

struct BRDFData
{
    float3 albedo;
    float3 diffuse;
    float3 specular;
    float reflectivity;
    float perceptualRoughness;
    float roughness;
    float roughness2;
    float grazingTerm;
    float normalizationTerm;
    float roughness2MinusOne;
};

float ReflectivitySpecular(float3 specular) { return max(specular.r, max(specular.g, specular.b)); }
float OneMinusReflectivityMetallic(float metallic) { return kDielectricSpec.a * (1.0 - metallic); }

void InitializeBRDFData(float3 albedo, float metallic, float3 specular, float smoothness, inout float alpha, out BRDFData brdf)
{
    brdf.albedo = albedo;
#ifdef _SPECULAR_SETUP
    brdf.reflectivity = ReflectivitySpecular(specular);
    brdf.diffuse = (1.0 - specular) * albedo;
    brdf.specular = specular;
#else
    brdf.reflectivity = 1.0 - OneMinusReflectivityMetallic(metallic);
    brdf.diffuse = (1.0 - brdf.reflectivity) * albedo;
    brdf.specular = lerp(kDielectricSpec.rgb, albedo, metallic);
#endif
    brdf.perceptualRoughness = 1.0 - smoothness;
    brdf.roughness = max(Sq(brdf.perceptualRoughness), 0.0078125);
    brdf.roughness2 = Sq(brdf.roughness);
    brdf.grazingTerm = saturate(smoothness + brdf.reflectivity);
    brdf.normalizationTerm = 2.0 + 4.0 * brdf.roughness;
    brdf.roughness2MinusOne = brdf.roughness2 - 1.0;
#ifdef _ALPHAPREMULTIPLY_ON
    brdf.diffuse *= alpha;
    alpha = lerp(alpha, 1.0, brdf.reflectivity);
#endif
}

void InitializeBRDFData(inout SurfaceData surface, out BRDFData brdf) { InitializeBRDFData(surface.albedo, surface.metallic, surface.specular, surface.smoothness, surface.alpha, brdf); }

float DirectBRDFSpecular(BRDFData brdf, float3 normal, float3 toLight, float3 toEye)
{
    float3 halfway = SafeNormalize(toLight + toEye);
    float spread = 1.00001 + brdf.roughness2MinusOne * Sq(saturate(dot(normal, halfway)));
    return brdf.roughness2 / (Sq(spread) * max(Sq(saturate(dot(toLight, halfway))), 0.1) * brdf.normalizationTerm);
}

float3 LightingPhysicallyBased(BRDFData brdf, Light light, float3 normal, float3 toEye)
{
    float3 reflected = brdf.diffuse;
#ifndef _SPECULARHIGHLIGHTS_OFF
    reflected += DirectBRDFSpecular(brdf, normal, light.direction, toEye) * brdf.specular;
#endif
    return reflected * LightingLambert(light.distanceAttenuation * light.shadowAttenuation * light.color, light.direction, normal);
}

float3 EnvironmentBRDF(BRDFData brdf, float3 ambient, float3 mirrored, float fresnel)
{
    return ambient * brdf.diffuse + mirrored * lerp(brdf.specular, brdf.grazingTerm, fresnel) / (1.0 + brdf.roughness2);
}

float3 GlobalIllumination(BRDFData brdf, float3 ambient, float occlusion, float3 normal, float3 toEye)
{
    float3 mirrored = GlossyEnvironmentReflection(reflect(-toEye, normal), brdf.perceptualRoughness, 1.0);
    return occlusion * EnvironmentBRDF(brdf, ambient, mirrored, Pow4(1.0 - saturate(dot(normal, toEye))));
}

float4 UniversalFragmentPBR(InputData input, SurfaceData surface)
{
    BRDFData brdf;
    InitializeBRDFData(surface, brdf);
    float3 color = surface.emission + GlobalIllumination(brdf, input.bakedGI, min(surface.occlusion, 1.0), input.normalWS, input.viewDirectionWS);
    color += LightingPhysicallyBased(brdf, GetMainLight(input.shadowCoord, input.positionWS, 1.0), input.normalWS, input.viewDirectionWS);
#if defined(_ADDITIONAL_LIGHTS)
    for (int i = 0; i < GetAdditionalLightsCount(); i++)
        color += LightingPhysicallyBased(brdf, GetAdditionalLight(i, input.positionWS), input.normalWS, input.viewDirectionWS);
#elif defined(_ADDITIONAL_LIGHTS_VERTEX)
    color += input.vertexLighting * brdf.diffuse;
#endif
    return float4(color, surface.alpha);
}

float4 UniversalFragmentPBR(InputData input, float3 albedo, float metallic, float3 specular, float smoothness, float occlusion, float3 emission, float alpha)
{
    SurfaceData surface = { albedo, specular, metallic, smoothness, float3(0.0, 0.0, 1.0), emission, occlusion, alpha, 0.0, 1.0 };
    return UniversalFragmentPBR(input, surface);
}

float3 CalculateBlinnPhong(Light light, InputData input, SurfaceData surface)
{
    float3 arriving = light.distanceAttenuation * light.shadowAttenuation * light.color;
    float3 color = surface.albedo * LightingLambert(arriving, light.direction, input.normalWS);
#if defined(_SPECGLOSSMAP) || defined(_SPECULAR_COLOR)
    color += LightingSpecular(arriving, light.direction, input.normalWS, input.viewDirectionWS, float4(surface.specular, 1.0), exp2(1.0 + 10.0 * surface.smoothness));
#endif
    return color;
}

float4 UniversalFragmentBlinnPhong(InputData input, SurfaceData surface)
{
    float3 color = surface.emission + min(surface.occlusion, 1.0) * input.bakedGI * surface.albedo;
    color += CalculateBlinnPhong(GetMainLight(input.shadowCoord, input.positionWS, 1.0), input, surface);
#if defined(_ADDITIONAL_LIGHTS)
    for (int i = 0; i < GetAdditionalLightsCount(); i++)
        color += CalculateBlinnPhong(GetAdditionalLight(i, input.positionWS), input, surface);
#elif defined(_ADDITIONAL_LIGHTS_VERTEX)
    color += input.vertexLighting * surface.albedo;
#endif
    return float4(color, surface.alpha);
}

float4 UniversalFragmentBlinnPhong(InputData input, float3 albedo, float4 specular, float smoothness, float3 emission, float alpha, float3 normal = float3(0.0, 0.0, 1.0))
{
    SurfaceData surface = { albedo, specular.rgb, 0.0, smoothness, normal, emission, 1.0, alpha, 0.0, 1.0 };
    return UniversalFragmentBlinnPhong(input, surface);
}
