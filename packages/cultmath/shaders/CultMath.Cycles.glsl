// CultMath cycles: material-node maths.

// Generated from shaders/CultMath.Cycles.hlsl by `shaderport glsl`. Edit the HLSL, not this file.
// Include first: core.
#ifndef SHADERPORT_CULTMATH_CYCLES_GLSL
#define SHADERPORT_CULTMATH_CYCLES_GLSL

// The maths of a material node graph: arithmetic that is defined everywhere, range mapping, blend
// modes, HSV and colour ramps.

// The luminance of the Rec. 709 primaries.
const vec3 CULTMATH_LUMINANCE = vec3(0.2126, 0.7152, 0.0722);

// The length of a colour ramp's array.
const int CULTMATH_RAMP_STOPS = 8;

// Safe arithmetic: 0 wherever the plain operation has no real value.
float cultmath_safe_divide(float a, float b)
{
    return b == 0.0 ? 0.0 : a / b;
}

vec3 cultmath_safe_divide(vec3 a, vec3 b)
{
    return vec3(cultmath_safe_divide(a.x, b.x), cultmath_safe_divide(a.y, b.y), cultmath_safe_divide(a.z, b.z));
}

float cultmath_safe_sqrt(float x)
{
    return sqrt(max(x, 0.0));
}

float cultmath_safe_inverse_sqrt(float x)
{
    return x > 0.0 ? inversesqrt(x) : 0.0;
}

float cultmath_safe_log(float x, float base)
{
    return x > 0.0 && base > 0.0 && base != 1.0 ? cultmath_safe_divide(log2(x), log2(base)) : 0.0;
}

// A negative base takes whole exponents only, and anything to the power of 0 is 1.
float cultmath_safe_power(float base, float exponent)
{
    if (exponent == 0.0)
        return 1.0;
    if (base == 0.0 || (base < 0.0 && fract(exponent) != 0.0))
        return 0.0;
    float size = pow(abs(base), exponent);
    return base < 0.0 && fract(0.5 * exponent) != 0.0 ? -size : size;
}

// Inverse sine and cosine of x clamped to [-1, 1].
float cultmath_safe_asin(float x)
{
    return asin(clamp(x, -1.0, 1.0));
}

float cultmath_safe_acos(float x)
{
    return acos(clamp(x, -1.0, 1.0));
}

// The remainder with the sign of a, or 0 where b is 0.
float cultmath_safe_modulo(float a, float b)
{
    return b == 0.0 ? 0.0 : a - b * trunc(a / b);
}

// The remainder with the sign of b, or 0 where b is 0.
float cultmath_floored_modulo(float a, float b)
{
    return b == 0.0 ? 0.0 : a - b * floor(a / b);
}

// Rounds down to a multiple of `increment`.
float cultmath_snap(float x, float increment)
{
    return floor(cultmath_safe_divide(x, increment)) * increment;
}

// Repeats [low, high) without end.
float cultmath_wrap(float x, float low, float high)
{
    return low + cultmath_floored_modulo(x - low, high - low);
}

// Runs from 0 up to `peak` and back, without end.
float cultmath_ping_pong(float x, float peak)
{
    return abs(cultmath_wrap(x, -peak, peak));
}

// The part of v along `onto`, which may have any length.
vec3 cultmath_project(vec3 v, vec3 onto)
{
    return onto * cultmath_safe_divide(dot(v, onto), dot(onto, onto));
}

// Maps one range to another in a straight line. An empty source range gives to_low.
float cultmath_map_range(float x, float from_low, float from_high, float to_low, float to_high)
{
    return mix(to_low, to_high, cultmath_unlerp(from_low, from_high, x));
}

vec3 cultmath_map_range(vec3 x, vec3 from_low, vec3 from_high, vec3 to_low, vec3 to_high)
{
    return mix(to_low, to_high, cultmath_safe_divide(x - from_low, from_high - from_low));
}

// The same, kept within the target range: straight, or eased at both ends.
float cultmath_map_range_clamped(float x, float from_low, float from_high, float to_low, float to_high)
{
    return mix(to_low, to_high, cultmath_linearstep(from_low, from_high, x));
}

float cultmath_map_range_smooth(float x, float from_low, float from_high, float to_low, float to_high)
{
    return mix(to_low, to_high, cultmath_smootherstep(from_low, from_high, x));
}

// The same in `levels` equal bands, the first at to_low and the last at to_high.
float cultmath_map_range_stepped(float x, float from_low, float from_high, float to_low, float to_high,
    int levels)
{
    float bands = float(max(levels, 2));
    float band = min(floor(cultmath_linearstep(from_low, from_high, x) * bands), bands - 1.0);
    return mix(to_low, to_high, band / (bands - 1.0));
}

