// The uniforms that Unity sets for every shader.

float4 _Time; // (t / 20, t, 2 t, 3 t), in seconds
float4 _SinTime; // The sines of t / 8, t / 4, t / 2 and t
float4 _CosTime; // The cosines of t / 8, t / 4, t / 2 and t
float4 _TimeParameters; // (t, sin t, cos t, 0)
float4 unity_DeltaTime; // (dt, 1 / dt, smoothed dt, 1 / smoothed dt)
float3 _WorldSpaceCameraPos;
float4 _ProjectionParams; // (1, or -1 if the projection is flipped; near; far; 1 / far)
float4 _ScreenParams; // (width, height, 1 + 1 / width, 1 + 1 / height), in pixels
float4 _ZBufferParams; // (1 - far / near, far / near, x / far, y / far), unless depth is reversed
float4 unity_OrthoParams; // (width, height, unused, 1 if the camera is orthographic)
float4 unity_CameraWorldClipPlanes[6];
float4 unity_WorldTransformParams;
float4 unity_LODFade;
float4 _WorldSpaceLightPos0; // (direction, 0) or (position, 1)
float4 unity_AmbientSky;
float4 unity_AmbientEquator;
float4 unity_AmbientGround;
float4 glstate_lightmodel_ambient;
float4 unity_FogColor;
float4 unity_FogParams;
float4x4 unity_ObjectToWorld;
float4x4 unity_WorldToObject;
float4x4 unity_MatrixV;
float4x4 unity_MatrixInvV;
float4x4 unity_MatrixVP;
float4x4 unity_MatrixInvVP;
float4x4 unity_MatrixInvP;
float4x4 glstate_matrix_projection;
float4x4 unity_CameraProjection;
float4x4 unity_CameraInvProjection;
float4x4 unity_WorldToCamera;
float4x4 unity_CameraToWorld;
#define UNITY_LIGHTMODEL_AMBIENT (2 * glstate_lightmodel_ambient)
#define UNITY_MATRIX_M unity_ObjectToWorld
#define UNITY_MATRIX_I_M unity_WorldToObject
#define UNITY_MATRIX_V unity_MatrixV
#define UNITY_MATRIX_I_V unity_MatrixInvV
#define UNITY_MATRIX_P glstate_matrix_projection
#define UNITY_MATRIX_I_P unity_MatrixInvP
#define UNITY_MATRIX_VP unity_MatrixVP
#define UNITY_MATRIX_I_VP unity_MatrixInvVP
#define UNITY_MATRIX_MV mul(unity_MatrixV, unity_ObjectToWorld)
#define UNITY_MATRIX_MVP mul(unity_MatrixVP, unity_ObjectToWorld)
#define UNITY_MATRIX_T_MV transpose(UNITY_MATRIX_MV)
#define UNITY_MATRIX_IT_MV transpose(mul(unity_WorldToObject, unity_MatrixInvV))
#define UNITY_PREV_MATRIX_M unity_MatrixPreviousM
#define UNITY_PREV_MATRIX_I_M unity_MatrixPreviousMI
#define UNITY_MATRIX_TEXTURE0 float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)
#define UNITY_MATRIX_TEXTURE1 UNITY_MATRIX_TEXTURE0
#define UNITY_MATRIX_TEXTURE2 UNITY_MATRIX_TEXTURE0
#define UNITY_MATRIX_TEXTURE3 UNITY_MATRIX_TEXTURE0
float4x4 unity_MatrixPreviousM;
float4x4 unity_MatrixPreviousMI;

float4 _LightColor0;
float4 _MainLightPosition; // (direction, 0)
float4 _MainLightColor;
float4 _ScaledScreenParams; // As _ScreenParams, at the scale at which the picture is drawn
float4 _LightPositionRange; // (position, 1 / range)
float4 unity_4LightPosX0;
float4 unity_4LightPosY0;
float4 unity_4LightPosZ0;
float4 unity_4LightAtten0;
float4 unity_LightColor[8];
float4 unity_LightPosition[8]; // In view space
float4 unity_LightAtten[8];
float4 unity_SpotDirection[8];
float4 unity_SHAr; // The red ambient light is dot(unity_SHAr, float4(normal, 1)), to the first order
float4 unity_SHAg;
float4 unity_SHAb;
float4 unity_SHBr;
float4 unity_SHBg;
float4 unity_SHBb;
float4 unity_SHC;
float4 unity_IndirectSpecColor;
float4 unity_ShadowColor;
float4 unity_ProbesOcclusion;
float4 unity_LightShadowBias; // (along the light, 1 to clamp to the near plane, along the normal, 0)
float4 _LightShadowData; // (1 - strength, unused, and the scale and offset of the fade)
float4 unity_ShadowFadeCenterAndType;
float4x4 unity_WorldToShadow[4];
float4 unity_LightmapST;
float4 unity_DynamicLightmapST;
Texture2D unity_Lightmap;
SamplerState samplerunity_Lightmap;
TextureCube unity_SpecCube0;
TextureCube unity_SpecCube1;
SamplerState samplerunity_SpecCube0;
float4 unity_SpecCube0_HDR; // (1, 1, 0, 0) for a texture that holds plain colours
float4 unity_SpecCube0_BoxMin;
float4 unity_SpecCube0_BoxMax;
float4 unity_SpecCube0_ProbePosition;
float4 unity_SpecCube1_HDR;
float4 unity_SpecCube1_BoxMin;
float4 unity_SpecCube1_BoxMax;
float4 unity_SpecCube1_ProbePosition;

// Unity rewrites these older names when it imports a shader.
#define _Object2World unity_ObjectToWorld
#define _World2Object unity_WorldToObject

float4 UnityObjectToClipPos(float3 position) { return mul(unity_MatrixVP, mul(unity_ObjectToWorld, float4(position, 1.0))); }
