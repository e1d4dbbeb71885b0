// What every shader for the universal pipeline starts from: its vertices and its fog.
#pragma once
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Common.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Packing.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/SpaceTransforms.hlsl"
#include "basics/screen.hlsl"
#include "core/samplers.hlsl"
#include "universal/camera.hlsl"

#if defined(INSTANCING_ON) || defined(DOTS_INSTANCING_ON) || defined(STEREO_INSTANCING_ON)
#error The stand-ins draw one object for one eye. For instancing or stereo, give Unity's own headers with --include-map.
#endif

struct VertexPositionInputs
{
    float3 positionWS;
    float3 positionVS;
    float4 positionCS;
    float4 positionNDC;
};

struct VertexNormalInputs
{
    float3 tangentWS;
    float3 bitangentWS;
    float3 normalWS;
};

struct InputData
{
    float3 positionWS;
    float4 positionCS;
    float3 normalWS;
    float3 viewDirectionWS;
    float4 shadowCoord;
    float fogCoord;
    float3 vertexLighting;
    float3 bakedGI;
    float2 normalizedScreenSpaceUV;
    float4 shadowMask;
    float3x3 tangentToWorld;
};

VertexPositionInputs GetVertexPositionInputs(float3 position)
{
    VertexPositionInputs result;
    result.positionWS = TransformObjectToWorld(position);
    result.positionVS = TransformWorldToView(result.positionWS);
    result.positionCS = TransformWorldToHClip(result.positionWS);
    result.positionNDC = ComputeScreenPos(result.positionCS);
    return result;
}

VertexNormalInputs GetVertexNormalInputs(float3 normal)
{
    VertexNormalInputs basis = { float3(1.0, 0.0, 0.0), float3(0.0, 1.0, 0.0), TransformObjectToWorldNormal(normal) };
    return basis;
}

VertexNormalInputs GetVertexNormalInputs(float3 normal, float4 tangent)
{
    VertexNormalInputs basis;
    basis.normalWS = TransformObjectToWorldNormal(normal);
    basis.tangentWS = TransformObjectToWorldDir(tangent.xyz);
    basis.bitangentWS = tangent.w * GetOddNegativeScale() * cross(basis.normalWS, basis.tangentWS);
    return basis;
}

float3 NormalizeNormalPerVertex(float3 normal) { return normalize(normal); }
float3 NormalizeNormalPerPixel(float3 normal) { return normalize(normal); }

void AlphaDiscard(float alpha, float cutoff, float offset = 0.0)
{
#ifdef _ALPHATEST_ON
    clip(alpha + offset - cutoff);
#endif
}

float LinearDepthToEyeDepth(float depth)
{
#if UNITY_REVERSED_Z
    depth = 1.0 - depth;
#endif
    return lerp(_ProjectionParams.y, _ProjectionParams.z, depth);
}

#if UNITY_REVERSED_Z
#define UNITY_Z_0_FAR_FROM_CLIPSPACE(z) max((1.0 - (z) / _ProjectionParams.y) * _ProjectionParams.z, 0.0)
#elif UNITY_UV_STARTS_AT_TOP
#define UNITY_Z_0_FAR_FROM_CLIPSPACE(z) (z)
#else
#define UNITY_Z_0_FAR_FROM_CLIPSPACE(z) max(((z) + _ProjectionParams.y) / (_ProjectionParams.z + _ProjectionParams.y) * _ProjectionParams.z, 0.0)
#endif

// Without one of the FOG keywords there is no fog.
#if defined(FOG_LINEAR) || defined(FOG_EXP) || defined(FOG_EXP2)
#ifdef FOG_LINEAR
float ComputeFogFactorZ0ToFar(float depth) { return saturate(depth * unity_FogParams.z + unity_FogParams.w); }
float ComputeFogIntensity(float fog) { return fog; }
#else
float ComputeFogFactorZ0ToFar(float depth) { return depth * unity_FogParams.x; }
#ifdef FOG_EXP
float ComputeFogIntensity(float fog) { return saturate(exp2(-fog)); }
#else
float ComputeFogIntensity(float fog) { return exp2(-fog * fog); }
#endif
#endif
float ComputeFogFactor(float z) { return ComputeFogFactorZ0ToFar(UNITY_Z_0_FAR_FROM_CLIPSPACE(z)); }
float InitializeInputDataFog(float4 position, float fog) { return ComputeFogFactorZ0ToFar(max(-dot(unity_MatrixV[2], position) - _ProjectionParams.y, 0.0)); }
float3 MixFogColor(float3 color, float3 fogColor, float fog) { return lerp(fogColor, color, ComputeFogIntensity(fog)); }
float3 MixFog(float3 color, float fog) { return MixFogColor(color, unity_FogColor.rgb, fog); }
#else
float ComputeFogFactorZ0ToFar(float depth) { return 0.0; }
float ComputeFogIntensity(float fog) { return 0.0; }
float ComputeFogFactor(float z) { return 0.0; }
float InitializeInputDataFog(float4 position, float fog) { return 0.0; }
float3 MixFogColor(float3 color, float3 fogColor, float fog) { return color; }
float3 MixFog(float3 color, float fog) { return color; }
#endif
