// What Unity declares before a user's include, written from its documented interface.
//
// A declaration here gives way to the library's own of that name, a function only to one with like
// parameters, and a macro to a later #define. So nothing is a macro that a library might declare in
// another way, and no function calls another.
// Each declaration starts a line.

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
#ifndef SHADER_TARGET
#define SHADER_TARGET 35
#endif
#ifndef UNITY_VERSION
#define UNITY_VERSION 202230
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
typedef half real;
typedef half2 real2;
typedef half3 real3;
typedef half4 real4;
typedef half2x2 real2x2;
typedef half3x3 real3x3;
typedef half4x4 real4x4;
#endif
#define sampler2D_half sampler2D
#define sampler2D_float sampler2D
#define sampler3D_half sampler3D
#define sampler3D_float sampler3D
#define samplerCUBE_half samplerCUBE
#define samplerCUBE_float samplerCUBE
#define Texture2D_half Texture2D
#define Texture2D_float Texture2D
#define Texture3D_half Texture3D
#define Texture3D_float Texture3D
#define TextureCube_half TextureCube
#define TextureCube_float TextureCube

#ifndef PI
static const float PI = 3.14159265359;
#endif
static const float TWO_PI = 6.28318530718;
static const float FOUR_PI = 12.56637061436;
static const float HALF_PI = 1.57079632679;
static const float INV_PI = 0.31830988618;
static const float INV_TWO_PI = 0.15915494309;
static const float INV_FOUR_PI = 0.07957747155;
static const float INV_HALF_PI = 0.63661977237;
static const float FLT_EPS = 5.960464478e-8;
static const float FLT_MIN = 1.175494351e-38;
static const float FLT_MAX = 3.402823466e38;
static const float HALF_EPS = 4.8828125e-4;
static const float HALF_MIN = 6.103515625e-5;
static const float HALF_MAX = 65504.0;
static const float UNITY_PI = 3.14159265359;
static const float UNITY_TWO_PI = 6.28318530718;
static const float UNITY_FOUR_PI = 12.56637061436;
static const float UNITY_HALF_PI = 1.57079632679;
static const float UNITY_INV_PI = 0.31830988618;
static const float UNITY_INV_TWO_PI = 0.15915494309;
static const float UNITY_INV_FOUR_PI = 0.07957747155;
static const float UNITY_INV_HALF_PI = 0.63661977237;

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
#define TRANSFORM_TEX(uv, name) ((uv).xy * name##_ST.xy + name##_ST.zw)
#define UNITY_PROJ_COORD(place) place

// A library is drawn one instance and one eye at a time.
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_SETUP_INSTANCE_ID(input)
#define UNITY_TRANSFER_INSTANCE_ID(input, output)
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)
#define UNITY_INSTANCING_BUFFER_START(name) cbuffer name {
#define UNITY_INSTANCING_BUFFER_END(name) };
#define UNITY_DEFINE_INSTANCED_PROP(type, name) type name;
#define UNITY_ACCESS_INSTANCED_PROP(buffer, name) name

