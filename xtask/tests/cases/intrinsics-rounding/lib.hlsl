// Rounding and remainders, with ties and negative operands.
float floor_of(float x) { return floor(x); }
float3 floor_of(float3 x) { return floor(x); }
float2x2 floor_of(float2x2 x) { return floor(x); }
float ceil_of(float x) { return ceil(x); }
float3 ceil_of(float3 x) { return ceil(x); }
float2x2 ceil_of(float2x2 x) { return ceil(x); }
float trunc_of(float x) { return trunc(x); }
float3 trunc_of(float3 x) { return trunc(x); }
float2x2 trunc_of(float2x2 x) { return trunc(x); }
float round_of(float x) { return round(x); }
float3 round_of(float3 x) { return round(x); }
float2x2 round_of(float2x2 x) { return round(x); }
float frac_of(float x) { return frac(x); }
float3 frac_of(float3 x) { return frac(x); }
float2x2 frac_of(float2x2 x) { return frac(x); }
float fmod_of(float a, float b) { return fmod(a, b); }
float3 fmod_of(float3 a, float3 b) { return fmod(a, b); }
float2x2 fmod_of(float2x2 a, float2x2 b) { return fmod(a, b); }
float2 modf_of(float x) { float whole; float part = modf(x, whole); return float2(part, whole); }
float4 modf_of(float2 x) { float2 whole; float2 part = modf(x, whole); return float4(part, whole); }
float2 modf_to_int(float x) { int whole; float part = modf(x, whole); return float2(part, whole); }
