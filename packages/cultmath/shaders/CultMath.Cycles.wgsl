// CultMath cycles: material-node maths.

// Generated from shaders/CultMath.Cycles.hlsl by `shaderport wgsl`. Edit the HLSL, not this file.
// Include first: core.

// The maths of a material node graph: arithmetic that is defined everywhere, range mapping, blend
// modes, HSV and colour ramps.

// The luminance of the Rec. 709 primaries.
const CULTMATH_LUMINANCE = vec3f(0.2126, 0.7152, 0.0722);

// The length of a colour ramp's array.
const CULTMATH_RAMP_STOPS: i32 = 8;

// Safe arithmetic: 0 wherever the plain operation has no real value.
fn cultmath_safe_divide_ff(a: f32, b: f32) -> f32 {
    return select(a / b, 0.0, b == 0.0);
}

fn cultmath_safe_divide_f3f3(a: vec3f, b: vec3f) -> vec3f {
    return vec3f(cultmath_safe_divide_ff(a.x, b.x), cultmath_safe_divide_ff(a.y, b.y), cultmath_safe_divide_ff(a.z, b.z));
}

fn cultmath_safe_sqrt(x: f32) -> f32 {
    return sqrt(max(x, 0.0));
}

fn cultmath_safe_inverse_sqrt(x: f32) -> f32 {
    return select(0.0, inverseSqrt(x), x > 0.0);
}

fn cultmath_safe_log(x: f32, base: f32) -> f32 {
    if x > 0.0 && base > 0.0 && base != 1.0 {
        return cultmath_safe_divide_ff(log2(x), log2(base));
    }
    return 0.0;
}

// A negative base takes whole exponents only, and anything to the power of 0 is 1.
fn cultmath_safe_power(base: f32, exponent: f32) -> f32 {
    if exponent == 0.0 {
        return 1.0;
    }
    if base == 0.0 || (base < 0.0 && fract(exponent) != 0.0) {
        return 0.0;
    }
    let size = pow(abs(base), exponent);
    return select(size, -size, base < 0.0 && fract(0.5 * exponent) != 0.0);
}

// Inverse sine and cosine of x clamped to [-1, 1].
fn cultmath_safe_asin(x: f32) -> f32 {
    return asin(clamp(x, -1.0, 1.0));
}

fn cultmath_safe_acos(x: f32) -> f32 {
    return acos(clamp(x, -1.0, 1.0));
}

// The remainder with the sign of a, or 0 where b is 0.
fn cultmath_safe_modulo(a: f32, b: f32) -> f32 {
    return select(a - b * trunc(a / b), 0.0, b == 0.0);
}

// The remainder with the sign of b, or 0 where b is 0.
fn cultmath_floored_modulo(a: f32, b: f32) -> f32 {
    return select(a - b * floor(a / b), 0.0, b == 0.0);
}

// Rounds down to a multiple of `increment`.
fn cultmath_snap(x: f32, increment: f32) -> f32 {
    return floor(cultmath_safe_divide_ff(x, increment)) * increment;
}

// Repeats [low, high) without end.
fn cultmath_wrap(x: f32, low: f32, high: f32) -> f32 {
    return low + cultmath_floored_modulo(x - low, high - low);
}

// Runs from 0 up to `peak` and back, without end.
fn cultmath_ping_pong(x: f32, peak: f32) -> f32 {
    return abs(cultmath_wrap(x, -peak, peak));
}

// The part of v along `onto`, which may have any length.
fn cultmath_project(v: vec3f, onto: vec3f) -> vec3f {
    return onto * cultmath_safe_divide_ff(dot(v, onto), dot(onto, onto));
}

// Maps one range to another in a straight line. An empty source range gives to_low.
fn cultmath_map_range_fffff(x: f32, from_low: f32, from_high: f32, to_low: f32, to_high: f32) -> f32 {
    return mix(to_low, to_high, cultmath_unlerp(from_low, from_high, x));
}

fn cultmath_map_range_f3f3f3f3f3(x: vec3f, from_low: vec3f, from_high: vec3f, to_low: vec3f, to_high: vec3f) -> vec3f {
    return mix(to_low, to_high, cultmath_safe_divide_f3f3(x - from_low, from_high - from_low));
}

// The same, kept within the target range: straight, or eased at both ends.
fn cultmath_map_range_clamped(x: f32, from_low: f32, from_high: f32, to_low: f32, to_high: f32) -> f32 {
    return mix(to_low, to_high, cultmath_linearstep(from_low, from_high, x));
}

fn cultmath_map_range_smooth(x: f32, from_low: f32, from_high: f32, to_low: f32, to_high: f32) -> f32 {
    return mix(to_low, to_high, cultmath_smootherstep_fff(from_low, from_high, x));
}

