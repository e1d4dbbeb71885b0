// The program with which Unity draws a sprite.
#pragma once
#include "UnityCG.cginc"

sampler2D _MainTex;
float4 _Color;
float4 _RendererColor;
float2 _Flip; // 1, or -1 to mirror

struct appdata_t
{
    float4 vertex : POSITION;
    float4 color : COLOR;
    float2 texcoord : TEXCOORD0;
};

struct v2f
{
    float4 vertex : SV_POSITION;
    float4 color : COLOR;
    float2 texcoord : TEXCOORD0;
};

float4 UnityFlipSprite(float3 position, float2 flip) { return float4(flip * position.xy, position.z, 1.0); }
float4 SampleSpriteTexture(float2 uv) { return tex2D(_MainTex, uv); }

v2f SpriteVert(appdata_t corner)
{
    v2f result = { UnityObjectToClipPos(UnityFlipSprite(corner.vertex.xyz, _Flip).xyz), corner.color * _Color * _RendererColor, corner.texcoord };
#ifdef PIXELSNAP_ON
    result.vertex = UnityPixelSnap(result.vertex);
#endif
    return result;
}

float4 SpriteFrag(v2f input) : SV_Target
{
    float4 color = input.color * SampleSpriteTexture(input.texcoord);
    return float4(color.a * color.rgb, color.a);
}
