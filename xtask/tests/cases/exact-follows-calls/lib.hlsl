// Only the named function, and what it calls, pays for NaN arguments and overflows.
namespace grid
{
    float spread(float x) { return min(x * 1e30 - x * 2e30, 4); }
    float index(float x) { return spread(x) + 1; }
    float2 capped(float2 v) { return min(v, 2); }
}
float plain(float x) { return max(x, 0); }
