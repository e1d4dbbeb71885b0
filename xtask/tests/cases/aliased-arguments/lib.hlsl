// inout copies in and out, from left to right, also for one variable passed twice or a global.
static float g_level = 1.0;
void bump_both(inout float a, inout float b) { a += 1.0; b += 10.0; }
void bump_and_read(inout float a, out float seen) { a += 1.0; seen = g_level; }
void swap(inout float2 a, inout float2 b) { float2 t = a; a = b; b = t; }
void halve(out float x) { x = 3.5; }
float twice_passed() { float x = 0.0; bump_both(x, x); return x; }
float same_element(int i, int j) { float a[2] = { 0, 0 }; bump_both(a[i], a[j]); return a[0]; }
float2 through_global() { float seen; bump_and_read(g_level, seen); return float2(g_level, seen); }
float4 swapped(float4 v) { swap(v.xy, v.wz); return v; }
int converted() { int i; halve(i); return i; }
float read_before(float x) { float y = 0; float before = x; bump_both(x, y); return before * 100 + x; }
