void VS(inout float4 position : POSITION0, out float4 tint : COLOR0, out float2 uv : TEXCOORD0_centroid,
        out float size : PSIZE)
{
    tint = float4(1, 2, 3, 4);
    uv = float2(5, 6);
    size = 2;
}

void PS(float4 position : POSITION0, float2 at : VPOS, float face : VFACE, float4 uv : TEXCOORD0,
        inout float3 tint : COLOR0, out float4 more : COLOR1, out float depth : DEPTH)
{
    tint *= uv.y;
    more = float4(at, face, uv.x);
    depth = 0.125;
}
