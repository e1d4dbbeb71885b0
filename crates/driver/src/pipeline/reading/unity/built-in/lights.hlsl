// The structs in which the built-in pipeline passes light around.
#pragma once

float4 _SpecColor;

struct UnityLight
{
    float3 color;
    float3 dir;
    float ndotl;
};

struct UnityIndirect
{
    float3 diffuse;
    float3 specular;
};

struct UnityGI
{
    UnityLight light;
    UnityIndirect indirect;
};

struct UnityGIInput
{
    UnityLight light;
    float3 worldPos;
    float3 worldViewDir;
    float atten;
    float3 ambient;
    float4 lightmapUV;
    float4 probeHDR[2];
};
