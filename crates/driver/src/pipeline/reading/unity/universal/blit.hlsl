// The vertex function of a pass that covers the screen, and the picture that it starts from.
#pragma once
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Common.hlsl"
#include "core/samplers.hlsl"

Texture2D _BlitTexture;
float4 _BlitTexture_TexelSize;
float4 _BlitScaleBias; // (1, 1, 0, 0) for the whole texture
float _BlitMipLevel;

struct Attributes
{
    uint vertexID : SV_VertexID;
};

struct Varyings
{
    float4 positionCS : SV_POSITION;
    float2 texcoord : TEXCOORD0;
};

Varyings Vert(Attributes corner)
{
    Varyings result;
    result.positionCS = GetFullScreenTriangleVertexPosition(corner.vertexID);
    result.texcoord = GetFullScreenTriangleTexCoord(corner.vertexID) * _BlitScaleBias.xy + _BlitScaleBias.zw;
    return result;
}