// The scriptable pipelines' textures.
#define SAMPLER(name) SamplerState name
#define SAMPLER_CMP(name) SamplerComparisonState name
#define TEXTURE2D(name) Texture2D name
#define TEXTURE2D_FLOAT(name) Texture2D name
#define TEXTURE2D_HALF(name) Texture2D name
#define TEXTURE2D_PARAM(name, state) Texture2D name, SamplerState state
#define TEXTURE2D_ARGS(name, state) name, state
#define SAMPLE_TEXTURE2D(name, state, place) name.Sample(state, place)
#define SAMPLE_TEXTURE2D_LOD(name, state, place, level) name.SampleLevel(state, place, level)
#define SAMPLE_TEXTURE2D_BIAS(name, state, place, bias) name.SampleBias(state, place, bias)
#define SAMPLE_TEXTURE2D_GRAD(name, state, place, dx, dy) name.SampleGrad(state, place, dx, dy)
#define TEXTURE2D_ARRAY(name) Texture2DArray name
#define TEXTURE2D_ARRAY_FLOAT(name) Texture2DArray name
#define TEXTURE2D_ARRAY_HALF(name) Texture2DArray name
#define TEXTURE2D_ARRAY_PARAM(name, state) Texture2DArray name, SamplerState state
#define TEXTURE2D_ARRAY_ARGS(name, state) name, state
#define SAMPLE_TEXTURE2D_ARRAY(name, state, uv, layer) name.Sample(state, float3(uv, layer))
#define SAMPLE_TEXTURE2D_ARRAY_LOD(name, state, uv, layer, level) name.SampleLevel(state, float3(uv, layer), level)
#define SAMPLE_TEXTURE2D_ARRAY_BIAS(name, state, uv, layer, bias) name.SampleBias(state, float3(uv, layer), bias)
#define SAMPLE_TEXTURE2D_ARRAY_GRAD(name, state, uv, layer, dx, dy) name.SampleGrad(state, float3(uv, layer), dx, dy)
#define TEXTURE3D(name) Texture3D name
#define TEXTURE3D_FLOAT(name) Texture3D name
#define TEXTURE3D_HALF(name) Texture3D name
#define TEXTURE3D_PARAM(name, state) Texture3D name, SamplerState state
#define TEXTURE3D_ARGS(name, state) name, state
#define SAMPLE_TEXTURE3D(name, state, place) name.Sample(state, place)
#define SAMPLE_TEXTURE3D_LOD(name, state, place, level) name.SampleLevel(state, place, level)
#define TEXTURECUBE(name) TextureCube name
#define TEXTURECUBE_FLOAT(name) TextureCube name
#define TEXTURECUBE_HALF(name) TextureCube name
#define TEXTURECUBE_PARAM(name, state) TextureCube name, SamplerState state
#define TEXTURECUBE_ARGS(name, state) name, state
#define SAMPLE_TEXTURECUBE(name, state, place) name.Sample(state, place)
#define SAMPLE_TEXTURECUBE_LOD(name, state, place, level) name.SampleLevel(state, place, level)
#define SAMPLE_TEXTURECUBE_BIAS(name, state, place, bias) name.SampleBias(state, place, bias)
#define TEXTURE2D_X(name) Texture2D name
#define TEXTURE2D_X_FLOAT(name) Texture2D name
#define SAMPLE_TEXTURE2D_X(name, state, place) name.Sample(state, place)
#define SAMPLE_TEXTURE2D_X_LOD(name, state, place, level) name.SampleLevel(state, place, level)
#define TEXTURE2D_SHADOW(name) Texture2D name
#define TEXTURE2D_SHADOW_PARAM(name, state) Texture2D name, SamplerComparisonState state
#define TEXTURE2D_SHADOW_ARGS(name, state) name, state
#define SAMPLE_TEXTURE2D_SHADOW(name, state, place) name.SampleCmpLevelZero(state, (place).xy, (place).z)
#define LOAD_TEXTURE2D(name, texel) name.Load(int3(texel, 0))
#define LOAD_TEXTURE2D_X(name, texel) name.Load(int3(texel, 0))
#define LOAD_TEXTURE2D_LOD(name, texel, level) name.Load(int3(texel, level))
#define LOAD_TEXTURE2D_ARRAY(name, texel, layer) name.Load(int4(texel, layer, 0))
#define LOAD_TEXTURE3D(name, texel) name.Load(int4(texel, 0))
#define GATHER_TEXTURE2D(name, state, place) name.Gather(state, place)
#define GATHER_RED_TEXTURE2D(name, state, place) name.GatherRed(state, place)
#define GATHER_GREEN_TEXTURE2D(name, state, place) name.GatherGreen(state, place)
#define GATHER_BLUE_TEXTURE2D(name, state, place) name.GatherBlue(state, place)
#define GATHER_ALPHA_TEXTURE2D(name, state, place) name.GatherAlpha(state, place)