// The brightness of a linear colour as the eye sees it.
float cultmath_luminance(vec3 rgb)
{
    return dot(rgb, CULTMATH_LUMINANCE);
}

// The sRGB transfer function, in both directions.
float cultmath_srgb_to_linear(float x)
{
    return x <= 0.04045 ? x / 12.92 : pow((x + 0.055) / 1.055, 2.4);
}

vec3 cultmath_srgb_to_linear(vec3 rgb)
{
    return vec3(cultmath_srgb_to_linear(rgb.r), cultmath_srgb_to_linear(rgb.g), cultmath_srgb_to_linear(rgb.b));
}

float cultmath_linear_to_srgb(float x)
{
    return x <= 0.0031308 ? x * 12.92 : 1.055 * pow(x, 1.0 / 2.4) - 0.055;
}

vec3 cultmath_linear_to_srgb(vec3 rgb)
{
    return vec3(cultmath_linear_to_srgb(rgb.r), cultmath_linear_to_srgb(rgb.g), cultmath_linear_to_srgb(rgb.b));
}

// Hue, saturation and value. Hue is in turns from red, and 0 for a grey.
vec3 cultmath_rgb_to_hsv(vec3 rgb)
{
    float value = max(rgb.r, max(rgb.g, rgb.b));
    float chroma = value - min(rgb.r, min(rgb.g, rgb.b));
    float sector;
    if (value == rgb.r)
        sector = cultmath_safe_divide(rgb.g - rgb.b, chroma);
    else if (value == rgb.g)
        sector = 2.0 + cultmath_safe_divide(rgb.b - rgb.r, chroma);
    else
        sector = 4.0 + cultmath_safe_divide(rgb.r - rgb.g, chroma);
    return vec3(fract(sector / 6.0), cultmath_safe_divide(chroma, value), value);
}

vec3 cultmath_hsv_to_rgb(vec3 hsv)
{
    // A channel is full within one sector of its own hue, and gone from two sectors away.
    vec3 offset = 6.0 * fract(hsv.x) - vec3(0.0, 2.0, 4.0);
    vec3 away = min(abs(offset), 6.0 - abs(offset));
    return hsv.z * (1.0 - hsv.y * clamp(away - 1.0, 0.0, 1.0));
}

// Turns a colour's hue by `turns`, and scales its saturation and value.
vec3 cultmath_adjust_hsv(vec3 rgb, float turns, float saturation, float value)
{
    vec3 hsv = cultmath_rgb_to_hsv(rgb);
    return cultmath_hsv_to_rgb(vec3(hsv.x + turns, clamp(hsv.y * saturation, 0.0, 1.0), hsv.z * value));
}

// Blend modes lay `layer` over `base`, both in [0, 1]. `amount` fades from the base to the result.
vec3 cultmath_blend_mix(vec3 base, vec3 layer, float amount)
{
    return mix(base, layer, clamp(amount, 0.0, 1.0));
}

vec3 cultmath_blend_add(vec3 base, vec3 layer, float amount)
{
    return cultmath_blend_mix(base, base + layer, amount);
}

vec3 cultmath_blend_subtract(vec3 base, vec3 layer, float amount)
{
    return cultmath_blend_mix(base, base - layer, amount);
}

vec3 cultmath_blend_multiply(vec3 base, vec3 layer, float amount)
{
    return cultmath_blend_mix(base, base * layer, amount);
}

vec3 cultmath_blend_screen(vec3 base, vec3 layer, float amount)
{
    return cultmath_blend_mix(base, base + layer - base * layer, amount);
}

vec3 cultmath_blend_darken(vec3 base, vec3 layer, float amount)
{
    return cultmath_blend_mix(base, min(base, layer), amount);
}

vec3 cultmath_blend_lighten(vec3 base, vec3 layer, float amount)
{
    return cultmath_blend_mix(base, max(base, layer), amount);
}

vec3 cultmath_blend_difference(vec3 base, vec3 layer, float amount)
{
    return cultmath_blend_mix(base, abs(base - layer), amount);
}

vec3 cultmath_blend_exclusion(vec3 base, vec3 layer, float amount)
{
    return cultmath_blend_mix(base, base + layer - 2.0 * base * layer, amount);
}

