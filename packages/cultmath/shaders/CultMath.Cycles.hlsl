// The maths of a material node graph: arithmetic that is defined everywhere, range mapping, blend
// modes, HSV and colour ramps.

// The luminance of the Rec. 709 primaries.
static const float3 CULTMATH_LUMINANCE = float3(0.2126, 0.7152, 0.0722);
// The length of a colour ramp's array.
static const int CULTMATH_RAMP_STOPS = 8;

// Safe arithmetic: 0 wherever the plain operation has no real value.
float cultmath_safe_divide(float a, float b) { return b == 0.0 ? 0.0 : a / b; }

float3 cultmath_safe_divide(float3 a, float3 b)
{
    return float3(cultmath_safe_divide(a.x, b.x), cultmath_safe_divide(a.y, b.y), cultmath_safe_divide(a.z, b.z));
}

float cultmath_safe_sqrt(float x) { return sqrt(max(x, 0.0)); }
float cultmath_safe_inverse_sqrt(float x) { return x > 0.0 ? rsqrt(x) : 0.0; }

float cultmath_safe_log(float x, float base)
{
    return x > 0.0 && base > 0.0 && base != 1.0 ? cultmath_safe_divide(log2(x), log2(base)) : 0.0;
}

// A negative base takes whole exponents only, and anything to the power of 0 is 1.
float cultmath_safe_power(float base, float exponent)
{
    if (exponent == 0.0)
    {
        return 1.0;
    }
    if (base == 0.0 || (base < 0.0 && frac(exponent) != 0.0))
    {
        return 0.0;
    }
    float size = pow(abs(base), exponent);
    return base < 0.0 && frac(0.5 * exponent) != 0.0 ? -size : size;
}

// Inverse sine and cosine of x clamped to [-1, 1].
float cultmath_safe_asin(float x) { return asin(clamp(x, -1.0, 1.0)); }
float cultmath_safe_acos(float x) { return acos(clamp(x, -1.0, 1.0)); }

// The remainder with the sign of a, or 0 where b is 0.
float cultmath_safe_modulo(float a, float b) { return b == 0.0 ? 0.0 : a - b * trunc(a / b); }

// The remainder with the sign of b, or 0 where b is 0.
float cultmath_floored_modulo(float a, float b) { return b == 0.0 ? 0.0 : a - b * floor(a / b); }

// Rounds down to a multiple of `increment`.
float cultmath_snap(float x, float increment) { return floor(cultmath_safe_divide(x, increment)) * increment; }

// Repeats [low, high) without end.
float cultmath_wrap(float x, float low, float high) { return low + cultmath_floored_modulo(x - low, high - low); }

// Runs from 0 up to `peak` and back, without end.
float cultmath_ping_pong(float x, float peak) { return abs(cultmath_wrap(x, -peak, peak)); }

// The part of v along `onto`, which may have any length.
float3 cultmath_project(float3 v, float3 onto)
{
    return onto * cultmath_safe_divide(dot(v, onto), dot(onto, onto));
}

// Maps one range to another in a straight line. An empty source range gives to_low.
float cultmath_map_range(float x, float from_low, float from_high, float to_low, float to_high)
{
    return lerp(to_low, to_high, cultmath_unlerp(from_low, from_high, x));
}

float3 cultmath_map_range(float3 x, float3 from_low, float3 from_high, float3 to_low, float3 to_high)
{
    return lerp(to_low, to_high, cultmath_safe_divide(x - from_low, from_high - from_low));
}

// The same, kept within the target range: straight, or eased at both ends.
float cultmath_map_range_clamped(float x, float from_low, float from_high, float to_low, float to_high)
{
    return lerp(to_low, to_high, cultmath_linearstep(from_low, from_high, x));
}

float cultmath_map_range_smooth(float x, float from_low, float from_high, float to_low, float to_high)
{
    return lerp(to_low, to_high, cultmath_smootherstep(from_low, from_high, x));
}

// The same in `levels` equal bands, the first at to_low and the last at to_high.
float cultmath_map_range_stepped(float x, float from_low, float from_high, float to_low, float to_high, int levels)
{
    float bands = float(max(levels, 2));
    float band = min(floor(cultmath_linearstep(from_low, from_high, x) * bands), bands - 1.0);
    return lerp(to_low, to_high, band / (bands - 1.0));
}

