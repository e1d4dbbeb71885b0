// Powers, roots and logarithms, on scalars, vectors and matrices.
float exp_of(float x) { return exp(x); }
float3 exp_of(float3 x) { return exp(x); }
float2x2 exp_of(float2x2 x) { return exp(x); }
float exp2_of(float x) { return exp2(x); }
float3 exp2_of(float3 x) { return exp2(x); }
float2x2 exp2_of(float2x2 x) { return exp2(x); }
float log_of(float x) { return log(x); }
float3 log_of(float3 x) { return log(x); }
float2x2 log_of(float2x2 x) { return log(x); }
float log2_of(float x) { return log2(x); }
float3 log2_of(float3 x) { return log2(x); }
float2x2 log2_of(float2x2 x) { return log2(x); }
float log10_of(float x) { return log10(x); }
float3 log10_of(float3 x) { return log10(x); }
float2x2 log10_of(float2x2 x) { return log10(x); }
float sqrt_of(float x) { return sqrt(x); }
float3 sqrt_of(float3 x) { return sqrt(x); }
float2x2 sqrt_of(float2x2 x) { return sqrt(x); }
float rsqrt_of(float x) { return rsqrt(x); }
float3 rsqrt_of(float3 x) { return rsqrt(x); }
float2x2 rsqrt_of(float2x2 x) { return rsqrt(x); }
float rcp_of(float x) { return rcp(x); }
float3 rcp_of(float3 x) { return rcp(x); }
float2x2 rcp_of(float2x2 x) { return rcp(x); }
float pow_of(float a, float b) { return pow(a, b); }
float3 pow_of(float3 a, float3 b) { return pow(a, b); }
float2x2 pow_of(float2x2 a, float2x2 b) { return pow(a, b); }
float ldexp_of(float a, float b) { return ldexp(a, b); }
float3 ldexp_of(float3 a, float3 b) { return ldexp(a, b); }
float2x2 ldexp_of(float2x2 a, float2x2 b) { return ldexp(a, b); }
float2 frexp_of(float x) { float e; float m = frexp(x, e); return float2(m, e); }
float4 frexp_of(float2 x) { float2 e; float2 m = frexp(x, e); return float4(m, e); }
