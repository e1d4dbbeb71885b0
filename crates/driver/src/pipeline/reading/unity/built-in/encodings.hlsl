// The built-in pipeline's colour spaces, and the ways in which it keeps values in textures.
#pragma once
#include "basics/normals.hlsl"

#ifdef UNITY_COLORSPACE_GAMMA
static const float4 unity_ColorSpaceGrey = 0.5;
static const float4 unity_ColorSpaceDouble = 2.0;
static const float4 unity_ColorSpaceDielectricSpec = float4(0.220916301, 0.220916301, 0.220916301, 0.779083699);
static const float4 unity_ColorSpaceLuminance = float4(0.22, 0.707, 0.071, 0.0);
bool IsGammaSpace() { return true; }
#else
static const float4 unity_ColorSpaceGrey = float4(0.214041144, 0.214041144, 0.214041144, 0.5);
static const float4 unity_ColorSpaceDouble = float4(4.5947938, 4.5947938, 4.5947938, 2.0);
static const float4 unity_ColorSpaceDielectricSpec = float4(0.04, 0.04, 0.04, 0.96);
static const float4 unity_ColorSpaceLuminance = float4(0.0396819152, 0.45802179, 0.00609653955, 1.0);
bool IsGammaSpace() { return false; }
#endif

float Luminance(float3 color) { return dot(color, unity_ColorSpaceLuminance.rgb); }
float LinearRgbToLuminance(float3 color) { return dot(color, float3(0.2126729, 0.7151522, 0.072175)); }
float3 GammaToLinearSpace(float3 color) { return ((0.305306011 * color + 0.682171111) * color + 0.012522878) * color; }
float3 LinearToGammaSpace(float3 color) { return max(1.055 * pow(max(color, 0.0), 0.416666667) - 0.055, 0.0); }

float GammaToLinearSpaceExact(float x)
{
    if (x >= 1.0) return pow(x, 2.2);
    return x > 0.04045 ? pow((x + 0.055) / 1.055, 2.4) : x / 12.92;
}

float LinearToGammaSpaceExact(float x)
{
    if (x >= 1.0) return pow(x, 0.45454545);
    return x > 0.0031308 ? 1.055 * pow(x, 0.4166667) - 0.055 : 12.92 * max(x, 0.0);
}

float3 DecodeHDR(float4 texel, float4 encoding)
{
    float scale = lerp(1.0, texel.a, encoding.w);
#ifndef UNITY_COLORSPACE_GAMMA
    scale = pow(scale, encoding.y);
#endif
    return encoding.x * scale * texel.rgb;
}

float3 DecodeLightmap(float4 texel) { return texel.rgb; }

// Each channel holds one more digit in base 255.
float4 EncodeFloatRGBA(float x)
{
    float4 digits = frac(x * float4(1.0, 255.0, 65025.0, 16581375.0));
    return digits - digits.yzww / 255.0;
}

float2 EncodeFloatRG(float x)
{
    float2 digits = frac(x * float2(1.0, 255.0));
    return float2(digits.x - digits.y / 255.0, digits.y);
}

float DecodeFloatRGBA(float4 digits) { return dot(digits, 1.0 / float4(1.0, 255.0, 65025.0, 16581375.0)); }
float DecodeFloatRG(float2 digits) { return digits.x + digits.y / 255.0; }

// The normal's stereographic projection.
float2 EncodeViewNormalStereo(float3 normal) { return 0.5 + 0.5 * normal.xy / (1.7777 * (normal.z + 1.0)); }

float3 DecodeViewNormalStereo(float4 texel)
{
    float2 place = 1.7777 * (2.0 * texel.xy - 1.0);
    float scale = 2.0 / (1.0 + dot(place, place));
    return float3(scale * place, scale - 1.0);
}

float4 EncodeDepthNormal(float depth, float3 normal) { return float4(EncodeViewNormalStereo(normal), EncodeFloatRG(depth)); }

void DecodeDepthNormal(float4 texel, out float depth, out float3 normal)
{
    depth = DecodeFloatRG(texel.zw);
    normal = DecodeViewNormalStereo(texel);
}

float3 UnpackNormalWithScale(float4 texel, float scale)
{
#ifndef UNITY_NO_DXT5nm
    texel.r *= texel.a;
#endif
    float2 slope = scale * (2.0 * texel.rg - 1.0);
    return float3(slope, sqrt(1.0 - saturate(dot(slope, slope))));
}

float3 UnpackNormalDXT5nm(float4 texel) { return UnpackNormalWithScale(float4(texel.ag, 0.0, 1.0), 1.0); }
float3 UnpackNormalmapRGorAG(float4 texel) { return UnpackNormalWithScale(float4(texel.r * texel.a, texel.g, 0.0, 1.0), 1.0); }