// The brightness of a linear colour as the eye sees it.
float cultmath_luminance(float3 rgb) { return dot(rgb, CULTMATH_LUMINANCE); }

// The sRGB transfer function, in both directions.
float cultmath_srgb_to_linear(float x)
{
    return x <= 0.04045 ? x / 12.92 : pow((x + 0.055) / 1.055, 2.4);
}

float3 cultmath_srgb_to_linear(float3 rgb)
{
    return float3(cultmath_srgb_to_linear(rgb.r), cultmath_srgb_to_linear(rgb.g), cultmath_srgb_to_linear(rgb.b));
}

float cultmath_linear_to_srgb(float x)
{
    return x <= 0.0031308 ? x * 12.92 : 1.055 * pow(x, 1.0 / 2.4) - 0.055;
}

float3 cultmath_linear_to_srgb(float3 rgb)
{
    return float3(cultmath_linear_to_srgb(rgb.r), cultmath_linear_to_srgb(rgb.g), cultmath_linear_to_srgb(rgb.b));
}

// Hue, saturation and value. Hue is in turns from red, and 0 for a grey.
float3 cultmath_rgb_to_hsv(float3 rgb)
{
    float value = max(rgb.r, max(rgb.g, rgb.b));
    float chroma = value - min(rgb.r, min(rgb.g, rgb.b));
    float sector;
    if (value == rgb.r)
    {
        sector = cultmath_safe_divide(rgb.g - rgb.b, chroma);
    }
    else if (value == rgb.g)
    {
        sector = 2.0 + cultmath_safe_divide(rgb.b - rgb.r, chroma);
    }
    else
    {
        sector = 4.0 + cultmath_safe_divide(rgb.r - rgb.g, chroma);
    }
    return float3(frac(sector / 6.0), cultmath_safe_divide(chroma, value), value);
}

float3 cultmath_hsv_to_rgb(float3 hsv)
{
    // A channel is full within one sector of its own hue, and gone from two sectors away.
    float3 offset = 6.0 * frac(hsv.x) - float3(0.0, 2.0, 4.0);
    float3 away = min(abs(offset), 6.0 - abs(offset));
    return hsv.z * (1.0 - hsv.y * saturate(away - 1.0));
}

// Turns a colour's hue by `turns`, and scales its saturation and value.
float3 cultmath_adjust_hsv(float3 rgb, float turns, float saturation, float value)
{
    float3 hsv = cultmath_rgb_to_hsv(rgb);
    return cultmath_hsv_to_rgb(float3(hsv.x + turns, saturate(hsv.y * saturation), hsv.z * value));
}

// Blend modes lay `layer` over `base`, both in [0, 1]. `amount` fades from the base to the result.
float3 cultmath_blend_mix(float3 base, float3 layer, float amount)
{
    return lerp(base, layer, saturate(amount));
}

float3 cultmath_blend_add(float3 base, float3 layer, float amount)
{
    return cultmath_blend_mix(base, base + layer, amount);
}

float3 cultmath_blend_subtract(float3 base, float3 layer, float amount)
{
    return cultmath_blend_mix(base, base - layer, amount);
}

float3 cultmath_blend_multiply(float3 base, float3 layer, float amount)
{
    return cultmath_blend_mix(base, base * layer, amount);
}

float3 cultmath_blend_screen(float3 base, float3 layer, float amount)
{
    return cultmath_blend_mix(base, base + layer - base * layer, amount);
}

float3 cultmath_blend_darken(float3 base, float3 layer, float amount)
{
    return cultmath_blend_mix(base, min(base, layer), amount);
}

float3 cultmath_blend_lighten(float3 base, float3 layer, float amount)
{
    return cultmath_blend_mix(base, max(base, layer), amount);
}

float3 cultmath_blend_difference(float3 base, float3 layer, float amount)
{
    return cultmath_blend_mix(base, abs(base - layer), amount);
}

float3 cultmath_blend_exclusion(float3 base, float3 layer, float amount)
{
    return cultmath_blend_mix(base, base + layer - 2.0 * base * layer, amount);
}

// Multiplies where the base is dark, and screens where it is light.
float3 cultmath_blend_overlay(float3 base, float3 layer, float amount)
{
    float3 dark = 2.0 * base * layer;
    float3 light = 1.0 - 2.0 * (1.0 - base) * (1.0 - layer);
    return cultmath_blend_mix(base, select(base < 0.5, dark, light), amount);
}

