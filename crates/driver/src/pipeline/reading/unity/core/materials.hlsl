// Core RP's functions of a material's roughness, normals and height.
#pragma once

float PerceptualSmoothnessToPerceptualRoughness(float smoothness) { return 1.0 - smoothness; }
float PerceptualSmoothnessToRoughness(float smoothness) { return (1.0 - smoothness) * (1.0 - smoothness); }
float PerceptualRoughnessToRoughness(float perceived) { return perceived * perceived; }
float RoughnessToPerceptualRoughness(float roughness) { return sqrt(roughness); }
float PerceptualRoughnessToMipmapLevel(float perceived) { return 6.0 * perceived * (1.7 - 0.7 * perceived); }
float LerpWhiteTo(float x, float share) { return lerp(1.0, x, share); }
float3 LerpWhiteTo(float3 color, float share) { return lerp(1.0, color, share); }
float3 BlendNormal(float3 first, float3 second) { return normalize(float3(first.xy * second.z + second.xy * first.z, first.z * second.z)); }
float3 DecodeHDREnvironment(float4 texel, float4 encoding) { return encoding.x * pow(max(lerp(1.0, texel.a, encoding.w), 0.0), encoding.y) * texel.rgb; }
float3 UnpackNormalRGB(float4 texel, float scale = 1.0) { return (2.0 * texel.rgb - 1.0) * float3(scale, scale, 1.0); }

float3 UnpackNormalmapRGorAG(float4 texel, float scale = 1.0)
{
    float2 slope = 2.0 * float2(texel.r * texel.a, texel.g) - 1.0;
    return float3(scale * slope, sqrt(1.0 - saturate(dot(slope, slope))));
}
