// Angles and their inverses, on scalars, vectors and matrices.
float sin_of(float x) { return sin(x); }
float3 sin_of(float3 x) { return sin(x); }
float2x2 sin_of(float2x2 x) { return sin(x); }
float cos_of(float x) { return cos(x); }
float3 cos_of(float3 x) { return cos(x); }
float2x2 cos_of(float2x2 x) { return cos(x); }
float tan_of(float x) { return tan(x); }
float3 tan_of(float3 x) { return tan(x); }
float2x2 tan_of(float2x2 x) { return tan(x); }
float asin_of(float x) { return asin(x); }
float3 asin_of(float3 x) { return asin(x); }
float2x2 asin_of(float2x2 x) { return asin(x); }
float acos_of(float x) { return acos(x); }
float3 acos_of(float3 x) { return acos(x); }
float2x2 acos_of(float2x2 x) { return acos(x); }
float atan_of(float x) { return atan(x); }
float3 atan_of(float3 x) { return atan(x); }
float2x2 atan_of(float2x2 x) { return atan(x); }
float sinh_of(float x) { return sinh(x); }
float3 sinh_of(float3 x) { return sinh(x); }
float2x2 sinh_of(float2x2 x) { return sinh(x); }
float cosh_of(float x) { return cosh(x); }
float3 cosh_of(float3 x) { return cosh(x); }
float2x2 cosh_of(float2x2 x) { return cosh(x); }
float tanh_of(float x) { return tanh(x); }
float3 tanh_of(float3 x) { return tanh(x); }
float2x2 tanh_of(float2x2 x) { return tanh(x); }
float degrees_of(float x) { return degrees(x); }
float3 degrees_of(float3 x) { return degrees(x); }
float2x2 degrees_of(float2x2 x) { return degrees(x); }
float radians_of(float x) { return radians(x); }
float3 radians_of(float3 x) { return radians(x); }
float2x2 radians_of(float2x2 x) { return radians(x); }
float atan2_of(float a, float b) { return atan2(a, b); }
float3 atan2_of(float3 a, float3 b) { return atan2(a, b); }
float2x2 atan2_of(float2x2 a, float2x2 b) { return atan2(a, b); }
float2 sincos_of(float x) { float s, c; sincos(x, s, c); return float2(s, c); }
float4 sincos_of(float2 x) { float4 r; sincos(x, r.xz, r.yw); return r; }
