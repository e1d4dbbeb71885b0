struct Pair { uint low, high; };
struct Turn { int2x2 byColumns; row_major int2x2 byRows; };
RWStructuredBuffer<Pair> Kept;
ByteAddressBuffer Raw;
RWStructuredBuffer<uint> Seen;
[numthreads(2, 1, 1)]
void Chain(uint i : SV_DispatchThreadID)
{
    Pair given = { 3, 4 };
    Pair copy = Kept[i] = given;
    Seen[3 * i] = copy.high;
    Seen[3 * i + 1] = (Kept[i].low += 4) + 10 * --Kept[i].high;
    Turn turn = Raw.Load<Turn>(0);
    Seen[3 * i + 2] = i == 0 ? turn.byColumns[0][1] : turn.byRows[0][1];
}
