// The scriptable pipelines' changes of space.
#pragma once

// Zero stays zero.
#define spx_unit(v) ((v) * rsqrt(max(dot(v, v), 1.175494351e-38)))

float4x4 GetObjectToWorldMatrix() { return unity_ObjectToWorld; }
float4x4 GetWorldToObjectMatrix() { return unity_WorldToObject; }
float4x4 GetWorldToViewMatrix() { return unity_MatrixV; }
float4x4 GetViewToWorldMatrix() { return unity_MatrixInvV; }
float4x4 GetWorldToHClipMatrix() { return unity_MatrixVP; }
float4x4 GetViewToHClipMatrix() { return glstate_matrix_projection; }
float GetOddNegativeScale() { return unity_WorldTransformParams.w < 0.0 ? -1.0 : 1.0; }
float3 GetAbsolutePositionWS(float3 position) { return position; }
float3 GetCameraRelativePositionWS(float3 position) { return position; }

float3 TransformObjectToWorld(float3 position) { return mul(unity_ObjectToWorld, float4(position, 1.0)).xyz; }
float3 TransformWorldToObject(float3 position) { return mul(unity_WorldToObject, float4(position, 1.0)).xyz; }
float3 TransformWorldToView(float3 position) { return mul(unity_MatrixV, float4(position, 1.0)).xyz; }
float3 TransformViewToWorld(float3 position) { return mul(unity_MatrixInvV, float4(position, 1.0)).xyz; }
float4 TransformWorldToHClip(float3 position) { return mul(unity_MatrixVP, float4(position, 1.0)); }
float4 TransformWViewToHClip(float3 position) { return mul(glstate_matrix_projection, float4(position, 1.0)); }
float4 TransformObjectToHClip(float3 position) { return mul(unity_MatrixVP, mul(unity_ObjectToWorld, float4(position, 1.0))); }

#define spx_direction(name, product, unit) \
    float3 name(float3 direction) { float3 v = product; return unit(v); } \
    float3 name(float3 direction, bool toUnit) { float3 v = product; return toUnit ? unit(v) : v; }
spx_direction(TransformObjectToWorldDir, mul((float3x3)unity_ObjectToWorld, direction), spx_unit)
spx_direction(TransformWorldToObjectDir, mul((float3x3)unity_WorldToObject, direction), normalize)
spx_direction(TransformObjectToWorldNormal, mul(direction, (float3x3)unity_WorldToObject), spx_unit)
spx_direction(TransformWorldToObjectNormal, mul(direction, (float3x3)unity_ObjectToWorld), spx_unit)
float3 TransformWorldToViewDir(float3 direction, bool toUnit = false) { float3 v = mul((float3x3)unity_MatrixV, direction); return toUnit ? normalize(v) : v; }
float3 TransformViewToWorldDir(float3 direction, bool toUnit = false) { float3 v = mul((float3x3)unity_MatrixInvV, direction); return toUnit ? normalize(v) : v; }
float3 TransformWorldToHClipDir(float3 direction, bool toUnit = false) { float3 v = mul((float3x3)unity_MatrixVP, direction); return toUnit ? normalize(v) : v; }

// The rows of a basis are the tangent, the bitangent and the normal.
float3x3 CreateTangentToWorld(float3 normal, float3 tangent, float handedness)
{
    return float3x3(tangent, (unity_WorldTransformParams.w < 0.0 ? -handedness : handedness) * cross(normal, tangent), normal);
}

float3 TransformTangentToWorld(float3 direction, float3x3 basis) { return mul(direction, basis); }
float3 TransformTangentToWorld(float3 direction, float3x3 basis, bool toUnit) { float3 v = mul(direction, basis); return toUnit ? spx_unit(v) : v; }

float3 TransformWorldToTangent(float3 direction, float3x3 basis)
{
    float3 v = mul(float3x3(cross(basis[1], basis[2]), cross(basis[2], basis[0]), cross(basis[0], basis[1])), direction);
    return (determinant(basis) < 0.0 ? -1.0 : 1.0) * spx_unit(v);
}
