// Water for Shader Graph: two custom functions, one for the vertex stage and one for the fragment stage.
#ifndef WATER_INCLUDED
#define WATER_INCLUDED

#define WAVE_COUNT 2

CBUFFER_START(UnityPerMaterial)
    float4 _Waves[WAVE_COUNT]; // Direction, amplitude and wavelength
    fixed4 _DeepColor;
    fixed4 _ShallowColor;
    float4 _FoamTex_ST;
    half _FoamHeight;
CBUFFER_END

TEXTURE2D(_FoamTex);
SAMPLER(sampler_FoamTex);

// The slope along x and z, then the height. Long waves travel faster, as they do in deep water.
float3 Swell(float2 place)
{
    float3 sum = 0;
    UNITY_UNROLL
    for (int i = 0; i < WAVE_COUNT; i++)
    {
        float number = 2 * PI / _Waves[i].w;
        float phase = number * dot(_Waves[i].xy, place) - sqrt(9.8 * number) * _Time.y;
        sum += _Waves[i].z * float3(number * cos(phase) * _Waves[i].xy, sin(phase));
    }
    return sum;
}

void WaterSurface_float(float3 PositionOS, out float3 PositionWS)
{
    PositionWS = mul(unity_ObjectToWorld, float4(PositionOS, 1)).xyz;
    PositionWS.y += Swell(PositionWS.xz).z;
}

void WaterColor_float(float3 PositionWS, out fixed3 Color)
{
    float2 slope = Swell(PositionWS.xz).xy;
    real3 normal = normalize(float3(-slope.x, 1, -slope.y));
    real facing = saturate(dot(normal, normalize(_WorldSpaceCameraPos - PositionWS)));
    Color = lerp(_ShallowColor.rgb, _DeepColor.rgb, facing);

    // Foam gathers on the crests.
    fixed4 foam = SAMPLE_TEXTURE2D(_FoamTex, sampler_FoamTex, TRANSFORM_TEX(PositionWS.xz, _FoamTex));
    Color = lerp(Color, foam.rgb, foam.a * saturate(PositionWS.y / _FoamHeight));
}

#endif
