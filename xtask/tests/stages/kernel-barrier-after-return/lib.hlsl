RWStructuredBuffer<uint> Marks;
void wait()
{
    DeviceMemoryBarrierWithGroupSync();
}
[numthreads(4, 1, 1)]
void Early(uint i : SV_DispatchThreadID)
{
    if (Marks[i] == 0) return;
    wait();
}