// The built-in pipeline's textures.
#define UNITY_DECLARE_TEX2D(name) Texture2D name; SamplerState sampler##name
#define UNITY_DECLARE_TEX2D_NOSAMPLER(name) Texture2D name
#define UNITY_SAMPLE_TEX2D(name, place) name.Sample(sampler##name, place)
#define UNITY_SAMPLE_TEX2D_LOD(name, place, level) name.SampleLevel(sampler##name, place, level)
#define UNITY_SAMPLE_TEX2D_SAMPLER(name, owner, place) name.Sample(sampler##owner, place)
#define UNITY_DECLARE_TEX2DARRAY(name) Texture2DArray name; SamplerState sampler##name
#define UNITY_DECLARE_TEX2DARRAY_NOSAMPLER(name) Texture2DArray name
#define UNITY_SAMPLE_TEX2DARRAY(name, place) name.Sample(sampler##name, place)
#define UNITY_SAMPLE_TEX2DARRAY_LOD(name, place, level) name.SampleLevel(sampler##name, place, level)
#define UNITY_SAMPLE_TEX2DARRAY_SAMPLER(name, owner, place) name.Sample(sampler##owner, place)
#define UNITY_DECLARE_TEX3D(name) Texture3D name; SamplerState sampler##name
#define UNITY_DECLARE_TEX3D_NOSAMPLER(name) Texture3D name
#define UNITY_SAMPLE_TEX3D(name, place) name.Sample(sampler##name, place)
#define UNITY_SAMPLE_TEX3D_LOD(name, place, level) name.SampleLevel(sampler##name, place, level)
#define UNITY_SAMPLE_TEX3D_SAMPLER(name, owner, place) name.Sample(sampler##owner, place)
#define UNITY_DECLARE_TEXCUBE(name) TextureCube name; SamplerState sampler##name
#define UNITY_DECLARE_TEXCUBE_NOSAMPLER(name) TextureCube name
#define UNITY_SAMPLE_TEXCUBE(name, place) name.Sample(sampler##name, place)
#define UNITY_SAMPLE_TEXCUBE_LOD(name, place, level) name.SampleLevel(sampler##name, place, level)
#define UNITY_SAMPLE_TEXCUBE_SAMPLER(name, owner, place) name.Sample(sampler##owner, place)
#define UNITY_DECLARE_SHADOWMAP(name) Texture2D name; SamplerComparisonState sampler##name
#define UNITY_SAMPLE_SHADOW(name, place) name.SampleCmpLevelZero(sampler##name, (place).xy, (place).z)
#define UNITY_DECLARE_DEPTH_TEXTURE(name) sampler2D name
#define SAMPLE_DEPTH_TEXTURE_PROJ(name, place) tex2Dproj(name, place).r

// The two pipelines give this one name two and three arguments.
#define spx_fourth(a, b, c, chosen, ...) chosen
#define spx_depth_with(name, state, place) name.Sample(state, place).r
#define spx_depth(name, place) tex2D(name, place).r
#define SAMPLE_DEPTH_TEXTURE(...) spx_fourth(__VA_ARGS__, spx_depth_with, spx_depth, 0)(__VA_ARGS__)

// What Shader Graph passes to a custom function.
struct UnitySamplerState
{
    SamplerState samplerstate;
};

struct UnityTexture2D
{
    Texture2D tex;
    SamplerState samplerstate;
    float4 texelSize;
    float4 scaleTranslate;

