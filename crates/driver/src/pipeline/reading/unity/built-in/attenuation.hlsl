// How much of its one light reaches a pixel in a forward pass.
#pragma once
#include "basics/screen.hlsl"
#include "UnityShadowLibrary.cginc"

#if !defined(POINT) && !defined(SPOT) && !defined(POINT_COOKIE) && !defined(DIRECTIONAL_COOKIE) && !defined(DIRECTIONAL)
#define DIRECTIONAL 1
#endif

// The engine has drawn a directional light's shadows into a texture that covers the screen.
#ifdef SHADOWS_SCREEN
sampler2D _ShadowMapTexture;
#define SHADOW_COORDS(index) float4 _ShadowCoord : TEXCOORD##index;
#define TRANSFER_SHADOW(output) output._ShadowCoord = ComputeScreenPos(output.pos);
#define SHADOW_ATTENUATION(input) tex2Dproj(_ShadowMapTexture, input._ShadowCoord).r
#ifdef LIGHTMAP_ON
// UnityGlobalIllumination fades the shadow.
#define UNITY_SHADOW_ATTENUATION(input, position) SHADOW_ATTENUATION(input)
#else
#define UNITY_SHADOW_ATTENUATION(input, position) UnityFadedShadow(SHADOW_ATTENUATION(input), position)
#endif
#elif defined(UNITY_PASS_SHADOWCASTER) || !(defined(SHADOWS_DEPTH) || defined(SHADOWS_CUBE))
#define SHADOW_COORDS(index)
#define TRANSFER_SHADOW(output)
#define SHADOW_ATTENUATION(input) 1.0
#define UNITY_SHADOW_ATTENUATION(input, position) 1.0
#else
#error The stand-ins have no shadows of point and spot lights. Give Unity's own headers with -I.
#endif
#define UNITY_SHADOW_COORDS(index) SHADOW_COORDS(index)
#define UNITY_TRANSFER_SHADOW(output, lightmapPlace) TRANSFER_SHADOW(output)

float UnityFadedShadow(float shadow, float3 position)
{
    float depth = dot(_WorldSpaceCameraPos - position, unity_MatrixV[2].xyz);
    return lerp(shadow, 1.0, UnityComputeShadowFade(UnityComputeShadowFadeDistance(position, depth)));
}

#ifdef DIRECTIONAL
#define DECLARE_LIGHT_COORDS(index)
#define COMPUTE_LIGHT_COORDS(output)
#define LIGHT_ATTENUATION(input) SHADOW_ATTENUATION(input)
#define UNITY_LIGHT_ATTENUATION(name, input, position) float name = UNITY_SHADOW_ATTENUATION(input, position);
#else
float4x4 unity_WorldToLight;
#ifdef POINT_COOKIE
samplerCUBE _LightTexture0;
#else
sampler2D _LightTexture0;
#endif
sampler2D _LightTextureB0;

// The engine keeps the light's falloff and its cookie in textures.
float UnityLightFalloff(float4 place)
{
#if defined(POINT)
    return tex2D(_LightTexture0, dot(place.xyz, place.xyz).xx).r;
#elif defined(DIRECTIONAL_COOKIE)
    return tex2D(_LightTexture0, place.xy).a;
#elif defined(SPOT)
    return (place.z > 0.0) * tex2D(_LightTexture0, place.xy / place.w + 0.5).a * tex2D(_LightTextureB0, dot(place.xyz, place.xyz).xx).r;
#else
    return texCUBE(_LightTexture0, place.xyz).a * tex2D(_LightTextureB0, dot(place.xyz, place.xyz).xx).r;
#endif
}

#define DECLARE_LIGHT_COORDS(index) float4 _LightCoord : TEXCOORD##index;
#define COMPUTE_LIGHT_COORDS(output) output._LightCoord = mul(unity_WorldToLight, mul(unity_ObjectToWorld, v.vertex));
#define LIGHT_ATTENUATION(input) (UnityLightFalloff(input._LightCoord) * SHADOW_ATTENUATION(input))
#define UNITY_LIGHT_ATTENUATION(name, input, position) \
    float name = UnityLightFalloff(mul(unity_WorldToLight, float4(position, 1.0))) * UNITY_SHADOW_ATTENUATION(input, position);
#endif

#define LIGHTING_COORDS(first, second) DECLARE_LIGHT_COORDS(first) SHADOW_COORDS(second)
#define UNITY_LIGHTING_COORDS(first, second) LIGHTING_COORDS(first, second)
#define TRANSFER_VERTEX_TO_FRAGMENT(output) COMPUTE_LIGHT_COORDS(output) TRANSFER_SHADOW(output)
#define UNITY_TRANSFER_LIGHTING(output, lightmapPlace) TRANSFER_VERTEX_TO_FRAGMENT(output)
