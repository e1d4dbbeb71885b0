RWStructuredBuffer<uint> Sums;
groupshared uint rows[2][4], bins[2];

void reduce(inout uint row[4], uint t)
{
    for (uint k = 2; k > 0; k >>= 1)
    {
        if (t < k)
            row[t] += row[t + k];
        GroupMemoryBarrierWithGroupSync();
    }
}

void bump(inout uint bin) { InterlockedAdd(bin, 1); }

[numthreads(4, 1, 1)]
void Sum(uint t : SV_GroupIndex)
{
    rows[1][t] = t + 1;
    if (t < 2)
        bins[t] = 0;
    GroupMemoryBarrierWithGroupSync();
    bump(bins[t / 3]);
    reduce(rows[1], t);
    Sums[t] = dot4add_u8packed(rows[1][0], 0x0100 + 10, 0) + bins[t / 3];
}
