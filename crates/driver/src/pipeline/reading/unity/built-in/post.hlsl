// What an effect for the post-processing package starts from.
#pragma once
#include "core/constants.hlsl"

#define EPSILON 1.0e-4
#define FLT_EPSILON 1.192092896e-07
#define TEXTURE2D_SAMPLER2D(name, state) Texture2D name; SamplerState state
#define TEXTURE3D_SAMPLER3D(name, state) Texture3D name; SamplerState state

// This package gives two of Core RP's macros each other's meanings.
#undef TEXTURE2D_ARGS
#undef TEXTURE2D_PARAM
#undef TEXTURE3D_ARGS
#undef TEXTURE3D_PARAM
#define TEXTURE2D_ARGS(name, state) Texture2D name, SamplerState state
#define TEXTURE2D_PARAM(name, state) name, state
#define TEXTURE3D_ARGS(name, state) Texture3D name, SamplerState state
#define TEXTURE3D_PARAM(name, state) name, state

// Here the tiling binds to the last term of a sum, as it does in Unity.
#undef TRANSFORM_TEX
#define TRANSFORM_TEX(uv, name) (uv.xy * name##_ST.xy + name##_ST.zw)

#define spx_post(T) \
    T Min3(T a, T b, T c) { return min(a, min(b, c)); } \
    T Max3(T a, T b, T c) { return max(a, max(b, c)); } \
    T PositivePow(T x, T exponent) { return pow(max(abs(x), FLT_EPSILON), exponent); }
spx_for_floats(spx_post)

float3 SafeHDR(float3 color) { return min(color, HALF_MAX); }
float4 SafeHDR(float4 color) { return min(color, HALF_MAX); }
float LinearEyeDepth(float depth) { return 1.0 / (_ZBufferParams.z * depth + _ZBufferParams.w); }

float Linear01Depth(float depth)
{
    float scaled = _ZBufferParams.x * depth;
    return (1.0 - unity_OrthoParams.w * scaled) / ((1.0 - unity_OrthoParams.w) * scaled + _ZBufferParams.y);
}

float3 DecodeViewNormalStereo(float4 texel)
{
    float2 place = 1.7777 * (2.0 * texel.xy - 1.0);
    return float3(place, 1.0) * 2.0 / (1.0 + dot(place, place)) - float3(0.0, 0.0, 1.0);
}

float2 TransformTriangleVertexToUV(float2 corner) { return 0.5 + 0.5 * corner; }
float2 UnityStereoTransformScreenSpaceTex(float2 uv) { return saturate(uv); }

struct AttributesDefault
{
    float3 vertex : POSITION;
};

struct VaryingsDefault
{
    float4 vertex : SV_POSITION;
    float2 texcoord : TEXCOORD0;
    float2 texcoordStereo : TEXCOORD1;
};

// The corners are already in clip space.
VaryingsDefault VertDefault(AttributesDefault corner)
{
    float2 uv = TransformTriangleVertexToUV(corner.vertex.xy);
#if UNITY_UV_STARTS_AT_TOP
    uv.y = 1.0 - uv.y;
#endif
    VaryingsDefault result = { float4(corner.vertex.xy, 0.0, 1.0), uv, uv };
    return result;
}
