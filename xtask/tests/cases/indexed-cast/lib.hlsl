// An index applies to the converted value, not to what was converted.
float lane(int3 v, int i) { return ((float3)v)[i] / 2; }
float cut(float3 v, int i) { return ((float3)(int3)v)[i]; }
float cell(float2x2 m, int i) { return ((float4)m)[i]; }
float2 row(float3x3 m, int i) { return ((float2x2)m)[i & 1]; }
int2 whole_row(float2x2 m) { return ((int2x2)m)[1]; }
