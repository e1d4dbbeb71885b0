// Three kinds of work: one that streams packed structs, one that shares memory, and one of atomics.
#define THREADS 64

struct Mote { float3 place; float3 speed; float life; };

RWStructuredBuffer<Mote> Motes;
StructuredBuffer<uint> Keys;
RWStructuredBuffer<uint> Sums;
RWStructuredBuffer<uint> Bins;

[numthreads(THREADS, 1, 1)]
void Move(uint i : SV_DispatchThreadID)
{
    Mote mote = Motes[i];
    float3 pull = -mote.place * rsqrt(dot(mote.place, mote.place) + 0.01);
    mote.speed = 0.99 * mote.speed + 0.01 * pull;
    mote.place += 0.01 * mote.speed;
    mote.life = frac(mote.life + 0.01);
    Motes[i] = mote;
}

groupshared uint partial[THREADS];

[numthreads(THREADS, 1, 1)]
void Scan(uint i : SV_DispatchThreadID, uint lane : SV_GroupIndex)
{
    uint sum = Keys[i];
    for (uint reach = 1; reach < THREADS; reach *= 2)
    {
        partial[lane] = sum;
        GroupMemoryBarrierWithGroupSync();
        if (lane >= reach) sum += partial[lane - reach];
        GroupMemoryBarrierWithGroupSync();
    }
    Sums[i] = sum;
}

groupshared uint counts[THREADS];

[numthreads(THREADS, 1, 1)]
void Count(uint i : SV_DispatchThreadID, uint lane : SV_GroupIndex)
{
    counts[lane] = 0;
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(counts[Keys[i] % THREADS], 1);
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(Bins[lane], counts[lane]);
}
