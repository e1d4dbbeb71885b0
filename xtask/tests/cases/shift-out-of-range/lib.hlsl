// In code a count is masked. In a global's initialiser it is capped, and a negative one turns the shift around.
static const uint CAPPED = 1u << 33u;
static const int TURNED = 1000 >> -1;
struct Mixed { float a; uint b; };
uint masked(uint x) { return x + uint(1u << 33u) + uint(1u << 0x80000000u); }
float wide(float x) { return x + (float)(1 << 70); }
uint chosen(uint x) { return x + uint(1024u >> (true ? 33u : 2u)); }
enum Level { Low = 1, High = 3 };
uint named(uint x) { return x + (1u << (High - 1)); }
float2 globals(uint x) { return float2(CAPPED >> x, TURNED); }
float2 top_bit() { Mixed s = (Mixed)(1 << 31); return float2(s.a, s.b >> 24); }
