// Tests and choices.
float2 any_all(float x) { return float2(any(x), all(x)); }
float2 any_all(float3 x) { return float2(any(x), all(x)); }
float2 any_all(int2 x) { return float2(any(x), all(x)); }
float2 any_all(uint4 x) { return float2(any(x), all(x)); }
float2 any_all(bool3 x) { return float2(any(x), all(x)); }
float2 any_all(float2x2 x) { return float2(any(x), all(x)); }
bool4 and_of(bool a, bool b, bool3 c, bool3 d) { return bool4(and(a, b), and(c, d)); }
bool4 or_of(bool a, bool b, bool3 c, bool3 d) { return bool4(or(a, b), or(c, d)); }
float3 select_of(bool3 c, float3 a, float3 b) { return select(c, a, b); }
int3 select_of(bool3 c, int3 a, int3 b) { return select(c, a, b); }
uint3 select_of(bool3 c, uint3 a, uint3 b) { return select(c, a, b); }
bool3 select_of(bool3 c, bool3 a, bool3 b) { return select(c, a, b); }
float2 select_whole(bool c, float2 a, float2 b) { return select(c, a, b); }
float2x2 select_whole(bool c, float2x2 a, float2x2 b) { return select(c, a, b); }
bool4 isnan_of(float a, float3 b) { return bool4(isnan(a), isnan(b)); }
bool4 isinf_of(float a, float3 b) { return bool4(isinf(a), isinf(b)); }
bool4 isfinite_of(float a, float3 b) { return bool4(isfinite(a), isfinite(b)); }
