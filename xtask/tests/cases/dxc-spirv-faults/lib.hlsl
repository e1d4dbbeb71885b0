// Code for which dxc's SPIR-V differs from its DXIL. The values are DXIL's.
enum Mode { LOW, HIGH = 4 };
static const float HIGHEST = HIGH;
float raised(float x, Mode m) { return x + HIGH + m + asfloat(0x3f800000u + m - m); }
uint nearest_bits(bool c) { float chosen = c ? 0.1 : -0.2; return asuint(chosen) & 0xff; }
uint magnitude(uint a) { return abs(a) >> 28; }
float turn(inout int calls) { calls++; return 0.5; }
float3 once(int calls) { float s, c; sincos(turn(calls), s, c); return float3(s, c, calls); }
float2 in_place(float x) { float c; sincos(x, x, c); return float2(x, c); }
void set(out float x) { x = 9; }
float4 doubled(float4 v) { for (int i = 0; i < 3; i++) v.rgb[i] *= 2; return v; }
float4 picked(float4 v, int i) { v.wzy[i & 1] = 5; set(v.xy[1]); return v; }
float3 squared(float x, float2 v) { return float3(pow(x, 2), pow(v - 1, 2.0)); }
