// Places on the screen, for both families of pipelines.
#pragma once

float4 ComputeScreenPos(float4 position) { return float4(0.5 * (position.xy * float2(1.0, _ProjectionParams.x) + position.w), position.zw); }
float4 ComputeNonStereoScreenPos(float4 position) { return float4(0.5 * (position.xy * float2(1.0, _ProjectionParams.x) + position.w), position.zw); }
