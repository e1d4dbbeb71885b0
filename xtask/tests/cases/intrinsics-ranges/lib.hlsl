// Signs, bounds and blends of floats, on scalars, vectors and matrices.
float abs_of(float x) { return abs(x); }
float3 abs_of(float3 x) { return abs(x); }
float2x2 abs_of(float2x2 x) { return abs(x); }
float sign_of(float x) { return sign(x); }
float3 sign_of(float3 x) { return sign(x); }
float2x2 sign_of(float2x2 x) { return sign(x); }
float saturate_of(float x) { return saturate(x); }
float3 saturate_of(float3 x) { return saturate(x); }
float2x2 saturate_of(float2x2 x) { return saturate(x); }
float min_of(float a, float b) { return min(a, b); }
float3 min_of(float3 a, float3 b) { return min(a, b); }
float2x2 min_of(float2x2 a, float2x2 b) { return min(a, b); }
float max_of(float a, float b) { return max(a, b); }
float3 max_of(float3 a, float3 b) { return max(a, b); }
float2x2 max_of(float2x2 a, float2x2 b) { return max(a, b); }
float clamp_of(float a, float b, float c) { return clamp(a, b, c); }
float3 clamp_of(float3 a, float3 b, float3 c) { return clamp(a, b, c); }
float2x2 clamp_of(float2x2 a, float2x2 b, float2x2 c) { return clamp(a, b, c); }
float lerp_of(float a, float b, float c) { return lerp(a, b, c); }
float3 lerp_of(float3 a, float3 b, float3 c) { return lerp(a, b, c); }
float2x2 lerp_of(float2x2 a, float2x2 b, float2x2 c) { return lerp(a, b, c); }
float mad_of(float a, float b, float c) { return mad(a, b, c); }
float3 mad_of(float3 a, float3 b, float3 c) { return mad(a, b, c); }
float2x2 mad_of(float2x2 a, float2x2 b, float2x2 c) { return mad(a, b, c); }
float step_of(float a, float b) { return step(a, b); }
float3 step_of(float3 a, float3 b) { return step(a, b); }
float2x2 step_of(float2x2 a, float2x2 b) { return step(a, b); }
float smoothstep_of(float a, float b, float c) { return smoothstep(a, b, c); }
float3 smoothstep_of(float3 a, float3 b, float3 c) { return smoothstep(a, b, c); }
float2x2 smoothstep_of(float2x2 a, float2x2 b, float2x2 c) { return smoothstep(a, b, c); }
