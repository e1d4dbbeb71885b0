RWStructuredBuffer<float4> Pairs;
groupshared float4 meeting;
void twice(inout float2 v) { v *= 2; }
[numthreads(2, 1, 1)]
void Share(uint i : SV_GroupIndex)
{
    if (i == 0) meeting.xy = float2(1, 2); else meeting.wz = float2(4, 3);
    if (i == 0) twice(meeting.xy);
    GroupMemoryBarrierWithGroupSync();
    if (i == 0) Pairs[0].xy = meeting.zw; else Pairs[0].zw += meeting.xy;
}
