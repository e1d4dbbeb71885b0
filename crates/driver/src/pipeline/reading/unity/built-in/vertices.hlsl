// The built-in pipeline's vertices, and what a vertex function does with them.
#pragma once
#include "built-in/space.hlsl"
#include "basics/screen.hlsl"

#if defined(INSTANCING_ON) || defined(UNITY_SINGLE_PASS_STEREO) || defined(STEREO_INSTANCING_ON)
#error The stand-ins draw one object for one eye. For instancing or stereo, give Unity's own headers with -I.
#endif

struct appdata_base
{
    float4 vertex : POSITION;
    float3 normal : NORMAL;
    float4 texcoord : TEXCOORD0;
};

struct appdata_tan
{
    float4 vertex : POSITION;
    float4 tangent : TANGENT;
    float3 normal : NORMAL;
    float4 texcoord : TEXCOORD0;
};

struct appdata_full
{
    float4 vertex : POSITION;
    float4 tangent : TANGENT;
    float3 normal : NORMAL;
    float4 texcoord : TEXCOORD0;
    float4 texcoord1 : TEXCOORD1;
    float4 texcoord2 : TEXCOORD2;
    float4 texcoord3 : TEXCOORD3;
    float4 color : COLOR;
};

struct appdata_img
{
    float4 vertex : POSITION;
    float2 texcoord : TEXCOORD0;
};

struct v2f_img
{
    float4 pos : SV_POSITION;
    float2 uv : TEXCOORD0;
};

v2f_img vert_img(appdata_img corner)
{
    v2f_img result;
    result.pos = UnityObjectToClipPos(corner.vertex.xyz);
    result.uv = corner.texcoord;
    return result;
}

// Here the tiling binds to the last term of a sum, as it does in Unity.
#undef TRANSFORM_TEX
#define TRANSFORM_TEX(uv, name) (uv.xy * name##_ST.xy + name##_ST.zw)

// These expect the vertex to be called v.
#define SCALED_NORMAL v.normal
#define TRANSFORM_UV(index) v.texcoord.xy
#define COMPUTE_EYEDEPTH(depth) depth = -UnityObjectToViewPos(v.vertex.xyz).z
#define COMPUTE_DEPTH_01 (-UnityObjectToViewPos(v.vertex.xyz).z * _ProjectionParams.w)
#define COMPUTE_VIEW_NORMAL normalize(mul((float3x3)UNITY_MATRIX_IT_MV, v.normal))
#define TANGENT_SPACE_ROTATION \
    float3 binormal = v.tangent.w * cross(normalize(v.normal), normalize(v.tangent.xyz)); \
    float3x3 rotation = float3x3(v.tangent.xyz, binormal, v.normal)

#define DECODE_EYEDEPTH(depth) LinearEyeDepth(depth)
#define UNITY_TRANSFER_DEPTH(depth)
#define UNITY_OUTPUT_DEPTH(depth) return 0
#define UNITY_OPAQUE_ALPHA(alpha) alpha = 1.0
#define V2F_SCREEN_TYPE float4
#ifndef LOD_FADE_CROSSFADE
#define UNITY_APPLY_DITHER_CROSSFADE(pixel)
#endif

float4 ComputeGrabScreenPos(float4 position)
{
#if UNITY_UV_STARTS_AT_TOP
    position.y = -position.y;
#endif
    return float4(0.5 * (position.xy + position.w), position.zw);
}

float4 UnityPixelSnap(float4 position)
{
    float2 radius = 0.5 * _ScreenParams.xy;
    return float4(round(position.xy / position.w * radius) / radius * position.w, position.zw);
}

float2 MultiplyUV(float4x4 transform, float2 uv) { return mul((float2x2)transform, uv); }
float2 UnityStereoScreenSpaceUVAdjust(float2 uv, float4 tiling) { return uv * tiling.xy + tiling.zw; }
float4 UnityStereoScreenSpaceUVAdjust(float4 uvs, float4 tiling) { return uvs * tiling.xyxy + tiling.zwzw; }

float2 ParallaxOffset(float height, float amplitude, float3 toEye)
{
    float3 direction = normalize(toEye);
    return (height - 0.5) * amplitude * direction.xy / (direction.z + 0.42);
}

// A pass that casts a shadow writes only depth.
#define V2F_SHADOW_CASTER_NOPOS
#define V2F_SHADOW_CASTER_NOPOS_IS_EMPTY
#define V2F_SHADOW_CASTER float4 pos : SV_POSITION
#define TRANSFER_SHADOW_CASTER_NOPOS(output, place) place = UnityApplyLinearShadowBias(UnityClipSpaceShadowCasterPos(v.vertex, v.normal));
#define TRANSFER_SHADOW_CASTER_NORMALOFFSET(output) TRANSFER_SHADOW_CASTER_NOPOS(output, output.pos)
#define TRANSFER_SHADOW_CASTER(output) output.pos = UnityApplyLinearShadowBias(UnityObjectToClipPos(v.vertex.xyz));
#define SHADOW_CASTER_FRAGMENT(input) return 0;

// Moves a vertex inwards, the more the flatter the light strikes it.
float4 UnityClipSpaceShadowCasterPos(float4 vertex, float3 normal)
{
    float4 position = mul(unity_ObjectToWorld, vertex);
    if (unity_LightShadowBias.z != 0.0)
    {
        float3 outwards = UnityObjectToWorldNormal(normal);
        float facing = dot(outwards, normalize(UnityWorldSpaceLightDir(position.xyz)));
        position.xyz -= unity_LightShadowBias.z * sqrt(1.0 - facing * facing) * outwards;
    }
    return mul(unity_MatrixVP, position);
}

float4 UnityClipSpaceShadowCasterPos(float3 vertex, float3 normal) { return UnityClipSpaceShadowCasterPos(float4(vertex, 1.0), normal); }

#if UNITY_REVERSED_Z
#define spx_away -1.0
#define spx_farther min
#else
#define spx_away 1.0
#define spx_farther max
#endif

// Moves a vertex away from the light, and no nearer than the near plane.
float4 UnityApplyLinearShadowBias(float4 position)
{
#ifndef SHADOWS_CUBE
    position.z += spx_away * saturate(spx_away * unity_LightShadowBias.x / position.w);
#endif
    position.z = lerp(position.z, spx_farther(position.z, position.w * UNITY_NEAR_CLIP_VALUE), unity_LightShadowBias.y);
    return position;
}
