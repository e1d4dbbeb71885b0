RWStructuredBuffer<uint> Wrong;
bool isOwnLane(uint rank) { return rank == WaveGetLaneIndex() && rank < WaveGetLaneCount(); }
[numthreads(16, 1, 1)]
void Check(uint i : SV_GroupIndex)
{
    uint rank = WavePrefixCountBits(true), first = WaveReadLaneFirst(i);
    InterlockedAdd(Wrong[0], !isOwnLane(rank));
    InterlockedAdd(Wrong[1], WaveReadLaneAt(i, 0) != first || !WaveActiveAllEqual(first));
    InterlockedAdd(Wrong[2], QuadReadAcrossX(rank) != (rank ^ 1) || QuadReadLaneAt(rank, i % 4) / 4 != rank / 4);
    if (i % 2 == 0) InterlockedAdd(Wrong[3], !WaveActiveAllTrue(i % 2 == 0) || WaveActiveBallot(i % 2).x != 0);
    InterlockedAdd(Wrong[4], 1);
}
