// Reads the universal pipeline's copy of the scene's colour.
#pragma once
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"

Texture2D _CameraOpaqueTexture;
SamplerState sampler_CameraOpaqueTexture;

float3 SampleSceneColor(float2 uv) { return _CameraOpaqueTexture.Sample(sampler_CameraOpaqueTexture, uv).rgb; }
float3 LoadSceneColor(uint2 pixel) { return _CameraOpaqueTexture.Load(int3(pixel, 0)).rgb; }