    float2 GetTransformedUV(float2 uv) { return uv * scaleTranslate.xy + scaleTranslate.zw; }
    float4 Sample(SamplerState s, float2 uv) { return tex.Sample(s, uv); }
    float4 SampleLevel(SamplerState s, float2 uv, float level) { return tex.SampleLevel(s, uv, level); }
    float4 SampleBias(SamplerState s, float2 uv, float bias) { return tex.SampleBias(s, uv, bias); }
    float4 SampleGrad(SamplerState s, float2 uv, float2 dx, float2 dy) { return tex.SampleGrad(s, uv, dx, dy); }
    float4 Sample(UnitySamplerState s, float2 uv) { return tex.Sample(s.samplerstate, uv); }
    float4 SampleLevel(UnitySamplerState s, float2 uv, float level) { return tex.SampleLevel(s.samplerstate, uv, level); }
    float4 SampleBias(UnitySamplerState s, float2 uv, float bias) { return tex.SampleBias(s.samplerstate, uv, bias); }
    float4 SampleGrad(UnitySamplerState s, float2 uv, float2 dx, float2 dy) { return tex.SampleGrad(s.samplerstate, uv, dx, dy); }
    float4 Gather(SamplerState s, float2 uv) { return tex.Gather(s, uv); }
    float4 GatherRed(SamplerState s, float2 uv) { return tex.GatherRed(s, uv); }
    float4 GatherGreen(SamplerState s, float2 uv) { return tex.GatherGreen(s, uv); }
    float4 GatherBlue(SamplerState s, float2 uv) { return tex.GatherBlue(s, uv); }
    float4 GatherAlpha(SamplerState s, float2 uv) { return tex.GatherAlpha(s, uv); }
    float4 Gather(UnitySamplerState s, float2 uv) { return tex.Gather(s.samplerstate, uv); }
    float4 GatherRed(UnitySamplerState s, float2 uv) { return tex.GatherRed(s.samplerstate, uv); }
    float4 GatherGreen(UnitySamplerState s, float2 uv) { return tex.GatherGreen(s.samplerstate, uv); }
    float4 GatherBlue(UnitySamplerState s, float2 uv) { return tex.GatherBlue(s.samplerstate, uv); }
    float4 GatherAlpha(UnitySamplerState s, float2 uv) { return tex.GatherAlpha(s.samplerstate, uv); }
    float4 Load(int3 texel) { return tex.Load(texel); }
};

struct UnityTexture2DArray
{
    Texture2DArray tex;
    SamplerState samplerstate;

    float4 Sample(SamplerState s, float3 uv) { return tex.Sample(s, uv); }
    float4 SampleLevel(SamplerState s, float3 uv, float level) { return tex.SampleLevel(s, uv, level); }
    float4 SampleBias(SamplerState s, float3 uv, float bias) { return tex.SampleBias(s, uv, bias); }
    float4 SampleGrad(SamplerState s, float3 uv, float2 dx, float2 dy) { return tex.SampleGrad(s, uv, dx, dy); }
    float4 Sample(UnitySamplerState s, float3 uv) { return tex.Sample(s.samplerstate, uv); }
    float4 SampleLevel(UnitySamplerState s, float3 uv, float level) { return tex.SampleLevel(s.samplerstate, uv, level); }
    float4 SampleBias(UnitySamplerState s, float3 uv, float bias) { return tex.SampleBias(s.samplerstate, uv, bias); }
    float4 SampleGrad(UnitySamplerState s, float3 uv, float2 dx, float2 dy) { return tex.SampleGrad(s.samplerstate, uv, dx, dy); }
    float4 Load(int4 texel) { return tex.Load(texel); }
};

struct UnityTexture3D
{
    Texture3D tex;
    SamplerState samplerstate;

    float4 Sample(SamplerState s, float3 uv) { return tex.Sample(s, uv); }
    float4 SampleLevel(SamplerState s, float3 uv, float level) { return tex.SampleLevel(s, uv, level); }
    float4 Sample(UnitySamplerState s, float3 uv) { return tex.Sample(s.samplerstate, uv); }
    float4 SampleLevel(UnitySamplerState s, float3 uv, float level) { return tex.SampleLevel(s.samplerstate, uv, level); }
    float4 Load(int4 texel) { return tex.Load(texel); }
};

struct UnityTextureCube
{
    TextureCube tex;
    SamplerState samplerstate;

