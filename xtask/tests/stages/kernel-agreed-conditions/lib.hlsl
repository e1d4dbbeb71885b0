struct Ids { uint3 group : SV_GroupID; uint lane : SV_GroupIndex; uint3 id : SV_DispatchThreadID; };
RWStructuredBuffer<uint> Sums;
groupshared uint slots[4];
static uint rounds;
uint swap(uint lane, uint value)
{
    slots[lane] = value;
    GroupMemoryBarrierWithGroupSync();
    value = slots[3 - lane];
    GroupMemoryBarrierWithGroupSync();
    return value;
}
[numthreads(4, 1, 1)]
void Mirror(Ids ids)
{
    uint value = ids.lane;
    rounds = Sums[8];
    if (ids.group.x == 1) value = swap(ids.lane, value + 10);
    if (ids.id.x / 4 == 0 && ids.id.y == 0) value = swap(ids.lane, value + 20);
    for (uint i = 0; i < rounds; i++)
    {
        value = swap(ids.lane, value);
        if (ids.lane > 0) continue;
        value += 100;
    }
    Sums[ids.id.x] = value;
}
