// What the built-in pipeline's deferred passes keep of a surface.
#pragma once

struct UnityStandardData
{
    float3 diffuseColor;
    float occlusion;
    float3 specularColor;
    float smoothness;
    float3 normalWorld;
};

void UnityStandardDataToGbuffer(UnityStandardData surface, out float4 diffuse, out float4 specular, out float4 normal)
{
    diffuse = float4(surface.diffuseColor, surface.occlusion);
    specular = float4(surface.specularColor, surface.smoothness);
    normal = float4(0.5 + 0.5 * surface.normalWorld, 1.0);
}

UnityStandardData UnityStandardDataFromGbuffer(float4 diffuse, float4 specular, float4 normal)
{
    UnityStandardData surface = { diffuse.rgb, diffuse.a, specular.rgb, specular.a, normalize(2.0 * normal.xyz - 1.0) };
    return surface;
}