    float4 Sample(SamplerState s, float3 uv) { return tex.Sample(s, uv); }
    float4 SampleLevel(SamplerState s, float3 uv, float level) { return tex.SampleLevel(s, uv, level); }
    float4 SampleBias(SamplerState s, float3 uv, float bias) { return tex.SampleBias(s, uv, bias); }
    float4 Sample(UnitySamplerState s, float3 uv) { return tex.Sample(s.samplerstate, uv); }
    float4 SampleLevel(UnitySamplerState s, float3 uv, float level) { return tex.SampleLevel(s.samplerstate, uv, level); }
    float4 SampleBias(UnitySamplerState s, float3 uv, float bias) { return tex.SampleBias(s.samplerstate, uv, bias); }
};

float4 tex2D(UnityTexture2D image, float2 uv) { return image.tex.Sample(image.samplerstate, uv); }
float4 tex2Dlod(UnityTexture2D image, float4 uv) { return image.tex.SampleLevel(image.samplerstate, uv.xy, uv.w); }
float4 tex2Dbias(UnityTexture2D image, float4 uv) { return image.tex.SampleBias(image.samplerstate, uv.xy, uv.w); }
float4 tex3D(UnityTexture3D image, float3 uv) { return image.tex.Sample(image.samplerstate, uv); }
float4 tex3Dlod(UnityTexture3D image, float4 uv) { return image.tex.SampleLevel(image.samplerstate, uv.xyz, uv.w); }
float4 texCUBE(UnityTextureCube image, float3 uv) { return image.tex.Sample(image.samplerstate, uv); }
float4 texCUBElod(UnityTextureCube image, float4 uv) { return image.tex.SampleLevel(image.samplerstate, uv.xyz, uv.w); }
float4 texCUBEbias(UnityTextureCube image, float4 uv) { return image.tex.SampleBias(image.samplerstate, uv.xyz, uv.w); }

float4 _Time; // (t / 20, t, 2 t, 3 t), in seconds
float4 _SinTime; // The sines of t / 8, t / 4, t / 2 and t
float4 _CosTime; // The cosines of t / 8, t / 4, t / 2 and t
float4 _TimeParameters; // (t, sin t, cos t, 0)
float4 unity_DeltaTime; // (dt, 1 / dt, smoothed dt, 1 / smoothed dt)
float3 _WorldSpaceCameraPos;
float4 _ProjectionParams; // (1, or -1 if the projection is flipped; near; far; 1 / far)
float4 _ScreenParams; // (width, height, 1 + 1 / width, 1 + 1 / height), in pixels
float4 _ScaledScreenParams;
float4 _ZBufferParams; // (1 - far / near, far / near, x / far, y / far), unless depth is reversed
float4 unity_OrthoParams; // (width, height, unused, 1 if the camera is orthographic)
float4 unity_CameraWorldClipPlanes[6];
float4 unity_WorldTransformParams;
float4 unity_LODFade;
float4 _WorldSpaceLightPos0; // (direction, 0) or (position, 1)
float4 _LightColor0;
float4 _MainLightPosition;
float4 _MainLightColor;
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

float3 SafeNormalize(float3 v) { return v * rsqrt(max(dot(v, v), 1.175494351e-38)); }
float DegToRad(float angle) { return radians(angle); }
float RadToDeg(float angle) { return degrees(angle); }
float Linear01Depth(float depth) { return 1.0 / (_ZBufferParams.x * depth + _ZBufferParams.y); }
float Linear01Depth(float depth, float4 z) { return 1.0 / (z.x * depth + z.y); }
float LinearEyeDepth(float depth) { return 1.0 / (_ZBufferParams.z * depth + _ZBufferParams.w); }
float LinearEyeDepth(float depth, float4 z) { return 1.0 / (z.z * depth + z.w); }

// A normal map holds x in red or in alpha, with 1 in the other.
float3 UnpackNormal(float4 texel)
{
    float2 slope = 2.0 * float2(texel.r * texel.a, texel.g) - 1.0;
    return float3(slope, sqrt(1.0 - saturate(dot(slope, slope))));
}

float3 UnpackNormalScale(float4 texel, float scale)
{
    float2 slope = 2.0 * float2(texel.r * texel.a, texel.g) - 1.0;
    return float3(scale * slope, sqrt(1.0 - saturate(dot(slope, slope))));
}

