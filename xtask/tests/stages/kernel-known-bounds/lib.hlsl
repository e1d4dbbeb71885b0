RWStructuredBuffer<float> Values;
[numthreads(4, 1, 1)]
void Halve(uint3 id : SV_DispatchThreadID)
{
    uint count, stride;
    Values.GetDimensions(count, stride);
    if (id.x >= count) return;
    Values[id.x] *= 0.5;
}
