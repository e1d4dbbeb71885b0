// Each of these would be wrong for another value, if anything relied on the default.
#ifndef POWER
#define POWER 2.0
#endif
#ifndef LOW
#define LOW 0.0
#endif
#if !defined(SHIFT)
#define SHIFT 1
#endif
#ifndef TINT
#define TINT float3(1, 2, 3)
#endif
#ifndef ON
#define ON true
#endif
#define TWICE (2 * SHIFT)
#define SCALED(x) ((x) * TWICE)
static const float THIRD = SHIFT / 3.0;
static const float TABLE[2] = { THIRD, 5 };
static float start = POWER + 1;

float raised(float x) { return pow(x, POWER); }
float eased(float x) { return smoothstep(LOW, 1.0, x); }
uint shifted(uint x) { return (x << SHIFT) + SCALED(10); }
float tinted(int i) { const float green = TINT.g; return ON ? green + TABLE[i] : start; }
float padded(float x, int count = TWICE + 1)
{
    [unroll(TWICE)] for (int i = 0; i < TWICE; i++) x += count;
    if (SHIFT > 1) x = -x;
    return x;
}
