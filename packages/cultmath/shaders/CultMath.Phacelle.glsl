// CultMath phacelle: phasor noise.

// Generated from shaders/CultMath.Phacelle.hlsl by `shaderport glsl`. Edit the HLSL, not this file.
// Include first: core.
#ifndef SHADERPORT_CULTMATH_PHACELLE_GLSL
#define SHADERPORT_CULTMATH_PHACELLE_GLSL

#ifndef SHADERPORT_hlsl_atan2_float_float
#define SHADERPORT_hlsl_atan2_float_float
// At the origin the angle is a quarter turn, and a y of -0 counts as positive.
float hlsl_atan2(float y, float x)
{
    float half_turn = y < 0.0 ? -3.1415927 : 3.1415927;
    if (x == 0.0 && !hlsl_isnan(y))
        return 0.5 * half_turn;
    float angle = atan(y / x);
    return x < 0.0 ? angle + half_turn : angle;
}
#endif

// Phasor noise: stripes along a direction, blended over jittered cells. Each cell sends out a
// plane wave as a complex number, and the angle of their sum is a phase that keeps its contrast
// where the waves cancel. Any profile turns that phase into stripes.

// How many cells a wave reaches from its source. A search of four cells a side covers it.
const float CULTMATH_PHACELLE_REACH = 1.5;

// A source's weight at a squared distance: 1 at the source, fading smoothly to 0 at its reach.
float cultmath_phacelle_window(float distance_squared)
{
    float fade = clamp(1.0 - distance_squared / (CULTMATH_PHACELLE_REACH * CULTMATH_PHACELLE_REACH), 0.0, 1.0);
    return fade * fade * fade;
}

// The weighted mean of the waves at p, as (real, imaginary), of length at most 1. `wave` points
// across the stripes, and its length is their number in one cell.
vec2 cultmath_phacelle(vec2 p, vec2 wave, float jitter)
{
    ivec2 first = hlsl_int(floor(p - 0.5)) - 1;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 16; i++)
    {
        ivec2 cell = first + ivec2(hlsl_rem(i, 4), i / 4);
        vec2 offset = p - vec2(cell) - 0.5 - clamp(jitter, 0.0, 1.0) * (cultmath_random_point(cell) - 0.5);
        float angle = CULTMATH_TAU * fract(dot(offset, wave));
        sum += cultmath_phacelle_window(dot(offset, offset)) * vec3(cos(angle), sin(angle), 1.0);
    }
    return sum.xy / max(sum.z, CULTMATH_EPSILON);
}

vec2 cultmath_phacelle(vec3 p, vec3 wave, float jitter)
{
    ivec3 first = hlsl_int(floor(p - 0.5)) - 1;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 64; i++)
    {
        ivec3 cell = first + ivec3(hlsl_rem(i, 4), hlsl_rem(i / 4, 4), i / 16);
        vec3 offset = p - vec3(cell) - 0.5 - clamp(jitter, 0.0, 1.0) * (cultmath_random_point(cell) - 0.5);
        float angle = CULTMATH_TAU * fract(dot(offset, wave));
        sum += cultmath_phacelle_window(dot(offset, offset)) * vec3(cos(angle), sin(angle), 1.0);
    }
    return sum.xy / max(sum.z, CULTMATH_EPSILON);
}

// A phasor's angle in turns, from 0 to 1, which is also the sawtooth profile. It is 0 for no wave.
float cultmath_phacelle_phase(vec2 phasor)
{
    if (length(phasor) < CULTMATH_EPSILON)
        return 0.0;
    return fract(hlsl_atan2(phasor.y, phasor.x) / CULTMATH_TAU);
}

// Profiles in [0, 1] of a phase in turns. Each peaks at the whole turns.
float cultmath_phacelle_sine(float phase)
{
    return 0.5 + 0.5 * cos(CULTMATH_TAU * fract(phase));
}

float cultmath_phacelle_triangle(float phase)
{
    return abs(2.0 * fract(phase) - 1.0);
}

// Bands that cover the share `duty` of each turn, with edges `softness` turns wide.
float cultmath_phacelle_square(float phase, float duty, float softness)
{
    float edge = 1.0 - duty;
    return cultmath_smootherstep(edge - abs(softness), edge + abs(softness), cultmath_phacelle_triangle(phase));
}

// Sine stripes in [0, 1] that run along `direction`, `frequency` to a cell, moved by `shift` turns.
float cultmath_phacelle_stripes(vec2 p, vec2 direction, float frequency, float shift)
{
    vec2 across = cultmath_normalize(vec2(-direction.y, direction.x));
    vec2 phasor = cultmath_phacelle(p, frequency * across, 1.0);
    return cultmath_phacelle_sine(cultmath_phacelle_phase(phasor) + shift);
}

// Ripples of height -1 to 1 in z, and in xy their slope as if the stripes were straight, for
// shading sand or gullies.
vec3 cultmath_phacelle_ripples(vec2 p, vec2 wave)
{
    vec2 phasor = cultmath_normalize(cultmath_phacelle(p, wave, 1.0));
    return vec3(-CULTMATH_TAU * phasor.y * wave, phasor.x);
}

#endif
