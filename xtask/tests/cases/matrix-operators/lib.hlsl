// Operators and intrinsics act on each element of a matrix of any type.
float4 flat(float2x2 m) { return float4(m[0], m[1]); }
float4 chosen(float2x2 a, float2x2 b) { return flat(select(and(a < b, !(a == 1)), a, b)); }
float4 bits(uint4 v) { uint2x2 a = uint2x2(v); a |= 8; a ^= 1; a <<= 1; return flat(~a & 31); }
float4 counted(uint4 v) { return flat(countbits(uint2x2(v)) + sign(uint2x2(v))); }
float4 flags(bool4 v) { bool2x2 a = bool2x2(v), b = transpose(a); return flat(or(a, b) + (a < b) * 2 + (a & b) * 4); }
float4 scaled(int4 v) { int2x2 a = int2x2(v & 15); a *= 1.5; return flat(a); }
float4 outer(int2 a, int2 b) { return flat(mul(int2x1(a & 15), int1x2(b & 15))); }
bool2 ordered(bool2 a, bool b) { return bool2(a.x < b, a.y >= b); }
float single(float2x2 m) { return determinant((float1x1)m) + ((float1x1)m._22)._11; }
