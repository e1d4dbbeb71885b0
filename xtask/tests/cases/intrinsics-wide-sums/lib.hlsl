// AddUint64 carries from the low half to the high one, and dot2add adds to a dot product.
uint2 sum(uint2 a, uint2 b) { return AddUint64(a, b); }
uint4 sum(uint4 a, uint4 b) { return AddUint64(a, b); }
float dotted(half2 a, half2 b, float c) { return dot2add(a, b, c); }
float4 split(float2 x) { float4 r; r.xy = modf(x, r.wz); return r; }
float4 scaled(float2 x) { float4 r; r.xy = frexp(x, r.wz); return r; }