// The same in `levels` equal bands, the first at to_low and the last at to_high.
fn cultmath_map_range_stepped(x: f32, from_low: f32, from_high: f32, to_low: f32, to_high: f32, levels: i32) -> f32 {
    let bands = f32(max(levels, 2));
    let band = min(floor(cultmath_linearstep(from_low, from_high, x) * bands), bands - 1.0);
    return mix(to_low, to_high, band / (bands - 1.0));
}

// The brightness of a linear colour as the eye sees it.
fn cultmath_luminance(rgb: vec3f) -> f32 {
    return dot(rgb, CULTMATH_LUMINANCE);
}

// The sRGB transfer function, in both directions.
fn cultmath_srgb_to_linear_f(x: f32) -> f32 {
    return select(pow((x + 0.055) / 1.055, 2.4), x / 12.92, x <= 0.04045);
}

fn cultmath_srgb_to_linear_f3(rgb: vec3f) -> vec3f {
    return vec3f(cultmath_srgb_to_linear_f(rgb.r), cultmath_srgb_to_linear_f(rgb.g), cultmath_srgb_to_linear_f(rgb.b));
}

fn cultmath_linear_to_srgb_f(x: f32) -> f32 {
    return select(1.055 * pow(x, 1.0 / 2.4) - 0.055, x * 12.92, x <= 0.0031308);
}

fn cultmath_linear_to_srgb_f3(rgb: vec3f) -> vec3f {
    return vec3f(cultmath_linear_to_srgb_f(rgb.r), cultmath_linear_to_srgb_f(rgb.g), cultmath_linear_to_srgb_f(rgb.b));
}

// Hue, saturation and value. Hue is in turns from red, and 0 for a grey.
fn cultmath_rgb_to_hsv(rgb: vec3f) -> vec3f {
    let value = max(rgb.r, max(rgb.g, rgb.b));
    let chroma = value - min(rgb.r, min(rgb.g, rgb.b));
    var sector: f32;
    if value == rgb.r {
        sector = cultmath_safe_divide_ff(rgb.g - rgb.b, chroma);
    } else if value == rgb.g {
        sector = 2.0 + cultmath_safe_divide_ff(rgb.b - rgb.r, chroma);
    } else {
        sector = 4.0 + cultmath_safe_divide_ff(rgb.r - rgb.g, chroma);
    }
    return vec3f(fract(sector / 6.0), cultmath_safe_divide_ff(chroma, value), value);
}

fn cultmath_hsv_to_rgb(hsv: vec3f) -> vec3f {
    // A channel is full within one sector of its own hue, and gone from two sectors away.
    let offset = 6.0 * fract(hsv.x) - vec3f(0.0, 2.0, 4.0);
    let away = min(abs(offset), 6.0 - abs(offset));
    return hsv.z * (1.0 - hsv.y * saturate(away - 1.0));
}

// Turns a colour's hue by `turns`, and scales its saturation and value.
fn cultmath_adjust_hsv(rgb: vec3f, turns: f32, saturation: f32, value: f32) -> vec3f {
    let hsv = cultmath_rgb_to_hsv(rgb);
    return cultmath_hsv_to_rgb(vec3f(hsv.x + turns, saturate(hsv.y * saturation), hsv.z * value));
}

// Blend modes lay `layer` over `base`, both in [0, 1]. `amount` fades from the base to the result.
fn cultmath_blend_mix(base: vec3f, layer: vec3f, amount: f32) -> vec3f {
    return mix(base, layer, saturate(amount));
}

fn cultmath_blend_add(base: vec3f, layer: vec3f, amount: f32) -> vec3f {
    return cultmath_blend_mix(base, base + layer, amount);
}

fn cultmath_blend_subtract(base: vec3f, layer: vec3f, amount: f32) -> vec3f {
    return cultmath_blend_mix(base, base - layer, amount);
}

fn cultmath_blend_multiply(base: vec3f, layer: vec3f, amount: f32) -> vec3f {
    return cultmath_blend_mix(base, base * layer, amount);
}

fn cultmath_blend_screen(base: vec3f, layer: vec3f, amount: f32) -> vec3f {
    return cultmath_blend_mix(base, base + layer - base * layer, amount);
}

fn cultmath_blend_darken(base: vec3f, layer: vec3f, amount: f32) -> vec3f {
    return cultmath_blend_mix(base, min(base, layer), amount);
}

fn cultmath_blend_lighten(base: vec3f, layer: vec3f, amount: f32) -> vec3f {
    return cultmath_blend_mix(base, max(base, layer), amount);
}

fn cultmath_blend_difference(base: vec3f, layer: vec3f, amount: f32) -> vec3f {
    return cultmath_blend_mix(base, abs(base - layer), amount);
}

fn cultmath_blend_exclusion(base: vec3f, layer: vec3f, amount: f32) -> vec3f {
    return cultmath_blend_mix(base, base + layer - 2.0 * base * layer, amount);
}

