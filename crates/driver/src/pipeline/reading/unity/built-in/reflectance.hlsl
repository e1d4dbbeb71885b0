// The built-in pipeline's microfacet model: GGX highlights over Disney's diffuse term.
#pragma once
#include "UnityCG.cginc"
#include "UnityLightingCommon.cginc"

float SmoothnessToPerceptualRoughness(float smoothness) { return 1.0 - smoothness; }
float SmoothnessToRoughness(float smoothness) { return (1.0 - smoothness) * (1.0 - smoothness); }
float PerceptualRoughnessToRoughness(float perceived) { return perceived * perceived; }
float RoughnessToPerceptualRoughness(float roughness) { return sqrt(roughness); }
float DotClamped(float3 first, float3 second) { return max(dot(first, second), 0.0); }
float LambertTerm(float3 normal, float3 toLight) { return max(dot(normal, toLight), 0.0); }
float3 Unity_SafeNormalize(float3 v) { return v * rsqrt(max(dot(v, v), 0.001)); }

#define spx_powers(T) T Pow4(T x) { T square = x * x; return square * square; } T Pow5(T x) { T square = x * x; return square * square * x; }
spx_for_floats(spx_powers)

float3 FresnelLerp(float3 headOn, float3 grazing, float cosine) { return lerp(headOn, grazing, Pow5(1.0 - cosine)); }
float3 FresnelLerpFast(float3 headOn, float3 grazing, float cosine) { return lerp(headOn, grazing, Pow4(1.0 - cosine)); }
float3 FresnelTerm(float3 headOn, float cosine) { return lerp(headOn, 1.0, Pow5(1.0 - cosine)); }

float DisneyDiffuse(float nv, float nl, float lh, float perceivedRoughness)
{
    float grazing = 0.5 + 2.0 * perceivedRoughness * lh * lh;
    return lerp(1.0, grazing, Pow5(1.0 - nl)) * lerp(1.0, grazing, Pow5(1.0 - nv));
}

float SmithJointGGXVisibilityTerm(float nl, float nv, float roughness)
{
    return 0.5 / (nl * lerp(nv, 1.0, roughness) + nv * lerp(nl, 1.0, roughness) + 1e-5);
}

float GGXTerm(float nh, float roughness)
{
    float variance = roughness * roughness;
    float spread = 1.0 + nh * nh * (variance - 1.0);
    return UNITY_INV_PI * variance / (spread * spread + 1e-7);
}

float4 BRDF1_Unity_PBS(float3 diffuse, float3 specular, float diffuseShare, float smoothness, float3 normal, float3 toEye, UnityLight light, UnityIndirect indirect)
{
    float3 halfway = Unity_SafeNormalize(light.dir + toEye);
    float nv = abs(dot(normal, toEye));
    float nl = saturate(dot(normal, light.dir));
    float lh = saturate(dot(light.dir, halfway));
    float perceived = 1.0 - smoothness;
    float roughness = max(perceived * perceived, 0.002);
    float highlight = UNITY_PI * SmithJointGGXVisibilityTerm(nl, nv, roughness) * GGXTerm(saturate(dot(normal, halfway)), roughness);
#ifdef UNITY_COLORSPACE_GAMMA
    highlight = sqrt(max(highlight, 1e-4));
    float mirrored = 1.0 - 0.28 * roughness * perceived;
#else
    float mirrored = 1.0 / (1.0 + roughness * roughness);
#endif
    float3 color = diffuse * (indirect.diffuse + nl * DisneyDiffuse(nv, nl, lh, perceived) * light.color);
#ifndef _SPECULARHIGHLIGHTS_OFF
    if (any(specular)) color += max(nl * highlight, 0.0) * light.color * FresnelTerm(specular, lh);
#endif
    color += mirrored * indirect.specular * FresnelLerp(specular, saturate(smoothness + 1.0 - diffuseShare), nv);
    return float4(color, 1.0);
}
