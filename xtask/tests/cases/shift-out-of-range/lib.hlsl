// In code a count is masked. In a global's initialiser it is capped, and a negative one turns the shift around.
static const uint CAPPED = 1u << 33u;
static const int TURNED = 1000 >> -1;
struct Mixed { float a; uint b; };
uint masked(uint x) { return x + uint(1u << 33u) + uint(1u << 0x80000000u); }
float wide(float x) { return x + (float)(1 << 70); }
uint chosen(uint x) { return x + uint(1024u >> (true ? 33u : 2u)); }
enum Level { Low = 1, High = 3 };
uint named(uint x) { return x + (1u << (High - 1)); }
float2 globals(uint x) { return float2(CAPPED >> x, TURNED); }
float2 top_bit() { Mixed s = (Mixed)(1 << 31); return float2(s.a, s.b >> 24); }

// A local constant is evaluated like a global one, also where it reads another constant or a float.
static const uint FAR = 33u;
static const uint BY_NAME = 1u << FAR;
static const int BY_FLOAT = 1000 >> (int)-2.0;
float4 constants(uint x)
{
    const uint one = 1u;
    const uint capped = 1u << 33u;
    const uint through_local = one << 33u;
    static uint kept = 1u << 34u;
    return float4(capped >> x, through_local >> x, kept >> x, (BY_NAME >> x) + BY_FLOAT);
}

// A variable's initialiser is code.
float4 variables(uint x)
{
    const uint one = 1u;
    uint plain = 1u << 33u;
    uint through_local = one << FAR;
    uint by_float = 1u << (uint)34.0;
    const uint mixed = x + (1u << 33u);
    return float4(plain, through_local, by_float, mixed);
}

float4 lists(uint x)
{
    const uint2 pair = uint2(1u << 33u, 0);
    uint2 loose = uint2(1u << 33u, 0);
    const uint table[2] = { 1u << 33u, 0 };
    uint row[2] = { 1u << 33u, 0 };
    return float4(pair.x, loose.x, table[x], row[x]);
}

// dxc's evaluator knows `max`, and would shift the other way. The count's low five bits are 24.
float counted_by_max(float x) { return x + (-2 >> max((int)-1000, (int)-1000)); }
