// A number without a suffix keeps all its digits until it is converted.
struct Mixed { float a; int b; uint c; };
float as_float(bool c) { return c ? 4294967295 : 1; }
uint as_uint(bool c) { return (c ? 4294967295 : 1); }
uint halved(bool c) { return (c ? -4 : 4) / 2; }
uint last_bits(bool c) { return asuint((float)(c ? 0.1 : 0.2)) & 255; }
uint spread_bits(float x) { return asuint(x + (0.1).xx.y) & 255; }
float3 all_ones() { Mixed s = (Mixed)-1; return float3(s.a, s.b, s.c >> 24); }
float2 swizzled(float2 v) { return 0.1.xx + 2.xx * v + 0.5f.rr; }
int shifted(int x) { return x + (1000 >> -1) + (1 << (8 - 1)); }
float chosen_spread() { Mixed s = (Mixed)(true ? 4294967295 : 1); return s.a; }
