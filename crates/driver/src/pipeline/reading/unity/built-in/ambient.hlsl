// The built-in pipeline's ambient light, and the lights that it works out for each vertex.
#pragma once
#include "built-in/space.hlsl"
#include "built-in/encodings.hlsl"

#if defined(LIGHTPROBE_SH) && !defined(UNITY_PASS_FORWARDADD) && !defined(UNITY_PASS_PREPASSBASE) && \
    !defined(UNITY_PASS_SHADOWCASTER) && !defined(UNITY_PASS_META)
#define UNITY_SHOULD_SAMPLE_SH 1
#else
#define UNITY_SHOULD_SAMPLE_SH 0
#endif

#ifdef UNITY_COLORSPACE_GAMMA
#define spx_from_linear(color) LinearToGammaSpace(color)
#define spx_to_linear(color) GammaToLinearSpace(color)
#else
#define spx_from_linear(color) (color)
#define spx_to_linear(color) (color)
#endif

float3 SHEvalLinearL0L1(float4 normal) { return float3(dot(unity_SHAr, normal), dot(unity_SHAg, normal), dot(unity_SHAb, normal)); }

float3 SHEvalLinearL2(float4 normal)
{
    float4 pairs = normal.xyzz * normal.yzzx;
    float3 light = float3(dot(unity_SHBr, pairs), dot(unity_SHBg, pairs), dot(unity_SHBb, pairs));
    return light + (normal.x * normal.x - normal.y * normal.y) * unity_SHC.rgb;
}

float3 ShadeSH9(float4 normal) { return spx_from_linear(SHEvalLinearL0L1(normal) + SHEvalLinearL2(normal)); }

// Each float4 holds one number for each of the four lights.
float3 Shade4PointLights(float4 x, float4 y, float4 z, float3 first, float3 second, float3 third, float3 fourth, float4 falloff, float3 position, float3 normal)
{
    x -= position.x;
    y -= position.y;
    z -= position.z;
    float4 squared = max(x * x + y * y + z * z, 1e-6);
    float4 facing = max((x * normal.x + y * normal.y + z * normal.z) * rsqrt(squared), 0.0);
    float4 share = facing / (1.0 + falloff * squared);
    return share.x * first + share.y * second + share.z * third + share.w * fourth;
}

float3 ShadeVertexLightsFull(float4 vertex, float3 normal, int count, bool hasSpots)
{
    float3 position = UnityObjectToViewPos(vertex.xyz);
    normal = normalize(mul((float3x3)UNITY_MATRIX_IT_MV, normal));
    float3 sum = UNITY_LIGHTMODEL_AMBIENT.rgb;
    for (int i = 0; i < count; i++)
    {
        float3 offset = unity_LightPosition[i].xyz - unity_LightPosition[i].w * position;
        float squared = max(dot(offset, offset), 1e-6);
        float3 direction = offset * rsqrt(squared);
        float share = max(dot(normal, direction), 0.0) / (1.0 + unity_LightAtten[i].z * squared);
        if (hasSpots) share *= saturate((max(dot(direction, unity_SpotDirection[i].xyz), 0.0) - unity_LightAtten[i].x) * unity_LightAtten[i].y);
        sum += share * unity_LightColor[i].rgb;
    }
    return sum;
}

float3 ShadeVertexLights(float4 vertex, float3 normal) { return ShadeVertexLightsFull(vertex, normal, 4, false); }