// Multiplies where the base is dark, and screens where it is light.
vec3 cultmath_blend_overlay(vec3 base, vec3 layer, float amount)
{
    vec3 dark = 2.0 * base * layer;
    vec3 light = 1.0 - 2.0 * (1.0 - base) * (1.0 - layer);
    return cultmath_blend_mix(base, mix(light, dark, lessThan(base, vec3(0.5))), amount);
}

// Bends the base along a parabola: a black layer squares it, and mid grey leaves it alone.
vec3 cultmath_blend_soft_light(vec3 base, vec3 layer, float amount)
{
    return cultmath_blend_mix(base, base + (2.0 * layer - 1.0) * base * (1.0 - base), amount);
}

// Adds twice the layer's difference from mid grey.
vec3 cultmath_blend_linear_light(vec3 base, vec3 layer, float amount)
{
    return cultmath_blend_mix(base, base + 2.0 * layer - 1.0, amount);
}

// Dodge brightens by dividing by the layer's complement, and burn does the same to the negative.
vec3 cultmath_blend_dodge(vec3 base, vec3 layer, float amount)
{
    return cultmath_blend_mix(base, clamp(base / max(1.0 - layer, CULTMATH_EPSILON), 0.0, 1.0), amount);
}

vec3 cultmath_blend_burn(vec3 base, vec3 layer, float amount)
{
    return 1.0 - cultmath_blend_dodge(1.0 - base, 1.0 - layer, amount);
}

// These take the named HSV channels from the layer; colour is hue and saturation. A grey has no
// hue, so it neither gives one nor gains saturation.
vec3 cultmath_blend_hue(vec3 base, vec3 layer, float amount)
{
    vec3 over = cultmath_rgb_to_hsv(layer);
    vec3 result = cultmath_hsv_to_rgb(vec3(over.x, cultmath_rgb_to_hsv(base).yz));
    return cultmath_blend_mix(base, result, over.y == 0.0 ? 0.0 : amount);
}

vec3 cultmath_blend_saturation(vec3 base, vec3 layer, float amount)
{
    vec3 under = cultmath_rgb_to_hsv(base);
    vec3 result = cultmath_hsv_to_rgb(vec3(under.x, cultmath_rgb_to_hsv(layer).y, under.z));
    return cultmath_blend_mix(base, result, under.y == 0.0 ? 0.0 : amount);
}

vec3 cultmath_blend_value(vec3 base, vec3 layer, float amount)
{
    vec3 hsv = vec3(cultmath_rgb_to_hsv(base).xy, cultmath_rgb_to_hsv(layer).z);
    return cultmath_blend_mix(base, cultmath_hsv_to_rgb(hsv), amount);
}

vec3 cultmath_blend_colour(vec3 base, vec3 layer, float amount)
{
    vec3 hsv = vec3(cultmath_rgb_to_hsv(layer).xy, cultmath_rgb_to_hsv(base).z);
    return cultmath_blend_mix(base, cultmath_hsv_to_rgb(hsv), amount);
}

// A ramp is the first `count` of its stops, each (colour, position), in rising order of position.
// This finds the colours on either side of x, and returns how far x is from one to the other.
float cultmath_ramp_span(vec4 stops[8], int count, float x, out vec3 before, out vec3 after)
{
    int last = clamp(count, 1, CULTMATH_RAMP_STOPS) - 1;
    int index = 0;
    while (index < last && stops[index + 1].w <= x)
    {
        index++;
    }
    vec4 left = stops[index];
    vec4 right = stops[min(index + 1, last)];
    before = left.rgb;
    after = right.rgb;
    return hlsl_saturate(cultmath_unlerp(left.w, right.w, x));
}

// A ramp's colour at x: blended in a straight line, eased, or held until the next stop.
vec3 cultmath_ramp_linear(vec4 stops[8], int count, float x)
{
    vec3 before;
    vec3 after;
    float t = cultmath_ramp_span(stops, count, x, before, after);
    return mix(before, after, t);
}

vec3 cultmath_ramp_ease(vec4 stops[8], int count, float x)
{
    vec3 before;
    vec3 after;
    float t = cultmath_ramp_span(stops, count, x, before, after);
    return mix(before, after, smoothstep(0.0, 1.0, t));
}

vec3 cultmath_ramp_constant(vec4 stops[8], int count, float x)
{
    vec3 before;
    vec3 after;
    cultmath_ramp_span(stops, count, x, before, after);
    return before;
}

// A smooth ramp through three colours, at x = 0, 0.5 and 1.
vec3 cultmath_ramp_three(vec3 low, vec3 middle, vec3 high, float x)
{
    return cultmath_bezier(low, 2.0 * middle - 0.5 * (low + high), high, clamp(x, 0.0, 1.0));
}

#endif
