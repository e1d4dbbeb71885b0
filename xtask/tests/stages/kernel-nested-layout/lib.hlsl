struct Inner { bool on; float3 tint; };
struct Outer { float2 at; Inner inner[2]; row_major float2x3 byRows; float2x2 byColumns; int2x2 whole; };
RWStructuredBuffer<Outer> Items;
RWStructuredBuffer<float> Read;
[numthreads(1, 1, 1)]
void Show(uint i : SV_DispatchThreadID)
{
    uint count, stride;
    Items.GetDimensions(count, stride);
    Outer o = Items[i];
    Read[0] = stride;
    Read[1] = o.inner[1].on ? o.inner[1].tint.z : -1;
    Read[2] = Items[i].byRows[1][i];
    Read[3] = Items[i].byColumns[0][1];
    Read[4] = Items[i].whole[0].y + o.whole[1][0] * 100;
    Read[5] = mul(o.byRows, float3(0, 0, 1)).x;
    Items[i].inner[i].on = true;
    Items[i].byRows[0] = float3(-1, -2, -3);
    o.at = o.at.yx;
    Items[i + 1] = o;
}
