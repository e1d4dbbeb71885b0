// The built-in pipeline's constants, and its changes of space.
#pragma once

#define UNITY_PI 3.14159265359
#define UNITY_TWO_PI 6.28318530718
#define UNITY_FOUR_PI 12.56637061436
#define UNITY_HALF_PI 1.57079632679
#define UNITY_INV_PI 0.31830988618
#define UNITY_INV_TWO_PI 0.15915494309
#define UNITY_INV_FOUR_PI 0.07957747155
#define UNITY_INV_HALF_PI 0.63661977237

float3 UnityObjectToViewPos(float3 position) { return mul(unity_MatrixV, mul(unity_ObjectToWorld, float4(position, 1.0))).xyz; }
float3 UnityWorldToViewPos(float3 position) { return mul(unity_MatrixV, float4(position, 1.0)).xyz; }
float4 UnityWorldToClipPos(float3 position) { return mul(unity_MatrixVP, float4(position, 1.0)); }
float4 UnityViewToClipPos(float3 position) { return mul(glstate_matrix_projection, float4(position, 1.0)); }
float2 TransformViewToProjection(float2 direction) { return mul((float2x2)glstate_matrix_projection, direction); }
float3 TransformViewToProjection(float3 direction) { return mul((float3x3)glstate_matrix_projection, direction); }
float3 UnityObjectToWorldDir(float3 direction) { return normalize(mul((float3x3)unity_ObjectToWorld, direction)); }
float3 UnityWorldToObjectDir(float3 direction) { return normalize(mul((float3x3)unity_WorldToObject, direction)); }
float3 UnityObjectToWorldNormal(float3 normal) { return normalize(mul(normal, (float3x3)unity_WorldToObject)); }

float3 UnityWorldSpaceViewDir(float3 position) { return _WorldSpaceCameraPos - position; }
float3 WorldSpaceViewDir(float4 position) { return _WorldSpaceCameraPos - mul(unity_ObjectToWorld, position).xyz; }
float3 ObjSpaceViewDir(float4 position) { return mul(unity_WorldToObject, float4(_WorldSpaceCameraPos, 1.0)).xyz - position.xyz; }
float3 UnityWorldSpaceLightDir(float3 position) { return _WorldSpaceLightPos0.xyz - position * _WorldSpaceLightPos0.w; }
float3 WorldSpaceLightDir(float4 position) { return _WorldSpaceLightPos0.xyz - mul(unity_ObjectToWorld, position).xyz * _WorldSpaceLightPos0.w; }
float3 ObjSpaceLightDir(float4 position) { return mul(unity_WorldToObject, _WorldSpaceLightPos0).xyz - position.xyz * _WorldSpaceLightPos0.w; }

float Linear01Depth(float depth) { return 1.0 / (_ZBufferParams.x * depth + _ZBufferParams.y); }
float LinearEyeDepth(float depth) { return 1.0 / (_ZBufferParams.z * depth + _ZBufferParams.w); }
