// The order is the DXIL's, also where the side effect is on a static or on a method's object.
static uint state = 0;
float roll() { return ++state & 255; }
float again() { return roll(); }
float3 three(float a, float b, float c) { return float3(a, b, c); }
struct Counter { uint n; float next() { return ++n & 255; } };
float with(Counter c, float x) { return (c.n & 255) * 10 + x; }
float add(inout float a, float b) { a += b; return a; }
float3 rolled(uint seed) { state = seed; return three(roll(), again(), roll()); }
float3 built(uint seed) { state = seed; return float3(roll(), roll(), roll()); }
float3 counted(uint seed) { Counter c = { seed }; return three(c.next(), c.n & 255, c.next()); }
float read_late(uint seed) { Counter c = { seed }; return with(c, c.next()); }
float in_place(float x) { return add(x, x++); }
float copied_first(float2 v) { return add(v.x, v.x++); }
float indices(float x) { float a[2][2] = { x, 2, 3, 4 }; int i = 0; return a[i++][i++]; }
float2 target_first(uint n) { Counter q[2] = { 0, 0 }, c = { n & 255 }; int i = 0; q[i] = (i = 1, c); return float2(q[0].n, q[1].n); }
Counter drawn(inout uint n) { Counter c = { ++n }; return c; }
float structs_first(uint n) { return with(drawn(n), n++ & 255); }
float only_choice(float1 v, float1x2 m) { uint i = 0; v[i++ % 1] = 5; float a[2] = { m[i++ % 1] }; return v[i++ % 1] + a[1] + i * 10; }
