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

// The place of a matrix's `+=` is found once.
int found_once(int n) { int2x2 m[2] = { 1, 2, 3, 4, 5, 6, 7, 8 }; m[n++] += 10; return 100 * n + m[0][0][0] + m[1][0][0]; }

// The constructor is evaluated whole, and before its indices.
int built_first(int n) { return int2x2(n, 20, 30, 40)[n - 1][n-- - 1]; }

// The element is found before either component is written.
int3 own_index(int n) { int3 rows[2] = { 0, 0, n, 0, 0, 0 }; rows[rows[0].z].zx = int2(1, 7); return rows[0] + 10 * rows[1]; }
