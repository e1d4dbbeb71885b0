// Core RP's small functions of numbers, depth and the screen.
#pragma once

#define spx_ordering(T) \
    T Min3(T a, T b, T c) { return min(a, min(b, c)); } \
    T Max3(T a, T b, T c) { return max(a, max(b, c)); } \
    T Sq(T x) { return x * x; }
spx_for_floats(spx_ordering)
spx_for_ints(spx_ordering)
#define spx_curves(T) \
    T PositivePow(T x, T exponent) { return pow(abs(x), exponent); } \
    T SafePositivePow(T x, T exponent) { return pow(max(abs(x), 5.960464478e-8), exponent); } \
    T RangeRemap(T low, T high, T x) { return saturate((x - low) / (high - low)); }
spx_for_floats(spx_curves)

float3 SafeNormalize(float3 v) { return v * rsqrt(max(dot(v, v), 1.175494351e-38)); }
float DegToRad(float angle) { return radians(angle); }
float RadToDeg(float angle) { return degrees(angle); }
float Length2(float3 v) { return dot(v, v); }
float Pow4(float x) { float square = x * x; return square * square; }
float Smoothstep01(float x) { return (3.0 - 2.0 * x) * x * x; }
float Smootherstep01(float x) { return ((6.0 * x - 15.0) * x + 10.0) * x * x * x; }
float SafeDiv(float above, float below) { return above == below ? 1.0 : above / below; }

float Linear01Depth(float depth, float4 z) { return 1.0 / (z.x * depth + z.y); }
float LinearEyeDepth(float depth, float4 z) { return 1.0 / (z.z * depth + z.w); }
float LinearEyeDepth(float3 position, float4x4 view) { return abs(dot(view[2], float4(position, 1.0))); }

#if UNITY_UV_STARTS_AT_TOP
#define spx_uv_to_clip(uv) (float2(2.0, -2.0) * (uv) + float2(-1.0, 1.0))
#define spx_clip_to_uv(place) (float2(0.5, -0.5) * (place) + 0.5)
#else
#define spx_uv_to_clip(uv) (2.0 * (uv) - 1.0)
#define spx_clip_to_uv(place) (0.5 * (place) + 0.5)
#endif

float4 ComputeClipSpacePosition(float2 uv, float depth) { return float4(spx_uv_to_clip(uv), depth, 1.0); }

float3 ComputeWorldSpacePosition(float2 uv, float depth, float4x4 clipToWorld)
{
    float4 position = mul(clipToWorld, float4(spx_uv_to_clip(uv), depth, 1.0));
    return position.xyz / position.w;
}

float3 ComputeViewSpacePosition(float2 uv, float depth, float4x4 clipToView)
{
    float4 position = mul(clipToView, float4(spx_uv_to_clip(uv), depth, 1.0));
    return float3(position.xy, -position.z) / position.w;
}

float2 ComputeNormalizedDeviceCoordinates(float3 position, float4x4 toClip)
{
    float4 projected = mul(toClip, float4(position, 1.0));
    return spx_clip_to_uv(projected.xy / projected.w);
}

// One triangle that is twice as wide and high as the screen covers it.
#define spx_corner(index) (float2(2u * (index & 1u), index & 2u) * 2.0 - 1.0)
float4 GetFullScreenTriangleVertexPosition(uint index, float depth = UNITY_NEAR_CLIP_VALUE) { return float4(spx_corner(index), depth, 1.0); }
float2 GetFullScreenTriangleTexCoord(uint index) { return spx_clip_to_uv(spx_corner(index)); }
