// A histogram, a prefix sum and a radix sort of unsigned keys, in blocks of GROUP elements.

#define GROUP 256
static const uint DIGITS = 256;

RWStructuredBuffer<uint> Keys;
RWStructuredBuffer<uint> Sorted;
RWStructuredBuffer<uint> Sums;      // One for each digit of each block, a digit's together.
RWStructuredBuffer<uint> Totals;    // One for each thread of the scan.
RWByteAddressBuffer Histogram;
RWStructuredBuffer<uint> Shift;     // The lowest bit of the digit that is sorted next.

groupshared uint bins[DIGITS];
groupshared uint partial[GROUP];

uint lengthOf(RWStructuredBuffer<uint> buffer)
{
    uint count, stride;
    buffer.GetDimensions(count, stride);
    return count;
}

uint blockCount() { return lengthOf(Sums) / DIGITS; }

// The elements of a buffer that one of `shares` threads takes, as a start and an end.
uint2 shareOf(RWStructuredBuffer<uint> buffer, uint thread, uint shares)
{
    uint each = (lengthOf(buffer) + shares - 1) / shares;
    return min(uint2(thread, thread + 1) * each, lengthOf(buffer));
}

// Counts the keys by their top byte.
[numthreads(GROUP, 1, 1)]
void CountTopBytes(uint id : SV_DispatchThreadID, uint lane : SV_GroupIndex)
{
    bins[lane] = 0;
    GroupMemoryBarrierWithGroupSync();
    uint2 share = shareOf(Keys, id, lengthOf(Totals));
    for (uint i = share.x; i < share.y; i++) InterlockedAdd(bins[Keys[i] >> 24], 1);
    GroupMemoryBarrierWithGroupSync();
    Histogram.InterlockedAdd(4 * lane, bins[lane]);
}

// The sum of the values of the lanes before this one.
uint scanGroup(uint lane, uint value)
{
    partial[lane] = value;
    for (uint reach = 1; reach < GROUP; reach *= 2)
    {
        GroupMemoryBarrierWithGroupSync();
        uint earlier = lane >= reach ? partial[lane - reach] : 0;
        GroupMemoryBarrierWithGroupSync();
        partial[lane] += earlier;
    }
    return partial[lane] - value;
}

uint sumOf(RWStructuredBuffer<uint> buffer, uint2 share)
{
    uint sum = 0;
    for (uint i = share.x; i < share.y; i++) sum += buffer[i];
    return sum;
}

void accumulate(RWStructuredBuffer<uint> buffer, uint2 share, uint sum)
{
    for (uint i = share.x; i < share.y; i++)
    {
        uint own = buffer[i];
        buffer[i] = sum;
        sum += own;
    }
}

// These three replace each of Sums with the sum of those before it.
[numthreads(GROUP, 1, 1)]
void SumShares(uint id : SV_DispatchThreadID)
{
    Totals[id] = sumOf(Sums, shareOf(Sums, id, lengthOf(Totals)));
}

[numthreads(GROUP, 1, 1)]
void ScanTotals(uint lane : SV_GroupIndex)
{
    uint2 share = shareOf(Totals, lane, GROUP);
    accumulate(Totals, share, scanGroup(lane, sumOf(Totals, share)));
}

[numthreads(GROUP, 1, 1)]
void ScanShares(uint id : SV_DispatchThreadID)
{
    accumulate(Sums, shareOf(Sums, id, lengthOf(Totals)), Totals[id]);
}

uint slotOf(uint key, uint block) { return (key >> Shift[0]) % DIGITS * blockCount() + block; }

// Each thread counts the digits of one block.
[numthreads(GROUP, 1, 1)]
void CountDigits(uint block : SV_DispatchThreadID)
{
    for (uint digit = 0; digit < DIGITS; digit++) Sums[digit * blockCount() + block] = 0;
    uint2 share = shareOf(Keys, block, blockCount());
    for (uint i = share.x; i < share.y; i++) Sums[slotOf(Keys[i], block)]++;
}

[numthreads(GROUP, 1, 1)]
void Scatter(uint block : SV_DispatchThreadID)
{
    uint2 share = shareOf(Keys, block, blockCount());
    for (uint i = share.x; i < share.y; i++) Sorted[Sums[slotOf(Keys[i], block)]++] = Keys[i];
}

[numthreads(GROUP, 1, 1)]
void CopyBack(uint id : SV_DispatchThreadID)
{
    uint2 share = shareOf(Keys, id, lengthOf(Totals));
    for (uint i = share.x; i < share.y; i++) Keys[i] = Sorted[i];
    if (id == 0) Shift[0] += 8;
}
