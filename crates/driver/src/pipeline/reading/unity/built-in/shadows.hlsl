// How the built-in pipeline fades its shadows out with distance.
#pragma once

float UnityComputeShadowFadeDistance(float3 position, float depth)
{
    return lerp(depth, distance(position, unity_ShadowFadeCenterAndType.xyz), unity_ShadowFadeCenterAndType.w);
}

float UnityComputeShadowFade(float reach) { return saturate(reach * _LightShadowData.z + _LightShadowData.w); }

#if defined(SHADOWS_SHADOWMASK) || defined(LIGHTMAP_SHADOW_MIXING)
#error The stand-ins have no baked shadows. Give Unity's own headers with -I.
#elif defined(SHADOWS_SCREEN) || defined(SHADOWS_DEPTH) || defined(SHADOWS_CUBE)
float UnityMixRealtimeAndBakedShadows(float shadow, float baked, float fade) { return lerp(shadow, baked, fade); }
#else
float UnityMixRealtimeAndBakedShadows(float shadow, float baked, float fade) { return baked; }
#endif