float3 GetCameraPositionWS() { return _WorldSpaceCameraPos; }
float4x4 GetObjectToWorldMatrix() { return unity_ObjectToWorld; }
float4x4 GetWorldToObjectMatrix() { return unity_WorldToObject; }
float4x4 GetWorldToViewMatrix() { return unity_MatrixV; }
float4x4 GetWorldToHClipMatrix() { return unity_MatrixVP; }
float3 GetWorldSpaceViewDir(float3 position) { return unity_OrthoParams.w == 0.0 ? _WorldSpaceCameraPos - position : unity_MatrixV[2].xyz; }
float3 GetWorldSpaceNormalizeViewDir(float3 position) { return unity_OrthoParams.w == 0.0 ? normalize(_WorldSpaceCameraPos - position) : unity_MatrixV[2].xyz; }
float3 TransformObjectToWorld(float3 position) { return mul(unity_ObjectToWorld, float4(position, 1.0)).xyz; }
float3 TransformWorldToObject(float3 position) { return mul(unity_WorldToObject, float4(position, 1.0)).xyz; }
float3 TransformWorldToView(float3 position) { return mul(unity_MatrixV, float4(position, 1.0)).xyz; }
float4 TransformWorldToHClip(float3 position) { return mul(unity_MatrixVP, float4(position, 1.0)); }
float4 TransformObjectToHClip(float3 position) { return mul(unity_MatrixVP, mul(unity_ObjectToWorld, float4(position, 1.0))); }
float3 TransformObjectToWorldDir(float3 direction) { return normalize(mul((float3x3)unity_ObjectToWorld, direction)); }
float3 TransformWorldToObjectDir(float3 direction) { return normalize(mul((float3x3)unity_WorldToObject, direction)); }
float3 TransformObjectToWorldNormal(float3 normal) { return normalize(mul(normal, (float3x3)unity_WorldToObject)); }
float3 TransformObjectToWorldDir(float3 direction, bool toUnit) { float3 v = mul((float3x3)unity_ObjectToWorld, direction); return toUnit ? normalize(v) : v; }
float3 TransformWorldToObjectDir(float3 direction, bool toUnit) { float3 v = mul((float3x3)unity_WorldToObject, direction); return toUnit ? normalize(v) : v; }
float3 TransformObjectToWorldNormal(float3 normal, bool toUnit) { float3 v = mul(normal, (float3x3)unity_WorldToObject); return toUnit ? normalize(v) : v; }
float3 TransformWorldToViewDir(float3 direction, bool toUnit = false) { float3 v = mul((float3x3)unity_MatrixV, direction); return toUnit ? normalize(v) : v; }
float4 UnityObjectToClipPos(float3 position) { return mul(unity_MatrixVP, mul(unity_ObjectToWorld, float4(position, 1.0))); }
float3 UnityObjectToViewPos(float3 position) { return mul(unity_MatrixV, mul(unity_ObjectToWorld, float4(position, 1.0))).xyz; }
float4 UnityWorldToClipPos(float3 position) { return mul(unity_MatrixVP, float4(position, 1.0)); }
float3 UnityObjectToWorldDir(float3 direction) { return normalize(mul((float3x3)unity_ObjectToWorld, direction)); }
float3 UnityWorldToObjectDir(float3 direction) { return normalize(mul((float3x3)unity_WorldToObject, direction)); }
float3 UnityObjectToWorldNormal(float3 normal) { return normalize(mul(normal, (float3x3)unity_WorldToObject)); }
float3 UnityWorldSpaceViewDir(float3 position) { return _WorldSpaceCameraPos - position; }
float3 UnityWorldSpaceLightDir(float3 position) { return _WorldSpaceLightPos0.xyz - position * _WorldSpaceLightPos0.w; }
float3 WorldSpaceViewDir(float4 position) { return _WorldSpaceCameraPos - mul(unity_ObjectToWorld, position).xyz; }
float4 ComputeScreenPos(float4 position) { return float4(0.5 * (position.xy * float2(1.0, _ProjectionParams.x) + position.w), position.zw); }
