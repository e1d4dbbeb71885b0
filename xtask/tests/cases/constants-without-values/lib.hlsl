// HLSL takes constant expressions that overflow or have no value, and computes the others in 32 bits.
static const int PRIME = 1136930381;
static const int NONE = 0;
static const float ZERO = 0;
static const float BELOW = -2;
static const float BIG = 16777216;
static const float ENDLESS = 1.#INF;
static const float LIMITS[2] = { -ENDLESS, 3.402823466e38 };
static const float MIXED = lerp(BELOW, 6.0, 0.25);

int2 wrapped(int x) { return int2((x + (PRIME << 1)) >> 24, (x + PRIME * 3) >> 24); }

float never_reached(float x, int n) {
    if (x > 100) return n / NONE + n % NONE + x * (1 / ZERO) + pow(BELOW, 3) + sqrt(BELOW) + log(ZERO) + smoothstep(ZERO, ZERO, x);
    return x;
}

float4 unbounded(float x, int i) { return float4(min(x, ENDLESS), max(x, LIMITS[i]), isinf(x + 1 / ZERO), LIMITS[1] / 1e38); }
float2 in_32_bits() { return float2(BIG + 1 + 1 - BIG, MIXED); }
int lowest(int x) { return (x | int(0x80000000)) >> 30; }