// Multiplies where the base is dark, and screens where it is light.
fn cultmath_blend_overlay(base: vec3f, layer: vec3f, amount: f32) -> vec3f {
    let dark = 2.0 * base * layer;
    let light = 1.0 - 2.0 * (1.0 - base) * (1.0 - layer);
    return cultmath_blend_mix(base, select(light, dark, base < vec3f(0.5)), amount);
}

// Bends the base along a parabola: a black layer squares it, and mid grey leaves it alone.
fn cultmath_blend_soft_light(base: vec3f, layer: vec3f, amount: f32) -> vec3f {
    return cultmath_blend_mix(base, base + (2.0 * layer - 1.0) * base * (1.0 - base), amount);
}

// Adds twice the layer's difference from mid grey.
fn cultmath_blend_linear_light(base: vec3f, layer: vec3f, amount: f32) -> vec3f {
    return cultmath_blend_mix(base, base + 2.0 * layer - 1.0, amount);
}

// Dodge brightens by dividing by the layer's complement, and burn does the same to the negative.
fn cultmath_blend_dodge(base: vec3f, layer: vec3f, amount: f32) -> vec3f {
    return cultmath_blend_mix(base, saturate(base / max(1.0 - layer, vec3f(CULTMATH_EPSILON))), amount);
}

fn cultmath_blend_burn(base: vec3f, layer: vec3f, amount: f32) -> vec3f {
    return 1.0 - cultmath_blend_dodge(1.0 - base, 1.0 - layer, amount);
}

// These take the named HSV channels from the layer; colour is hue and saturation. A grey has no
// hue, so it neither gives one nor gains saturation.
fn cultmath_blend_hue(base: vec3f, layer: vec3f, amount: f32) -> vec3f {
    let over = cultmath_rgb_to_hsv(layer);
    let result = cultmath_hsv_to_rgb(vec3f(over.x, cultmath_rgb_to_hsv(base).yz));
    return cultmath_blend_mix(base, result, select(amount, 0.0, over.y == 0.0));
}

fn cultmath_blend_saturation(base: vec3f, layer: vec3f, amount: f32) -> vec3f {
    let under = cultmath_rgb_to_hsv(base);
    let result = cultmath_hsv_to_rgb(vec3f(under.x, cultmath_rgb_to_hsv(layer).y, under.z));
    return cultmath_blend_mix(base, result, select(amount, 0.0, under.y == 0.0));
}

fn cultmath_blend_value(base: vec3f, layer: vec3f, amount: f32) -> vec3f {
    let hsv = vec3f(cultmath_rgb_to_hsv(base).xy, cultmath_rgb_to_hsv(layer).z);
    return cultmath_blend_mix(base, cultmath_hsv_to_rgb(hsv), amount);
}

fn cultmath_blend_colour(base: vec3f, layer: vec3f, amount: f32) -> vec3f {
    let hsv = vec3f(cultmath_rgb_to_hsv(layer).xy, cultmath_rgb_to_hsv(base).z);
    return cultmath_blend_mix(base, cultmath_hsv_to_rgb(hsv), amount);
}

// A ramp is the first `count` of its stops, each (colour, position), in rising order of position.
// This finds the colours on either side of x, and returns how far x is from one to the other.
fn cultmath_ramp_span(stops: array<vec4f, 8>, count: i32, x: f32, before: ptr<function, vec3f>,
    after: ptr<function, vec3f>) -> f32 {
    let last = clamp(count, 1, CULTMATH_RAMP_STOPS) - 1;
    var index = 0;
    while index < last && stops[index + 1].w <= x {
        index++;
    }
    let left = stops[index];
    let right = stops[min(index + 1, last)];
    *before = left.rgb;
    *after = right.rgb;
    return hlsl_saturate_f(cultmath_unlerp(left.w, right.w, x));
}

// A ramp's colour at x: blended in a straight line, eased, or held until the next stop.
fn cultmath_ramp_linear(stops: array<vec4f, 8>, count: i32, x: f32) -> vec3f {
    var before: vec3f;
    var after: vec3f;
    let t = cultmath_ramp_span(stops, count, x, &before, &after);
    return mix(before, after, t);
}

fn cultmath_ramp_ease(stops: array<vec4f, 8>, count: i32, x: f32) -> vec3f {
    var before: vec3f;
    var after: vec3f;
    let t = cultmath_ramp_span(stops, count, x, &before, &after);
    return mix(before, after, smoothstep(0.0, 1.0, t));
}

fn cultmath_ramp_constant(stops: array<vec4f, 8>, count: i32, x: f32) -> vec3f {
    var before: vec3f;
    var after: vec3f;
    cultmath_ramp_span(stops, count, x, &before, &after);
    return before;
}

// A smooth ramp through three colours, at x = 0, 0.5 and 1.
fn cultmath_ramp_three(low: vec3f, middle: vec3f, high: vec3f, x: f32) -> vec3f {
    return cultmath_bezier_f3f3f3f(low, 2.0 * middle - 0.5 * (low + high), high, saturate(x));
}
