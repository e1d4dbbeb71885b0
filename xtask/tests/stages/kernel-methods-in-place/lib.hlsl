struct Tally
{
    uint low, high[2];
    void raise(uint k) { if (k == 0) low += 1; else high[k - 1] += 2; }
    void count() { InterlockedAdd(low, 10); }
    void twice() { count(); count(); }
    uint sum() { return low + high[0] + high[1]; }
};
struct Outer { uint tag; Tally inner[2]; };
RWStructuredBuffer<Tally> Tallies;
RWStructuredBuffer<Outer> Outers;
RWStructuredBuffer<uint> Sums;
groupshared Tally near[2], lone;

[numthreads(3, 1, 1)]
void Raise(int i : SV_GroupIndex)
{
    if (i == 0)
        near[1] = lone = (Tally)0;
    GroupMemoryBarrierWithGroupSync();
    Tallies[0].raise(i);
    Outers[0].inner[i % 2].twice();
    near[i / 3 + 1].raise(i);
    lone.raise(i);
    GroupMemoryBarrierWithGroupSync();
    Sums[i] = near[1].sum() + 10 * lone.sum();
}
