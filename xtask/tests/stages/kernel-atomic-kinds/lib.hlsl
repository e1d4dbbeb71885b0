struct Tally { float weight; uint2 hits; };
RWByteAddressBuffer Raw;
RWStructuredBuffer<float> Floats;
RWStructuredBuffer<uint> Seen;
groupshared Tally tally;
groupshared int least[2];
void lower(inout int all[2], int to) { InterlockedMin(all[1], to); }
[numthreads(4, 1, 1)]
void Mix(uint i : SV_GroupIndex)
{
    if (i == 0) { tally = (Tally)0; least[1] = 0; }
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(tally.hits.y, i);
    lower(least, -(int)i);
    Raw.InterlockedMin(0, 1 - (int)i);
    Raw.InterlockedMax(4, i - 1);
    Raw.InterlockedXor(8, 1u << i);
    Raw.InterlockedAdd(400, 1);
    GroupMemoryBarrierWithGroupSync();
    if (i != 0) return;
    float old;
    InterlockedExchange(Floats[0], 2.5, old);
    Floats[1] = old;
    Raw.InterlockedCompareStore(12, 7, 8);
    Tally copy = tally;
    Seen[0] = copy.hits.y;
    Seen[1] = -least[1];
}
