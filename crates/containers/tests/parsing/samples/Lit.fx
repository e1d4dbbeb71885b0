#line 1 "Lit.fx"
string Author = "a; b";
float Gain : GAIN < string UIName = "The gain"; float UIMin = 0; float UIMax = 4; > = 1.5f;
float4 Tint : register(ps, c1);
Texture2D<unorm float4> Image;
bool IsOpaque;
BlendState Adding { BlendEnable[0] = TRUE; SrcBlend = SRC_ALPHA; DestBlend = INV_SRC_ALPHA; RenderTargetWriteMask[1] = 0x05; };
float4 Place(float4 p : POSITION) : SV_Position { return p; }
float4 Shade(float2 uv : TEXCOORD0, uniform int count, uniform bool fog = false) : COLOR { return count; }
VertexShader Placing = compile vs_3_0 Place();
technique Old < int rank = 1; >
{
    pass { PixelShader = compile ps_3_0 Shade(2); CullMode = CCW; SrcBlend = One; ZWriteEnable = <IsOpaque>; }
    pass { VertexShader = (Placing); PixelShader = compile ps_3_0 Shade(2); ColorWriteEnable = Red | Alpha; FillMode = Solid; }
};
technique11 New
{
    pass P0
    {
        SetVertexShader(CompileShader(vs_5_0, Place()));
        SetGeometryShader(NULL);
        SetPixelShader(CompileShader(ps_5_0, Shade(3, true)));
        SetBlendState(Adding, float4(0, 0, 0, 0), 0xFFFFFFFF);
    }
    pass Empty { }
}
