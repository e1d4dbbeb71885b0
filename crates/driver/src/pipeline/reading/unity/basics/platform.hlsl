// The macros by which Unity's compiler describes the platform, and its names for types.

// OpenGL's conventions are WebGL's: depth runs from near to far, and textures start at the bottom.
#if !defined(SHADER_API_D3D9) && !defined(SHADER_API_D3D11) && !defined(SHADER_API_D3D12) && \
    !defined(SHADER_API_GLCORE) && !defined(SHADER_API_GLES) && !defined(SHADER_API_GLES3) && \
    !defined(SHADER_API_METAL) && !defined(SHADER_API_VULKAN) && !defined(SHADER_API_WEBGPU)
#define SHADER_API_GLCORE 1
#endif
#if defined(SHADER_API_D3D11) || defined(SHADER_API_D3D12) || defined(SHADER_API_METAL) || \
    defined(SHADER_API_VULKAN) || defined(SHADER_API_WEBGPU)
#define UNITY_REVERSED_Z 1
#define UNITY_UV_STARTS_AT_TOP 1
#endif
#if UNITY_REVERSED_Z
#define UNITY_NEAR_CLIP_VALUE 1.0
#define UNITY_RAW_FAR_CLIP_VALUE 0.0
#elif UNITY_UV_STARTS_AT_TOP
#define UNITY_NEAR_CLIP_VALUE 0.0
#define UNITY_RAW_FAR_CLIP_VALUE 1.0
#else
#define UNITY_NEAR_CLIP_VALUE (-1.0)
#define UNITY_RAW_FAR_CLIP_VALUE 1.0
#endif
#ifndef SHADER_TARGET
#define SHADER_TARGET 35
#endif
#ifndef UNITY_VERSION
#define UNITY_VERSION 202230
#endif
#define UNITY_COMPILER_HLSL
#define UNITY_PBS_USE_BRDF1 1
#ifndef DIRLIGHTMAP_COMBINED
#define DIRLIGHTMAP_OFF 1
#endif
#if !defined(LIGHTMAP_ON) && !defined(LIGHTMAP_OFF)
#define LIGHTMAP_OFF 1
#endif
#if !defined(DYNAMICLIGHTMAP_ON) && !defined(DYNAMICLIGHTMAP_OFF)
#define DYNAMICLIGHTMAP_OFF 1
#endif
#if defined(UNITY_COLORSPACE_GAMMA) && !defined(UNITY_NO_LINEAR_COLORSPACE)
#define UNITY_NO_LINEAR_COLORSPACE 1
#endif
#if defined(DIRECTIONAL) || defined(DIRECTIONAL_COOKIE)
#define USING_DIRECTIONAL_LIGHT
#endif

#ifndef fixed
typedef half fixed;
typedef half2 fixed2;
typedef half3 fixed3;
typedef half4 fixed4;
typedef half2x2 fixed2x2;
typedef half3x3 fixed3x3;
typedef half4x4 fixed4x4;
#endif
#ifndef real
#if defined(SHADER_API_MOBILE) || defined(SHADER_API_SWITCH)
#define spx_real(shape) half##shape
#else
#define spx_real(shape) float##shape
#endif
typedef spx_real() real;
typedef spx_real(2) real2;
typedef spx_real(3) real3;
typedef spx_real(4) real4;
typedef spx_real(2x2) real2x2;
typedef spx_real(3x3) real3x3;
typedef spx_real(3x4) real3x4;
typedef spx_real(4x3) real4x3;
typedef spx_real(4x4) real4x4;
#endif

#define UNITY_BRANCH [branch]
#define UNITY_FLATTEN [flatten]
#define UNITY_LOOP [loop]
#define UNITY_UNROLL [unroll]
#define UNITY_UNROLLX(count) [unroll(count)]
#define UNITY_FASTOPT [fastopt]
#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };
#define UNITY_INITIALIZE_OUTPUT(type, name) name = (type)0;
#define ZERO_INITIALIZE(type, name) name = (type)0;
#define UNITY_POSITION(name) float4 name : SV_POSITION
#define UNITY_VPOS_TYPE float4
#define VERTEXID_SEMANTIC SV_VertexID
#define INSTANCEID_SEMANTIC SV_InstanceID
#define FRONT_FACE_SEMANTIC SV_IsFrontFace
#define FRONT_FACE_TYPE bool
#define IS_FRONT_VFACE(face, front, back) ((face) ? (front) : (back))

// These write one function for each width of a vector.
#define spx_for_floats(write) write(float) write(float2) write(float3) write(float4)
#define spx_for_ints(write) write(int) write(int2) write(int3) write(int4) write(uint)
