// Code that works row by row, where matrices are kept by columns.
float2x3 stacked(float3 a, float3 b) { float2x3 m; m[0] = a; m[1] = b * 2; return m; }
float3 to_tangent(float3 t, float3 b, float3 n, float3 v) { float3x3 basis = float3x3(t, b, n); return mul(basis, v); }
float2x3 nudged(float2x3 m, float3 v) { m[1].xy += v.yz; m[0] = -m[0]; return m; }
float3x3 corner(float4x4 m) { return (float3x3)m; }
void fill(out float2x3 m, float3 a, float3 b) { m[0] = a; m[1] = b; }
void shear(inout float2x2 m) { m[0] = m[1]; m[1] = m[0] * 2; m[1].x += 1; }

float3 of_stacked() { return mul(float2(1, 10), stacked(float3(1, 2, 3), float3(4, 5, 6))); }
float3 of_nudged() { return mul(float2(1, 10), nudged(float2x3(1, 2, 3, 4, 5, 6), float3(7, 8, 9))); }
float3 of_corner() { return corner(float4x4(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16))[1]; }
float3 of_fill() { float2x3 m; fill(m, float3(1, 2, 3), float3(4, 5, 6)); return m[1]; }
float4 of_shear() { float2x2 m = float2x2(1, 2, 3, 4); shear(m); return float4(m[0], m[1]); }
float2 chained(float2 a, float2 b)
{
    float2x2 p = float2x2(a, b), q = float2x2(b, a);
    p = mul(p, q);
    p[0] += q[1];
    p *= 2;
    return p[0];
}
