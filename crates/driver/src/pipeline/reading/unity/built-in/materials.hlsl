// The pieces of the built-in pipeline's standard material.
#pragma once
#include "UnityCG.cginc"

#define UNITY_SPECCUBE_LOD_STEPS 6
#if defined(LIGHTMAP_ON) && defined(LIGHTPROBE_SH)
#define UNITY_SAMPLE_FULL_SH_PER_PIXEL 1
#else
#define UNITY_SAMPLE_FULL_SH_PER_PIXEL 0
#endif

float SpecularStrength(float3 specular) { return max(specular.r, max(specular.g, specular.b)); }
float OneMinusReflectivityFromMetallic(float metallic) { return unity_ColorSpaceDielectricSpec.a * (1.0 - metallic); }

float3 EnergyConservationBetweenDiffuseAndSpecular(float3 albedo, float3 specular, out float diffuseShare)
{
    diffuseShare = 1.0 - SpecularStrength(specular);
    return diffuseShare * albedo;
}

float3 DiffuseAndSpecularFromMetallic(float3 albedo, float metallic, out float3 specular, out float diffuseShare)
{
    specular = lerp(unity_ColorSpaceDielectricSpec.rgb, albedo, metallic);
    diffuseShare = OneMinusReflectivityFromMetallic(metallic);
    return diffuseShare * albedo;
}

float3 PreMultiplyAlpha(float3 diffuse, float alpha, float diffuseShare, out float opacity)
{
#ifdef _ALPHAPREMULTIPLY_ON
    opacity = lerp(1.0, alpha, diffuseShare);
    return alpha * diffuse;
#else
    opacity = alpha;
    return diffuse;
#endif
}

#define ParallaxOffset1Step ParallaxOffset
float LerpOneTo(float x, float share) { return lerp(1.0, x, share); }
float3 LerpWhiteTo(float3 color, float share) { return lerp(1.0, color, share); }
float3 BlendNormals(float3 first, float3 second) { return normalize(float3(first.xy + second.xy, first.z * second.z)); }

float3 UnpackScaleNormal(float4 texel, float scale)
{
#ifdef UNITY_NO_DXT5nm
    return UnpackNormalScale(texel, scale);
#else
    return UnpackNormalWithScale(texel, scale);
#endif
}

float3x3 CreateTangentToWorldPerVertex(float3 normal, float3 tangent, float handedness)
{
    return float3x3(tangent, handedness * unity_WorldTransformParams.w * cross(normal, tangent), normal);
}

#if UNITY_SAMPLE_FULL_SH_PER_PIXEL
// Beside a lightmap, the pixel works out all of the ambient light.
float3 ShadeSHPerVertex(float3 normal, float3 ambient) { return ambient; }

float3 ShadeSHPerPixel(float3 normal, float3 ambient, float3 position)
{
    float4 direction = float4(normal, 1.0);
    return spx_from_linear(ambient + max(SHEvalLinearL0L1(direction) + SHEvalLinearL2(direction), 0.0));
}
#else
// The vertex gets the second order of the ambient light, and the pixel adds the rest.
float3 ShadeSHPerVertex(float3 normal, float3 ambient) { return spx_to_linear(ambient) + SHEvalLinearL2(float4(normal, 1.0)); }
float3 ShadeSHPerPixel(float3 normal, float3 ambient, float3 position) { return spx_from_linear(max(ambient + SHEvalLinearL0L1(float4(normal, 1.0)), 0.0)); }
#endif

// Aims at where the ray leaves the probe's box.
float3 BoxProjectedCubemapDirection(float3 ray, float3 position, float4 center, float4 low, float4 high)
{
    if (center.w <= 0.0) return ray;
    ray = normalize(ray);
    float3 reach = ((ray > 0.0 ? high.xyz : low.xyz) - position) / ray;
    return position - center.xyz + min(reach.x, min(reach.y, reach.z)) * ray;
}
