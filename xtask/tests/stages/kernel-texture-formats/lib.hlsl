[[vk::image_format("rgba8")]] RWTexture2D<float4> Marked;
RWTexture2D<float3> Chosen;
RWTexture1D<int> Line;
[numthreads(3, 1, 1)]
void Paint(uint i : SV_DispatchThreadID)
{
    uint width;
    Line.GetDimensions(width);
    Marked[uint2(i, 0)] = float4(i, 0, 1, 1);
    Chosen[uint2(i, 0)] = float3(i, 1, 0);
    Line[i] += Line[i + 5] + width;
}
