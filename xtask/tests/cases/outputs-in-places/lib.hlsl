// An output may be any part of any variable, and a store may name any components.
struct Body { float3 at; float mass; float2 ends[2]; };
static float total = 1;

void grow(inout float x) { x *= 2; }
void flip(inout float2 v) { v = v.yx; }
float split(float x, out float half_of) { half_of = x / 2; return x + 1; }
void count(inout int n) { n++; }
void relay(inout Body b, inout int n) { grow(b.mass); flip(b.ends[n]); count(n); }

float4 parts(int i) {
    Body b = { float3(1, 2, 3), 4, float2(5, 6), float2(7, 8) };
    float2x2 m = { 1, 2, 3, 4 };
    grow(b.at.y);
    flip(m[1]);
    relay(b, i);
    grow(total);
    float sum = 10 * split(8, b.at.z) + total;
    return float4(b.at.y + b.at.z + b.mass, b.ends[1].x + m[1].x, sum, i);
}

float4 stores(float4 v, float2 a) {
    v.xy = a;
    v.zx += a * 2;
    v.yzw *= 2;
    v.wy = v.yw;
    return v;
}

float3 cleared(float3 v) { v.xz = 0; v.zyx = v + 1; return v; }
