// What the universal pipeline says of its camera.
#pragma once

bool IsPerspectiveProjection() { return unity_OrthoParams.w == 0.0; }
float3 GetCameraPositionWS() { return _WorldSpaceCameraPos; }
float3 GetCurrentViewPosition() { return _WorldSpaceCameraPos; }
float3 GetViewForwardDir() { return -unity_MatrixV[2].xyz; }
float4 GetScaledScreenParams() { return _ScaledScreenParams; }
#if UNITY_UV_STARTS_AT_TOP
// Rows count from the top, so y turns over unless the projection has turned it already.
float2 GetNormalizedScreenSpaceUV(float2 pixel) { return 0.5 + (pixel / _ScaledScreenParams.xy - 0.5) * float2(1.0, -_ProjectionParams.x); }
#else
float2 GetNormalizedScreenSpaceUV(float2 pixel) { return pixel / _ScaledScreenParams.xy; }
#endif
float3 GetWorldSpaceViewDir(float3 position) { return unity_OrthoParams.w == 0.0 ? _WorldSpaceCameraPos - position : unity_MatrixV[2].xyz; }
float3 GetWorldSpaceNormalizeViewDir(float3 position) { return unity_OrthoParams.w == 0.0 ? normalize(_WorldSpaceCameraPos - position) : unity_MatrixV[2].xyz; }
