// Every use of a matrix keeps HLSL's meaning when it is stored by columns.
static const float3 TOP = float3(1, 2, 3);
static const float2x3 WIDE = float2x3(TOP, float3(4, 5, 6));
static const float3 SECOND = WIDE[1];
template <typename T> struct Held { T value; };

float2x3 wide(float x) { return float2x3(1 + x, 2, 3, 4, 5, 6); }
float2x3 stacked(float3 a, float3 b) { return float2x3(a, b); }
float2x2 turn(float c, float s) { return float2x2(c, -s, s, c); }
float3 row(float2x3 m, int i) { return m[i]; }
float element(float2x3 m, int i, int j) { return m[i][j]; }
float3 named(float2x3 m) { return float3(m._m02_m10, m._22); }
float2 applied(float2x3 m, float3 v) { return mul(m, v); }
float3 reversed(float2 v, float2x3 m) { return mul(v, m); }
float2 squared(float2x3 m) { return mul(m, transpose(m))[1]; }
float2 twice(float2 v, float2x2 m) { v = mul(m, v); v = mul(v, m); return v; }
float2x3 sum(float2x3 a, float2x3 b) { return a + b; }
float3 shaped(float2x3 m) { return (abs(m - 5) * m)[0]; }
float2x2 corner(float3x3 m) { return (float2x2)m; }
float3 whole_numbers(float2x3 m) { int2x3 n = (int2x3)m; return ((float2x3)(n * 2))[1]; }
float3 held(Held<float2x3> h) { return h.value[1]; }

float2x3 written(float2x3 m, int i) { m[i] = m[1 - i].zyx; m[0].zx += float2(10, 20); m._22 = 0; return m; }
// The first store changes the element that the index is made of.
float3 self_indexed(float2x3 m) { m[(int)m[0][0] - 1] = float3(2, 8, 9); return m[0]; }
void bump(inout int i, inout float3 v, out float last) { i += 1; v *= 2; last = -1; }
float2x3 passed(float2x3 m) { int i = 0; bump(i, m[i], m[0][2]); return m; }
