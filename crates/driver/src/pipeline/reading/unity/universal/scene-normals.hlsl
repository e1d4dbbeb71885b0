// Reads the universal pipeline's copy of the scene's normals.
#pragma once
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"

Texture2D _CameraNormalsTexture;
SamplerState sampler_CameraNormalsTexture;

float3 SampleSceneNormals(float2 uv) { return _CameraNormalsTexture.Sample(sampler_CameraNormalsTexture, uv).xyz; }
float3 LoadSceneNormals(uint2 pixel) { return _CameraNormalsTexture.Load(int3(pixel, 0)).xyz; }
