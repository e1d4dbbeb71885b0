// The light that the built-in pipeline takes from its probes.
#pragma once
#include "UnityStandardBRDF.cginc"
#include "UnityStandardUtils.cginc"
#if defined(SHADOWS_SCREEN) && defined(LIGHTMAP_ON)
#include "UnityShadowLibrary.cginc"
#endif

#if defined(DYNAMICLIGHTMAP_ON) || defined(DIRLIGHTMAP_COMBINED) || defined(SHADOWS_SHADOWMASK)
#error The stand-ins have only plain lightmaps. Give Unity's own headers with -I.
#endif

struct Unity_GlossyEnvironmentData
{
    float roughness; // As it is perceived
    float3 reflUVW;
};

Unity_GlossyEnvironmentData UnityGlossyEnvironmentSetup(float smoothness, float3 toEye, float3 normal, float3 specular)
{
    Unity_GlossyEnvironmentData gloss = { 1.0 - smoothness, reflect(-toEye, normal) };
    return gloss;
}

float perceptualRoughnessToMipmapLevel(float perceived) { return UNITY_SPECCUBE_LOD_STEPS * perceived; }

float3 Unity_GlossyEnvironment(TextureCube probe, SamplerState state, float4 encoding, Unity_GlossyEnvironmentData gloss)
{
    float level = perceptualRoughnessToMipmapLevel(gloss.roughness * (1.7 - 0.7 * gloss.roughness));
    return DecodeHDR(probe.SampleLevel(state, gloss.reflUVW, level), encoding);
}

float3 UnityGI_IndirectSpecular(UnityGIInput input, float occlusion, Unity_GlossyEnvironmentData gloss)
{
#ifdef _GLOSSYREFLECTIONS_OFF
    return occlusion * unity_IndirectSpecColor.rgb;
#else
    return occlusion * Unity_GlossyEnvironment(unity_SpecCube0, samplerunity_SpecCube0, input.probeHDR[0], gloss);
#endif
}

UnityGI UnityGlobalIllumination(UnityGIInput input, float occlusion, float3 normal)
{
    UnityGI gi = (UnityGI)0;
    gi.light = input.light;
#if defined(SHADOWS_SCREEN) && defined(LIGHTMAP_ON)
    float depth = dot(_WorldSpaceCameraPos - input.worldPos, unity_MatrixV[2].xyz);
    input.atten = lerp(input.atten, 1.0, UnityComputeShadowFade(UnityComputeShadowFadeDistance(input.worldPos, depth)));
#endif
    gi.light.color *= input.atten;
#if UNITY_SHOULD_SAMPLE_SH
    gi.indirect.diffuse = occlusion * ShadeSHPerPixel(normal, input.ambient, input.worldPos);
#endif
#ifdef LIGHTMAP_ON
    gi.indirect.diffuse += occlusion * DecodeLightmap(unity_Lightmap.Sample(samplerunity_Lightmap, input.lightmapUV.xy));
#endif
    return gi;
}

UnityGI UnityGlobalIllumination(UnityGIInput input, float occlusion, float3 normal, Unity_GlossyEnvironmentData gloss)
{
    UnityGI gi = UnityGlobalIllumination(input, occlusion, normal);
    gi.indirect.specular = UnityGI_IndirectSpecular(input, occlusion, gloss);
    return gi;
}
