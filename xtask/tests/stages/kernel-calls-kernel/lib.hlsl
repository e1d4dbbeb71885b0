static const int SIZE = 2;
struct Log { RWStructuredBuffer<int> to; int scale; };
RWStructuredBuffer<int> First;
RWStructuredBuffer<int> Second;
groupshared int held[SIZE];
int sum(int all[SIZE]) { return all[0] + all[1]; }
void note(Log log, uint i, int value)
{
    static const int bias[2] = { 1000, 2000 };
    log.to[i] = value * log.scale + bias[i];
}
[numthreads(SIZE, 1, 1)]
void Fill(int i : SV_GroupIndex) { held[i] = i + 1; }
[numthreads(SIZE, 1, 1)]
void Both(uint i : SV_GroupIndex)
{
    Fill(i);
    GroupMemoryBarrierWithGroupSync();
    Log log = { First, 10 };
    note(log, i, sum(held));
    Log other = { Second, 100 };
    note(other, i, held[i]);
}