// Bends the base along a parabola: a black layer squares it, and mid grey leaves it alone.
float3 cultmath_blend_soft_light(float3 base, float3 layer, float amount)
{
    return cultmath_blend_mix(base, base + (2.0 * layer - 1.0) * base * (1.0 - base), amount);
}

// Adds twice the layer's difference from mid grey.
float3 cultmath_blend_linear_light(float3 base, float3 layer, float amount)
{
    return cultmath_blend_mix(base, base + 2.0 * layer - 1.0, amount);
}

// Dodge brightens by dividing by the layer's complement, and burn does the same to the negative.
float3 cultmath_blend_dodge(float3 base, float3 layer, float amount)
{
    return cultmath_blend_mix(base, saturate(base / max(1.0 - layer, CULTMATH_EPSILON)), amount);
}

float3 cultmath_blend_burn(float3 base, float3 layer, float amount)
{
    return 1.0 - cultmath_blend_dodge(1.0 - base, 1.0 - layer, amount);
}

// These take the named HSV channels from the layer; colour is hue and saturation. A grey has no
// hue, so it neither gives one nor gains saturation.
float3 cultmath_blend_hue(float3 base, float3 layer, float amount)
{
    float3 over = cultmath_rgb_to_hsv(layer);
    float3 result = cultmath_hsv_to_rgb(float3(over.x, cultmath_rgb_to_hsv(base).yz));
    return cultmath_blend_mix(base, result, over.y == 0.0 ? 0.0 : amount);
}

float3 cultmath_blend_saturation(float3 base, float3 layer, float amount)
{
    float3 under = cultmath_rgb_to_hsv(base);
    float3 result = cultmath_hsv_to_rgb(float3(under.x, cultmath_rgb_to_hsv(layer).y, under.z));
    return cultmath_blend_mix(base, result, under.y == 0.0 ? 0.0 : amount);
}

float3 cultmath_blend_value(float3 base, float3 layer, float amount)
{
    float3 hsv = float3(cultmath_rgb_to_hsv(base).xy, cultmath_rgb_to_hsv(layer).z);
    return cultmath_blend_mix(base, cultmath_hsv_to_rgb(hsv), amount);
}

float3 cultmath_blend_colour(float3 base, float3 layer, float amount)
{
    float3 hsv = float3(cultmath_rgb_to_hsv(layer).xy, cultmath_rgb_to_hsv(base).z);
    return cultmath_blend_mix(base, cultmath_hsv_to_rgb(hsv), amount);
}

// A ramp is the first `count` of its stops, each (colour, position), in rising order of position.
// This finds the colours on either side of x, and returns how far x is from one to the other.
float cultmath_ramp_span(float4 stops[CULTMATH_RAMP_STOPS], int count, float x, out float3 before, out float3 after)
{
    int last = clamp(count, 1, CULTMATH_RAMP_STOPS) - 1;
    int index = 0;
    while (index < last && stops[index + 1].w <= x)
    {
        index++;
    }
    float4 left = stops[index];
    float4 right = stops[min(index + 1, last)];
    before = left.rgb;
    after = right.rgb;
    return saturate(cultmath_unlerp(left.w, right.w, x));
}

// A ramp's colour at x: blended in a straight line, eased, or held until the next stop.
float3 cultmath_ramp_linear(float4 stops[CULTMATH_RAMP_STOPS], int count, float x)
{
    float3 before;
    float3 after;
    float t = cultmath_ramp_span(stops, count, x, before, after);
    return lerp(before, after, t);
}

float3 cultmath_ramp_ease(float4 stops[CULTMATH_RAMP_STOPS], int count, float x)
{
    float3 before;
    float3 after;
    float t = cultmath_ramp_span(stops, count, x, before, after);
    return lerp(before, after, smoothstep(0.0, 1.0, t));
}

float3 cultmath_ramp_constant(float4 stops[CULTMATH_RAMP_STOPS], int count, float x)
{
    float3 before;
    float3 after;
    cultmath_ramp_span(stops, count, x, before, after);
    return before;
}

// A smooth ramp through three colours, at x = 0, 0.5 and 1.
float3 cultmath_ramp_three(float3 low, float3 middle, float3 high, float x)
{
    return cultmath_bezier(low, 2.0 * middle - 0.5 * (low + high), high, saturate(x));
}
