// Core RP's parallax mapping.
#pragma once

float3 GetViewDirectionTangentSpace(float4 tangent, float3 normal, float3 toEye)
{
    float3 bitangent = (tangent.w > 0.0 ? 1.0 : -1.0) * cross(normal, tangent.xyz);
    return float3(dot(tangent.xyz, toEye), dot(bitangent, toEye), dot(normal, toEye)) / length(normal);
}

float2 ParallaxOffset1Step(float height, float amplitude, float3 toEye)
{
    toEye = normalize(toEye);
    return amplitude * (height - 0.5) / (toEye.z + 0.42) * toEye.xy;
}

float2 ParallaxMapping(Texture2D heights, SamplerState state, float3 toEye, float amplitude, float2 uv)
{
    return ParallaxOffset1Step(heights.Sample(state, uv).g, amplitude, toEye);
}
