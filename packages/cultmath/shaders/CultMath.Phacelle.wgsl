// CultMath phacelle: phasor noise.

// Generated from shaders/CultMath.Phacelle.hlsl by `shaderport wgsl`. Edit the HLSL, not this file.
// Include first: core.

// At the origin the angle is a quarter turn, and a y of -0 counts as positive.
fn hlsl_atan2_f(y: f32, x: f32) -> f32 {
    let half_turn = select(3.1415927, -3.1415927, y < 0.0);
    if x == 0.0 && !hlsl_isnan_f(y) {
        return 0.5 * half_turn;
    }
    let angle = atan(y / x);
    return select(angle, angle + half_turn, x < 0.0);
}

// Phasor noise: stripes along a direction, blended over jittered cells. Each cell sends out a
// plane wave as a complex number, and the angle of their sum is a phase that keeps its contrast
// where the waves cancel. Any profile turns that phase into stripes.

// How many cells a wave reaches from its source. A search of four cells a side covers it.
const CULTMATH_PHACELLE_REACH: f32 = 1.5;

// A source's weight at a squared distance: 1 at the source, fading smoothly to 0 at its reach.
fn cultmath_phacelle_window(distance_squared: f32) -> f32 {
    let fade = saturate(1.0 - distance_squared / (CULTMATH_PHACELLE_REACH * CULTMATH_PHACELLE_REACH));
    return fade * fade * fade;
}

// The weighted mean of the waves at p, as (real, imaginary), of length at most 1. `wave` points
// across the stripes, and its length is their number in one cell.
fn cultmath_phacelle_f2f2f(p: vec2f, wave: vec2f, jitter: f32) -> vec2f {
    let first = hlsl_int_f2(floor(p - 0.5)) - 1;
    var sum = vec3f(0.0);
    for (var i = 0; i < 16; i++) {
        let cell = first + vec2i(i % 4, i / 4);
        let offset = p - vec2f(cell) - 0.5 - saturate(jitter) * (cultmath_random_point_i2(cell) - 0.5);
        let angle = CULTMATH_TAU * fract(dot(offset, wave));
        sum += cultmath_phacelle_window(dot(offset, offset)) * vec3f(cos(angle), sin(angle), 1.0);
    }
    return sum.xy / max(sum.z, CULTMATH_EPSILON);
}

fn cultmath_phacelle_f3f3f(p: vec3f, wave: vec3f, jitter: f32) -> vec2f {
    let first = hlsl_int_f3(floor(p - 0.5)) - 1;
    var sum = vec3f(0.0);
    for (var i = 0; i < 64; i++) {
        let cell = first + vec3i(i % 4, i / 4 % 4, i / 16);
        let offset = p - vec3f(cell) - 0.5 - saturate(jitter) * (cultmath_random_point_i3(cell) - 0.5);
        let angle = CULTMATH_TAU * fract(dot(offset, wave));
        sum += cultmath_phacelle_window(dot(offset, offset)) * vec3f(cos(angle), sin(angle), 1.0);
    }
    return sum.xy / max(sum.z, CULTMATH_EPSILON);
}

// A phasor's angle in turns, from 0 to 1, which is also the sawtooth profile. It is 0 for no wave.
fn cultmath_phacelle_phase(phasor: vec2f) -> f32 {
    if length(phasor) < CULTMATH_EPSILON {
        return 0.0;
    }
    return fract(hlsl_atan2_f(phasor.y, phasor.x) / CULTMATH_TAU);
}

// Profiles in [0, 1] of a phase in turns. Each peaks at the whole turns.
fn cultmath_phacelle_sine(phase: f32) -> f32 {
    return 0.5 + 0.5 * cos(CULTMATH_TAU * fract(phase));
}

fn cultmath_phacelle_triangle(phase: f32) -> f32 {
    return abs(2.0 * fract(phase) - 1.0);
}

// Bands that cover the share `duty` of each turn, with edges `softness` turns wide.
fn cultmath_phacelle_square(phase: f32, duty: f32, softness: f32) -> f32 {
    let edge = 1.0 - duty;
    return cultmath_smootherstep_fff(edge - abs(softness), edge + abs(softness), cultmath_phacelle_triangle(phase));
}

// Sine stripes in [0, 1] that run along `direction`, `frequency` to a cell, moved by `shift` turns.
fn cultmath_phacelle_stripes(p: vec2f, direction: vec2f, frequency: f32, shift: f32) -> f32 {
    let across = cultmath_normalize_f2(vec2f(-direction.y, direction.x));
    let phasor = cultmath_phacelle_f2f2f(p, frequency * across, 1.0);
    return cultmath_phacelle_sine(cultmath_phacelle_phase(phasor) + shift);
}

// Ripples of height -1 to 1 in z, and in xy their slope as if the stripes were straight, for
// shading sand or gullies.
fn cultmath_phacelle_ripples(p: vec2f, wave: vec2f) -> vec3f {
    let phasor = cultmath_normalize_f2(cultmath_phacelle_f2f2f(p, wave, 1.0));
    return vec3f(-CULTMATH_TAU * phasor.y * wave, phasor.x);
}
