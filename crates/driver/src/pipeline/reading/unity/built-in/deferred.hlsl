// The pass in which the built-in pipeline adds one light to a deferred picture.
#pragma once
#include "UnityCG.cginc"
#include "UnityShadowLibrary.cginc"

#if defined(SHADOWS_SCREEN) || defined(SHADOWS_DEPTH) || defined(SHADOWS_CUBE) || defined(SHADOWS_SHADOWMASK)
#error The stand-ins have no deferred shadows. Give Unity's own headers with -I.
#endif

sampler2D _CameraDepthTexture;
float _LightAsQuad;
float4 _LightDir;
float4 _LightPos; // (position, 1 / range squared)
float4 _LightColor;
float4 unity_LightmapFade;
float4x4 unity_WorldToLight;
sampler2D _LightTextureB0;
#ifdef POINT_COOKIE
samplerCUBE _LightTexture0;
#else
sampler2D _LightTexture0;
#endif

struct unity_v2f_deferred
{
    float4 pos : SV_POSITION;
    float4 uv : TEXCOORD0;
    float3 ray : TEXCOORD1;
};

// A light that covers the screen is a quad whose normals hold the rays.
unity_v2f_deferred vert_deferred(float4 vertex : POSITION, float3 normal : NORMAL)
{
    unity_v2f_deferred result;
    result.pos = UnityObjectToClipPos(vertex.xyz);
    result.uv = ComputeScreenPos(result.pos);
    result.ray = lerp(float3(-1.0, -1.0, 1.0) * UnityObjectToViewPos(vertex.xyz), normal, _LightAsQuad);
    return result;
}

void UnityDeferredCalculateLightParams(unity_v2f_deferred input, out float3 position, out float2 uv, out float3 toLight, out float share, out float reach)
{
    uv = input.uv.xy / input.uv.w;
    float depth = _ProjectionParams.z * Linear01Depth(tex2D(_CameraDepthTexture, uv).r);
    position = mul(unity_CameraToWorld, float4(depth / input.ray.z * input.ray, 1.0)).xyz;
    reach = UnityComputeShadowFadeDistance(position, depth);
#ifdef USING_DIRECTIONAL_LIGHT
    toLight = -_LightDir.xyz;
    share = 1.0;
#else
    float3 offset = _LightPos.xyz - position;
    toLight = normalize(offset);
    share = tex2D(_LightTextureB0, (_LightPos.w * dot(offset, offset)).xx).r;
#endif
#if defined(SPOT) || defined(POINT_COOKIE) || defined(DIRECTIONAL_COOKIE)
    float4 place = mul(unity_WorldToLight, float4(position, 1.0));
#endif
#if defined(SPOT)
    share *= (place.w < 0.0) * tex2Dbias(_LightTexture0, float4(place.xy / place.w, 0.0, -8.0)).a;
#elif defined(POINT_COOKIE)
    share *= texCUBEbias(_LightTexture0, float4(place.xyz, -8.0)).a;
#elif defined(DIRECTIONAL_COOKIE)
    share *= tex2Dbias(_LightTexture0, float4(place.xy, 0.0, -8.0)).a;
#endif
}
