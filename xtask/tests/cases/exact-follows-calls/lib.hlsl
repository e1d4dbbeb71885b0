// Only the named function, and what it calls, pays for exactness.
namespace grid
{
    uint2 cell(float x, float y) { return uint2(x, y); }
    uint index(float2 p) { return dot(cell(p.x, p.y), uint2(1, 16)); }
    uint2 halves(float2 v) { return f32tof16(v); }
}
float plain(float x) { return max(x, 0); }
