// Operators in every mixture that needs brackets, a splat or a conversion somewhere.
int both(bool p, bool q) { return 2 * p + q; }

uint4 bits(uint a, uint b, int c) { return uint4(a ^ b >> c, a << 1 << c, a & b | a + 1 << 2, -a >> 28); }
int3 vectors(int3 v, int n) { return (v >> n) + (v & 3) + (1 << v) + max(v, 2); }
int3 tests(int a, int b, int c, int d) { return int3(both(a < b, c > d), a < b >> 1, (a < b) ^ (c < d)); }
float4 one_dimension(float x, float n) { return float4(normalize(x), reflect(x, n), faceforward(n, x, n), dot(x, n)); }
int3 not_numbers(float x, float2 v) { return int3(x != x, x == x, any(v != v)); }

float4 matrices(float2x2 m, float s) {
    float2x2 r = -(m + s) / s;
    return (float4)(r * m);
}
