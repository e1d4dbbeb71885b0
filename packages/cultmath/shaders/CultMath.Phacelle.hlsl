// Phasor noise: stripes along a direction, blended over jittered cells. Each cell sends out a
// plane wave as a complex number, and the angle of their sum is a phase that keeps its contrast
// where the waves cancel. Any profile turns that phase into stripes.

// How many cells a wave reaches from its source. A search of four cells a side covers it.
static const float CULTMATH_PHACELLE_REACH = 1.5;

// A source's weight at a squared distance: 1 at the source, fading smoothly to 0 at its reach.
float cultmath_phacelle_window(float distance_squared)
{
    float fade = saturate(1.0 - distance_squared / (CULTMATH_PHACELLE_REACH * CULTMATH_PHACELLE_REACH));
    return fade * fade * fade;
}

// The weighted mean of the waves at p, as (real, imaginary), of length at most 1. `wave` points
// across the stripes, and its length is their number in one cell.
float2 cultmath_phacelle(float2 p, float2 wave, float jitter)
{
    int2 first = int2(floor(p - 0.5)) - 1;
    float3 sum = 0.0;
    for (int i = 0; i < 16; i++)
    {
        int2 cell = first + int2(i % 4, i / 4);
        float2 offset = p - float2(cell) - 0.5 - saturate(jitter) * (cultmath_random_point(cell) - 0.5);
        float angle = CULTMATH_TAU * frac(dot(offset, wave));
        sum += cultmath_phacelle_window(dot(offset, offset)) * float3(cos(angle), sin(angle), 1.0);
    }
    return sum.xy / max(sum.z, CULTMATH_EPSILON);
}

float2 cultmath_phacelle(float3 p, float3 wave, float jitter)
{
    int3 first = int3(floor(p - 0.5)) - 1;
    float3 sum = 0.0;
    for (int i = 0; i < 64; i++)
    {
        int3 cell = first + int3(i % 4, i / 4 % 4, i / 16);
        float3 offset = p - float3(cell) - 0.5 - saturate(jitter) * (cultmath_random_point(cell) - 0.5);
        float angle = CULTMATH_TAU * frac(dot(offset, wave));
        sum += cultmath_phacelle_window(dot(offset, offset)) * float3(cos(angle), sin(angle), 1.0);
    }
    return sum.xy / max(sum.z, CULTMATH_EPSILON);
}

// A phasor's angle in turns, from 0 to 1, which is also the sawtooth profile. It is 0 for no wave.
float cultmath_phacelle_phase(float2 phasor)
{
    if (length(phasor) < CULTMATH_EPSILON)
    {
        return 0.0;
    }
    return frac(atan2(phasor.y, phasor.x) / CULTMATH_TAU);
}

// Profiles in [0, 1] of a phase in turns. Each peaks at the whole turns.
float cultmath_phacelle_sine(float phase) { return 0.5 + 0.5 * cos(CULTMATH_TAU * frac(phase)); }
float cultmath_phacelle_triangle(float phase) { return abs(2.0 * frac(phase) - 1.0); }

// Bands that cover the share `duty` of each turn, with edges `softness` turns wide.
float cultmath_phacelle_square(float phase, float duty, float softness)
{
    float edge = 1.0 - duty;
    return cultmath_smootherstep(edge - abs(softness), edge + abs(softness), cultmath_phacelle_triangle(phase));
}

// Sine stripes in [0, 1] that run along `direction`, `frequency` to a cell, moved by `shift` turns.
float cultmath_phacelle_stripes(float2 p, float2 direction, float frequency, float shift)
{
    float2 across = cultmath_normalize(float2(-direction.y, direction.x));
    float2 phasor = cultmath_phacelle(p, frequency * across, 1.0);
    return cultmath_phacelle_sine(cultmath_phacelle_phase(phasor) + shift);
}

// Ripples of height -1 to 1 in z, and in xy their slope as if the stripes were straight, for
// shading sand or gullies.
float3 cultmath_phacelle_ripples(float2 p, float2 wave)
{
    float2 phasor = cultmath_normalize(cultmath_phacelle(p, wave, 1.0));
    return float3(-CULTMATH_TAU * phasor.y * wave, phasor.x);
}
