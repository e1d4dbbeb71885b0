// The built-in pipeline's fog. Without one of the FOG keywords there is none.
#pragma once

#if UNITY_REVERSED_Z
#define UNITY_Z_0_FAR_FROM_CLIPSPACE(z) max((1.0 - (z) / _ProjectionParams.y) * _ProjectionParams.z, 0.0)
#else
#define UNITY_Z_0_FAR_FROM_CLIPSPACE(z) (z)
#endif
#if defined(UNITY_PASS_DEFERRED) || defined(UNITY_PASS_PREPASSBASE) || defined(UNITY_PASS_SHADOWCASTER)
#undef FOG_LINEAR
#undef FOG_EXP
#undef FOG_EXP2
#endif

// How much of a surface shows through the fog.
float UnityFogClearness(float depth)
{
#if defined(FOG_LINEAR)
    return depth * unity_FogParams.z + unity_FogParams.w;
#elif defined(FOG_EXP)
    return exp2(-unity_FogParams.y * depth);
#elif defined(FOG_EXP2)
    float thickness = unity_FogParams.x * depth;
    return exp2(-thickness * thickness);
#else
    return 0.0;
#endif
}

#define UNITY_CALC_FOG_FACTOR_RAW(depth) float unityFogFactor = UnityFogClearness(depth)
#define UNITY_CALC_FOG_FACTOR(z) UNITY_CALC_FOG_FACTOR_RAW(UNITY_Z_0_FAR_FROM_CLIPSPACE(z))
#define UNITY_FOG_LERP_COLOR(color, fog, clearness) color.rgb = lerp((fog).rgb, (color).rgb, saturate(clearness))
#define UNITY_FOG_COORDS_PACKED(index, type) type fogCoord : TEXCOORD##index;

#if defined(FOG_LINEAR) || defined(FOG_EXP) || defined(FOG_EXP2)
#define UNITY_FOG_COORDS(index) UNITY_FOG_COORDS_PACKED(index, float)
#define UNITY_TRANSFER_FOG(output, position) output.fogCoord.x = (position).z
#define UNITY_TRANSFER_FOG_COMBINED_WITH_WORLD_POS(output, position) output.worldPos.w = (position).z
#define UNITY_EXTRACT_FOG(input) float _unity_fogCoord = input.fogCoord
#define UNITY_EXTRACT_FOG_FROM_WORLD_POS(input) float _unity_fogCoord = input.worldPos.w
#define UNITY_APPLY_FOG_COLOR(place, color, fog) UNITY_CALC_FOG_FACTOR((place).x); UNITY_FOG_LERP_COLOR(color, fog, unityFogFactor)
#else
#define UNITY_FOG_COORDS(index)
#define UNITY_TRANSFER_FOG(output, position)
#define UNITY_TRANSFER_FOG_COMBINED_WITH_WORLD_POS(output, position)
#define UNITY_EXTRACT_FOG(input)
#define UNITY_EXTRACT_FOG_FROM_WORLD_POS(input)
#define UNITY_APPLY_FOG_COLOR(place, color, fog)
#endif

// A pass that adds one more light must not add the fog's colour again.
#ifdef UNITY_PASS_FORWARDADD
#define UNITY_APPLY_FOG(place, color) UNITY_APPLY_FOG_COLOR(place, color, float3(0, 0, 0))
#else
#define UNITY_APPLY_FOG(place, color) UNITY_APPLY_FOG_COLOR(place, color, unity_FogColor)
#endif
