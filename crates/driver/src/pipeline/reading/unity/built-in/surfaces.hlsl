// The lighting models that the code generated from a surface shader calls in a forward pass.
#pragma once
#include "UnityGlobalIllumination.cginc"
#include "UnityGBuffer.cginc"

// A shader's own lighting model asks this before it adds the ambient light.
#define UNITY_LIGHT_FUNCTION_APPLY_INDIRECT
#ifndef UNITY_BRDF_PBS
#define UNITY_BRDF_PBS BRDF1_Unity_PBS
#endif

struct SurfaceOutput
{
    float3 Albedo;
    float3 Normal;
    float3 Emission;
    float Specular;
    float Gloss;
    float Alpha;
};

float4 LightingLambert(SurfaceOutput surface, UnityGI gi)
{
    float3 light = max(dot(surface.Normal, gi.light.dir), 0.0) * gi.light.color + gi.indirect.diffuse;
    return float4(surface.Albedo * light, surface.Alpha);
}

float4 LightingBlinnPhong(SurfaceOutput surface, float3 toEye, UnityGI gi)
{
    float facing = max(dot(surface.Normal, normalize(gi.light.dir + toEye)), 0.0);
    float highlight = surface.Gloss * pow(facing, 128.0 * surface.Specular);
    return LightingLambert(surface, gi) + float4(highlight * gi.light.color * _SpecColor.rgb, 0.0);
}

void LightingLambert_GI(SurfaceOutput surface, UnityGIInput input, inout UnityGI gi) { gi = UnityGlobalIllumination(input, 1.0, surface.Normal); }
#define LightingBlinnPhong_GI LightingLambert_GI

struct SurfaceOutputStandard
{
    float3 Albedo;
    float3 Normal;
    float3 Emission;
    float Metallic;
    float Smoothness;
    float Occlusion;
    float Alpha;
};

float4 LightingStandard(SurfaceOutputStandard surface, float3 toEye, UnityGI gi)
{
    float3 specular;
    float diffuseShare, opacity;
    float3 diffuse = DiffuseAndSpecularFromMetallic(surface.Albedo, surface.Metallic, specular, diffuseShare);
    diffuse = PreMultiplyAlpha(diffuse, surface.Alpha, diffuseShare, opacity);
    return float4(UNITY_BRDF_PBS(diffuse, specular, diffuseShare, surface.Smoothness, normalize(surface.Normal), toEye, gi.light, gi.indirect).rgb, opacity);
}

void LightingStandard_GI(SurfaceOutputStandard surface, UnityGIInput input, inout UnityGI gi)
{
    gi = UnityGlobalIllumination(input, surface.Occlusion, surface.Normal, UnityGlossyEnvironmentSetup(surface.Smoothness, input.worldViewDir, surface.Normal, 0.0));
}
