min16float arc(min16float turns) { return turns * 6.2831853; }

static const min16float TINY = 1e-8;
static const min16float WEIGHTS[2] = { 0.1, 70000 };
struct Band { min16float low; int count; static const min16float GAP = 0.3; };
min16float at_least(min16float x) { return max(x, 1e-8) * 1e8 + TINY * 1e8; }
min16float3 scaled(min16float3 x, min16float by = 0.1) { return x * min16float3(0.1, 0.2, 4097) * by; }
float listed(int i) { Band band = { 0.7, 16777217 }; return WEIGHTS[i] + band.low + Band::GAP + (band.count & 1); }
min16float chosen(min16float x) { x *= 0.1; return x > 0 ? (min16float)1 / 3 + x : 0.2; }
min16int wide(min16int x) { return x + 70000; }
// The literal still takes the other operand's type, so the overload is the same.
float kind(min16float x) { return 1; }
float kind(float x) { return 2; }
float overload(min16float x) { return kind(x * 0.1); }
