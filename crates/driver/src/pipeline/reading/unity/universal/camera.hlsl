// What the universal pipeline says of its camera.
#pragma once

bool IsPerspectiveProjection() { return unity_OrthoParams.w == 0.0; }
float3 GetCameraPositionWS() { return _WorldSpaceCameraPos; }
float3 GetCurrentViewPosition() { return _WorldSpaceCameraPos; }
float3 GetViewForwardDir() { return -unity_MatrixV[2].xyz; }
float4 GetScaledScreenParams() { return _ScaledScreenParams; }
float2 GetNormalizedScreenSpaceUV(float2 pixel) { return pixel / _ScaledScreenParams.xy; }
float3 GetWorldSpaceViewDir(float3 position) { return unity_OrthoParams.w == 0.0 ? _WorldSpaceCameraPos - position : unity_MatrixV[2].xyz; }
float3 GetWorldSpaceNormalizeViewDir(float3 position) { return unity_OrthoParams.w == 0.0 ? normalize(_WorldSpaceCameraPos - position) : unity_MatrixV[2].xyz; }
