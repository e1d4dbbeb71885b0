// An output returns to the place that it was taken from, and is converted on the way.
void put(out float x) { x = 9.5; }
void advance(inout int i, inout float2 v) { i += 1; v += 5; }
void both(inout float a, inout float2 b) { a = 1; b = float2(2, 3); }
void swapped(inout float2 b, inout float a) { a = 1; b = float2(2, 3); }
float4 moved_index(float4 v) { float4 q[2] = { v, v }; int i = 0; advance(i, q[i].zy); return q[0] - q[1]; }
float2 part_first(float2 v) { both(v.x, v); return v; }
float2 part_last(float2 v) { swapped(v.yx, v.x); return v; }
int narrowed(int x) { put(x); return x; }
float4 exponents(float2 x) { int2 e; float2 f = frexp(abs(x) + 1, e); return float4(f, e); }
float2 halves(float x) { half whole; float part = modf(x, whole); return float2(whole, part); }
float4 split(float4 v) { modf(v.xy, v.wz); return v; }
float4 spread(float4 v) { return dst(v, 2) + dst(3, v); }

// The first output is converted, so both are copied, and the second is copied back last.
void half_and_whole(inout half first, out float second) { first = 5; second = 1; }
float same_bits(float x) { half_and_whole(x, x); return x; }
void scaled_in(float ignored, inout float v) { v *= 2; }
float converted_early(half h) { scaled_in((h += 10, 0), h); return h; }
void unsigned_and_signed(inout uint first, out int second) { first = 5; second = 1; }
int same_word(int n) { unsigned_and_signed(n, n); return n; }
