// CultMath core: interpolation, splines, noise, power diagrams and range arithmetic.

// Generated from shaders/CultMath.hlsl, shaders/CultMath.Interval.hlsl and shaders/CultMath.Affine.hlsl by `shaderport glsl`. Edit the HLSL, not this file.
#ifndef SHADERPORT_CULTMATH_CORE_GLSL
#define SHADERPORT_CULTMATH_CORE_GLSL

// CultMath: interpolation, splines, hashes, noise and power diagrams for shaders.
// Angles are in radians, and a function that returns a field with its gradient puts the gradient
// first and the value last.

// The length of a site array. Define it before including to choose another.
#ifndef CULTMATH_MAX_SITES
#define CULTMATH_MAX_SITES 128
#endif
const int cultmath_max_sites = int(CULTMATH_MAX_SITES);

#ifndef SHADERPORT_hlsl_int_float
#define SHADERPORT_hlsl_int_float
// A number that is out of range becomes the nearest integer.
int hlsl_int(float x)
{
    return x < 2147483648.0 ? int(max(x, -2147483648.0)) : 0x7fffffff;
}
#endif

#ifndef SHADERPORT_hlsl_int_vec2
#define SHADERPORT_hlsl_int_vec2
// A number that is out of range becomes the nearest integer.
ivec2 hlsl_int(vec2 x)
{
    return ivec2(hlsl_int(x.x), hlsl_int(x.y));
}
#endif

#ifndef SHADERPORT_hlsl_int_vec3
#define SHADERPORT_hlsl_int_vec3
// A number that is out of range becomes the nearest integer.
ivec3 hlsl_int(vec3 x)
{
    return ivec3(hlsl_int(x.x), hlsl_int(x.y), hlsl_int(x.z));
}
#endif

#ifndef SHADERPORT_hlsl_isnan_float
#define SHADERPORT_hlsl_isnan_float
// By its bits, since a compiler may assume that no float is NaN.
bool hlsl_isnan(float x)
{
    return (floatBitsToUint(x) & 0x7fffffffu) > 0x7f800000u;
}
#endif

#ifndef SHADERPORT_hlsl_max_float_float
#define SHADERPORT_hlsl_max_float_float
// If one operand is NaN, the result is the other.
float hlsl_max(float a, float b)
{
    return max(mix(a, b, hlsl_isnan(a)), mix(b, a, hlsl_isnan(b)));
}
#endif

#ifndef SHADERPORT_hlsl_min_float_float
#define SHADERPORT_hlsl_min_float_float
// If one operand is NaN, the result is the other.
float hlsl_min(float a, float b)
{
    return min(mix(a, b, hlsl_isnan(a)), mix(b, a, hlsl_isnan(b)));
}
#endif

#ifndef SHADERPORT_hlsl_rem_int_int
#define SHADERPORT_hlsl_rem_int_int
// GLSL leaves % undefined for a negative operand.
int hlsl_rem(int a, int b)
{
    return a - b * (a / b);
}
#endif

#ifndef SHADERPORT_hlsl_saturate_float
#define SHADERPORT_hlsl_saturate_float
// A NaN comes out as 0.
float hlsl_saturate(float x)
{
    return clamp(mix(x, 0.0, hlsl_isnan(x)), 0.0, 1.0);
}
#endif

const float CULTMATH_PI = 3.1415927;
const float CULTMATH_TAU = 6.2831855;

// Lengths and widths below this count as zero.
const float CULTMATH_EPSILON = 1e-6;

// The distance to something that does not exist.
const float CULTMATH_FAR = 1e30;

// 2^32 divided by the golden ratio.
const uint CULTMATH_GOLDEN = 0x9e3779b9u;

// Fractal sums stop here, however many octaves are asked for.
const int CULTMATH_MAX_OCTAVES = 10;

// From the plane to the lattice of triangles, (sqrt(3) - 1) / 2, and back, (3 - sqrt(3)) / 6.
const float CULTMATH_SKEW = 0.3660254;
const float CULTMATH_UNSKEW = 0.21132487;

// Linear interpolation: a at t = 0 and b at t = 1. It extrapolates beyond them.
float cultmath_lerp(float a, float b, float t)
{
    return mix(a, b, t);
}

vec2 cultmath_lerp(vec2 a, vec2 b, float t)
{
    return mix(a, b, t);
}

vec3 cultmath_lerp(vec3 a, vec3 b, float t)
{
    return mix(a, b, t);
}

vec4 cultmath_lerp(vec4 a, vec4 b, float t)
{
    return mix(a, b, t);
}

vec2 cultmath_lerp(vec2 a, vec2 b, vec2 t)
{
    return mix(a, b, t);
}

vec3 cultmath_lerp(vec3 a, vec3 b, vec3 t)
{
    return mix(a, b, t);
}

vec4 cultmath_lerp(vec4 a, vec4 b, vec4 t)
{
    return mix(a, b, t);
}

// Clamps each component to [0, 1].
float cultmath_saturate(float x)
{
    return clamp(x, 0.0, 1.0);
}

vec2 cultmath_saturate(vec2 x)
{
    return clamp(x, 0.0, 1.0);
}

vec3 cultmath_saturate(vec3 x)
{
    return clamp(x, 0.0, 1.0);
}

vec4 cultmath_saturate(vec4 x)
{
    return clamp(x, 0.0, 1.0);
}

// Blends the values at the corners (0, 0), (1, 0), (0, 1) and (1, 1) of the unit square.
float cultmath_bilerp(vec4 corners, vec2 t)
{
    return mix(mix(corners.x, corners.y, t.x), mix(corners.z, corners.w, t.x), t.y);
}

// The t at which lerp(a, b, t) is x, or 0 where a equals b.
float cultmath_unlerp(float a, float b, float x)
{
    return a == b ? 0.0 : (x - a) / (b - a);
}

// A straight ramp from 0 at edge0 to 1 at edge1, and a hard step where the two are equal.
float cultmath_linearstep(float edge0, float edge1, float x)
{
    return edge0 == edge1 ? step(edge0, x) : hlsl_saturate(cultmath_unlerp(edge0, edge1, x));
}

// The quintic ramp from 0 to 1 whose first and second derivatives vanish at both ends.
float cultmath_smootherstep(float x)
{
    float t = clamp(x, 0.0, 1.0);
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

vec2 cultmath_smootherstep(vec2 x)
{
    return vec2(cultmath_smootherstep(x.x), cultmath_smootherstep(x.y));
}

vec3 cultmath_smootherstep(vec3 x)
{
    return vec3(cultmath_smootherstep(x.xy), cultmath_smootherstep(x.z));
}

float cultmath_smootherstep(float edge0, float edge1, float x)
{
    return cultmath_smootherstep(cultmath_linearstep(edge0, edge1, x));
}

// The derivative of cultmath_smootherstep(x).
float cultmath_smootherstep_slope(float x)
{
    float t = clamp(x, 0.0, 1.0);
    float hump = t * (1.0 - t);
    return 30.0 * hump * hump;
}

// The x in [0, 1] at which smoothstep(0, 1, x) is y.
float cultmath_smoothstep_inverse(float y)
{
    return 0.5 + sin(asin(2.0 * clamp(y, 0.0, 1.0) - 1.0) / 3.0);
}

// A smooth bump: 1 at the centre, and 0 from `radius` away.
float cultmath_pulse(float centre, float radius, float x)
{
    return 1.0 - cultmath_smootherstep(abs(x - centre) / max(radius, CULTMATH_EPSILON));
}

// floor(x), with the last `softness` of each step, from 0 to 1, rising smoothly to the next.
float cultmath_stairs(float x, float softness)
{
    return floor(x) + cultmath_smootherstep(1.0 - clamp(softness, 0.0, 1.0), 1.0, fract(x));
}

// Bends [0, 1] so that 0.5 maps to `middle`.
float cultmath_bias(float x, float middle)
{
    float t = clamp(x, 0.0, 1.0);
    float m = clamp(middle, CULTMATH_EPSILON, 1.0 - CULTMATH_EPSILON);
    return t * m / (t * m + (1.0 - t) * (1.0 - m));
}

// An S-curve on [0, 1]: straight at a contrast of 0.5, steeper in the middle above it.
float cultmath_gain(float x, float contrast)
{
    float away = cultmath_bias(abs(2.0 * x - 1.0), contrast);
    return 0.5 + 0.5 * (x < 0.5 ? -away : away);
}

// The same angle in [-pi, pi).
float cultmath_wrap_angle(float angle)
{
    return angle - CULTMATH_TAU * floor((angle + CULTMATH_PI) / CULTMATH_TAU);
}

// The unit vector along v, or zero where v has no length.
vec2 cultmath_normalize(vec2 v)
{
    float size = length(v);
    return size < CULTMATH_EPSILON ? vec2(0.0, 0.0) : v / size;
}

vec3 cultmath_normalize(vec3 v)
{
    float size = length(v);
    return size < CULTMATH_EPSILON ? vec3(0.0, 0.0, 0.0) : v / size;
}

// Turns v anticlockwise: in the plane, or as seen from the tip of a unit axis.
vec2 cultmath_rotate(vec2 v, float angle)
{
    return cos(angle) * v + sin(angle) * vec2(-v.y, v.x);
}

vec3 cultmath_rotate(vec3 v, vec3 axis, float angle)
{
    vec3 along = dot(v, axis) * axis;
    return along + cos(angle) * (v - along) + sin(angle) * cross(axis, v);
}

// Completes a unit normal to the right-handed frame (tangent, bitangent, normal).
void cultmath_basis(vec3 normal, out vec3 tangent, out vec3 bitangent)
{
    vec3 aside = abs(normal.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0);
    tangent = cultmath_normalize(cross(aside, normal));
    bitangent = cross(normal, tangent);
}

// The share of a gap that closes in dt seconds, when it halves every half_life seconds.
float cultmath_decay(float half_life, float dt)
{
    return 1.0 - exp2(-max(dt, 0.0) / max(half_life, CULTMATH_EPSILON));
}

// Eases toward a target at the same pace whatever the frame rate.
float cultmath_damp(float current, float target, float half_life, float dt)
{
    return mix(current, target, cultmath_decay(half_life, dt));
}

vec3 cultmath_damp(vec3 current, vec3 target, float half_life, float dt)
{
    return mix(current, target, cultmath_decay(half_life, dt));
}

// Eases toward an angle by the shorter way round.
float cultmath_damp_angle(float current, float target, float half_life, float dt)
{
    return current + cultmath_wrap_angle(target - current) * cultmath_decay(half_life, dt);
}

// Moves straight toward a target by at most `reach`, and never past it.
float cultmath_move_toward(float current, float target, float reach)
{
    float limit = max(reach, 0.0);
    return current + clamp(target - current, -limit, limit);
}

vec3 cultmath_move_toward(vec3 current, vec3 target, float reach)
{
    vec3 gap = target - current;
    return current + cultmath_normalize(gap) * clamp(reach, 0.0, length(gap));
}

// The exact position of a critically damped spring after dt seconds. `rate` is in 1 / seconds.
vec3 cultmath_spring(vec3 position, vec3 velocity, vec3 target, float rate, float dt, out vec3 new_velocity)
{
    float omega = max(rate, 0.0);
    float t = max(dt, 0.0);
    vec3 offset = position - target;
    vec3 drift = velocity + omega * offset;
    float fade = exp(-omega * t);
    new_velocity = (velocity - omega * t * drift) * fade;
    return target + (offset + t * drift) * fade;
}

float cultmath_spring(float position, float velocity, float target, float rate, float dt,
    out float new_velocity)
{
    vec3 speeds;
    vec3 moved = cultmath_spring(vec3(position), vec3(velocity), vec3(target), rate, dt, speeds);
    new_velocity = speeds.x;
    return moved.x;
}

// Quadratic and cubic Bezier curves, from the first point at t = 0 to the last at t = 1.
vec2 cultmath_bezier(vec2 a, vec2 b, vec2 c, float t)
{
    return mix(mix(a, b, t), mix(b, c, t), t);
}

vec3 cultmath_bezier(vec3 a, vec3 b, vec3 c, float t)
{
    return mix(mix(a, b, t), mix(b, c, t), t);
}

vec2 cultmath_bezier(vec2 a, vec2 b, vec2 c, vec2 d, float t)
{
    return cultmath_bezier(mix(a, b, t), mix(b, c, t), mix(c, d, t), t);
}

vec3 cultmath_bezier(vec3 a, vec3 b, vec3 c, vec3 d, float t)
{
    return cultmath_bezier(mix(a, b, t), mix(b, c, t), mix(c, d, t), t);
}

// The derivative of a cubic Bezier curve with respect to t.
vec2 cultmath_bezier_tangent(vec2 a, vec2 b, vec2 c, vec2 d, float t)
{
    return 3.0 * cultmath_bezier(b - a, c - b, d - c, t);
}

vec3 cultmath_bezier_tangent(vec3 a, vec3 b, vec3 c, vec3 d, float t)
{
    return 3.0 * cultmath_bezier(b - a, c - b, d - c, t);
}

// The cubic from a to b with the given slopes at its ends.
float cultmath_hermite(float a, float slope_a, float b, float slope_b, float t)
{
    float s = 1.0 - t;
    return mix(a, b, t * t * (3.0 - 2.0 * t)) + s * t * (s * slope_a - t * slope_b);
}

vec3 cultmath_hermite(vec3 a, vec3 slope_a, vec3 b, vec3 slope_b, float t)
{
    float s = 1.0 - t;
    return mix(a, b, t * t * (3.0 - 2.0 * t)) + s * t * (s * slope_a - t * slope_b);
}

// The span from b to c of the uniform Catmull-Rom spline, which passes through its points.
float cultmath_catmull_rom(float a, float b, float c, float d, float t)
{
    return cultmath_hermite(b, 0.5 * (c - a), c, 0.5 * (d - b), t);
}

vec3 cultmath_catmull_rom(vec3 a, vec3 b, vec3 c, vec3 d, float t)
{
    return cultmath_hermite(b, 0.5 * (c - a), c, 0.5 * (d - b), t);
}

// The weights of four neighbours in a uniform cubic B-spline, as for bicubic filtering.
vec4 cultmath_bspline_weights(float t)
{
    vec2 ends = vec2(1.0 - t, t);
    vec2 cubes = ends * ends * ends;
    vec2 inner = 4.0 - 6.0 * ends * ends + cubes * 3.0;
    return vec4(cubes.x, inner.y, inner.x, cubes.y) / 6.0;
}

// The span near b and c of the uniform cubic B-spline, whose curvature is continuous.
float cultmath_bspline(float a, float b, float c, float d, float t)
{
    return dot(cultmath_bspline_weights(t), vec4(a, b, c, d));
}

vec3 cultmath_bspline(vec3 a, vec3 b, vec3 c, vec3 d, float t)
{
    vec4 weights = cultmath_bspline_weights(t);
    return weights.x * a + weights.y * b + weights.z * c + weights.w * d;
}

// Integer hashes, the same on every GPU: a golden-ratio step, then two xorshift-multiply rounds
// with the multipliers of MurmurHash3. A vector is folded in from x onward.
uint cultmath_hash(uint key)
{
    uint bits = key + CULTMATH_GOLDEN;
    bits = (bits ^ (bits >> 16u)) * 0x85ebca6bu;
    bits = (bits ^ (bits >> 13u)) * 0xc2b2ae35u;
    return bits ^ (bits >> 16u);
}

uint cultmath_hash(uvec2 key)
{
    return cultmath_hash(cultmath_hash(key.x) ^ key.y);
}

uint cultmath_hash(uvec3 key)
{
    return cultmath_hash(cultmath_hash(key.xy) ^ key.z);
}

uint cultmath_hash(uvec4 key)
{
    return cultmath_hash(cultmath_hash(key.xyz) ^ key.w);
}

// The top 24 bits as a number in [0, 1).
float cultmath_unit_float(uint bits)
{
    return float(bits >> 8u) / 16777216.0;
}

// A number in [0, 1) for each lattice cell.
float cultmath_random(int cell)
{
    return cultmath_unit_float(cultmath_hash(uint(cell)));
}

float cultmath_random(ivec2 cell)
{
    return cultmath_unit_float(cultmath_hash(uvec2(cell)));
}

float cultmath_random(ivec3 cell)
{
    return cultmath_unit_float(cultmath_hash(uvec3(cell)));
}

// A point of the unit square or cube for each lattice cell, unrelated to cultmath_random.
vec2 cultmath_random_point(ivec2 cell)
{
    return vec2(cultmath_random(ivec3(cell, 0)), cultmath_random(ivec3(cell, 1)));
}

vec3 cultmath_random_point(ivec3 cell)
{
    uint seed = cultmath_hash(uvec3(cell));
    return vec3(
        cultmath_unit_float(cultmath_hash(seed)),
        cultmath_unit_float(cultmath_hash(seed ^ 1u)),
        cultmath_unit_float(cultmath_hash(seed ^ 2u)));
}

// A unit vector for each lattice cell, evenly spread over the circle or the sphere.
vec2 cultmath_random_direction(ivec2 cell)
{
    float angle = CULTMATH_TAU * cultmath_random(cell);
    return vec2(cos(angle), sin(angle));
}

vec3 cultmath_random_direction(ivec3 cell)
{
    vec3 draw = cultmath_random_point(cell);
    float angle = CULTMATH_TAU * draw.x;
    float height = 2.0 * draw.y - 1.0;
    return vec3(sqrt(1.0 - height * height) * vec2(cos(angle), sin(angle)), height);
}

// cultmath_random at the corners of a square, or of a cube's lower face, for cultmath_bilerp.
vec4 cultmath_random_corners(ivec2 cell)
{
    return vec4(
        cultmath_random(cell), cultmath_random(cell + ivec2(1, 0)),
        cultmath_random(cell + ivec2(0, 1)), cultmath_random(cell + ivec2(1, 1)));
}

vec4 cultmath_random_corners(ivec3 cell)
{
    return vec4(
        cultmath_random(cell), cultmath_random(cell + ivec3(1, 0, 0)),
        cultmath_random(cell + ivec3(0, 1, 0)), cultmath_random(cell + ivec3(1, 1, 0)));
}

// Value noise in [0, 1): cultmath_random at the lattice points, and a smooth blend between them.
float cultmath_value_noise(float x)
{
    int cell = hlsl_int(floor(x));
    return mix(cultmath_random(cell), cultmath_random(cell + 1), cultmath_smootherstep(fract(x)));
}

float cultmath_value_noise(vec2 p)
{
    return cultmath_bilerp(cultmath_random_corners(hlsl_int(floor(p))), cultmath_smootherstep(fract(p)));
}

float cultmath_value_noise(vec3 p)
{
    ivec3 cell = hlsl_int(floor(p));
    vec3 fade = cultmath_smootherstep(fract(p));
    vec4 lower = cultmath_random_corners(cell);
    vec4 upper = cultmath_random_corners(cell + ivec3(0, 0, 1));
    return cultmath_bilerp(mix(lower, upper, fade.z), fade.xy);
}

// Value noise in z, with its exact gradient in xy.
vec3 cultmath_value_noise_gradient(vec2 p)
{
    vec4 corners = cultmath_random_corners(hlsl_int(floor(p)));
    vec2 local = fract(p);
    vec2 fade = cultmath_smootherstep(local);
    vec2 slope = vec2(cultmath_smootherstep_slope(local.x), cultmath_smootherstep_slope(local.y));
    vec2 rise = mix(corners.yz - corners.x, corners.w - corners.zy, fade.yx);
    return vec3(rise * slope, cultmath_bilerp(corners, fade));
}

// What one corner adds to simplex noise at `offset` from it: gradient first, value last.
vec3 cultmath_simplex_corner(ivec2 corner, vec2 offset)
{
    vec2 direction = cultmath_random_direction(corner);
    float falloff = max(0.5 - dot(offset, offset), 0.0);
    float ramp = dot(direction, offset);
    return falloff * falloff * falloff * vec3(falloff * direction - 8.0 * ramp * offset, falloff * ramp);
}

vec4 cultmath_simplex_corner(ivec3 corner, vec3 offset)
{
    vec3 direction = cultmath_random_direction(corner);
    float falloff = max(0.5 - dot(offset, offset), 0.0);
    float ramp = dot(direction, offset);
    return falloff * falloff * falloff * vec4(falloff * direction - 8.0 * ramp * offset, falloff * ramp);
}

// Simplex noise in the last component, with its exact gradient before it.
vec3 cultmath_simplex_noise_gradient(vec2 p)
{
    vec2 base = floor(p + (p.x + p.y) * CULTMATH_SKEW);
    vec2 offset = p - base + (base.x + base.y) * CULTMATH_UNSKEW;
    ivec2 cell = hlsl_int(base);
    ivec2 turn = offset.x >= offset.y ? ivec2(1, 0) : ivec2(0, 1);
    vec3 sum = cultmath_simplex_corner(cell, offset);
    sum += cultmath_simplex_corner(cell + turn, offset - vec2(turn) + CULTMATH_UNSKEW);
    sum += cultmath_simplex_corner(cell + 1, offset - 1.0 + 2.0 * CULTMATH_UNSKEW);
    return 99.0 * sum;
}

vec4 cultmath_simplex_noise_gradient(vec3 p)
{
    vec3 base = floor(p + (p.x + p.y + p.z) / 3.0);
    vec3 offset = p - base + (base.x + base.y + base.z) / 6.0;
    ivec3 cell = hlsl_int(base);
    // The corners are reached by stepping along the axes from the largest offset to the least.
    int x_over_y = int(offset.x >= offset.y);
    int x_over_z = int(offset.x >= offset.z);
    int y_over_z = int(offset.y >= offset.z);
    ivec3 rank = ivec3(x_over_y + x_over_z, 1 - x_over_y + y_over_z, 2 - x_over_z - y_over_z);
    vec4 sum = vec4(0.0);
    for (int steps = 0; steps < 4; steps++)
    {
        ivec3 corner = clamp(rank + steps - 2, 0, 1);
        sum += cultmath_simplex_corner(cell + corner, offset - vec3(corner) + float(steps) / 6.0);
    }
    return 107.0 * sum;
}

// Simplex noise in [-1, 1].
float cultmath_simplex_noise(vec2 p)
{
    return cultmath_simplex_noise_gradient(p).z;
}

float cultmath_simplex_noise(vec3 p)
{
    return cultmath_simplex_noise_gradient(p).w;
}

// A swirling velocity field without sources or sinks: it follows the contours of simplex noise.
vec2 cultmath_curl_noise(vec2 p)
{
    vec3 field = cultmath_simplex_noise_gradient(p);
    return vec2(field.y, -field.x);
}

// The distances to the two nearest feature points, and cultmath_random of the nearest one's cell.
struct CultMathCell
{
    float nearest;
    float second;
    float id;
};

// Takes one more feature point into account.
CultMathCell cultmath_cell_insert(CultMathCell found, float gap, float id)
{
    found.second = min(found.second, max(found.nearest, gap));
    if (gap < found.nearest)
    {
        found.nearest = gap;
        found.id = id;
    }
    return found;
}

// Cellular noise. Each cell has one feature point: at its centre for a jitter of 0, anywhere in it
// for 1. Only adjacent cells are searched, so a jitter near 1 rarely overlooks a closer point.
CultMathCell cultmath_cellular_noise(vec2 p, float jitter)
{
    ivec2 home = hlsl_int(floor(p));
    CultMathCell found = CultMathCell(CULTMATH_FAR, CULTMATH_FAR, 0.0);
    for (int i = 0; i < 9; i++)
    {
        ivec2 shift = ivec2(hlsl_rem(i, 3), i / 3) - 1;
        vec2 feature = vec2(shift) + 0.5 + clamp(jitter, 0.0, 1.0) * (cultmath_random_point(home + shift) - 0.5);
        found = cultmath_cell_insert(found, distance(feature, fract(p)), cultmath_random(home + shift));
    }
    return found;
}

CultMathCell cultmath_cellular_noise(vec3 p, float jitter)
{
    ivec3 home = hlsl_int(floor(p));
    CultMathCell found = CultMathCell(CULTMATH_FAR, CULTMATH_FAR, 0.0);
    for (int i = 0; i < 27; i++)
    {
        ivec3 shift = ivec3(hlsl_rem(i, 3), hlsl_rem(i / 3, 3), i / 9) - 1;
        vec3 feature = vec3(shift) + 0.5 + clamp(jitter, 0.0, 1.0) * (cultmath_random_point(home + shift) - 0.5);
        found = cultmath_cell_insert(found, distance(feature, fract(p)), cultmath_random(home + shift));
    }
    return found;
}

// Fractal simplex noise in z, with its exact gradient in xy. Each octave has twice the frequency
// of the last and `roughness`, from 0 to 1, times its weight. The weights sum to 1.
vec3 cultmath_fbm_gradient(vec2 p, int octaves, float roughness)
{
    vec3 sum = vec3(0.0);
    float total = 0.0;
    float weight = 1.0;
    float frequency = 1.0;
    for (int octave = 0; octave < clamp(octaves, 1, CULTMATH_MAX_OCTAVES); octave++)
    {
        // The shift keeps the octaves' lattices from lining up at the origin.
        vec3 layer = cultmath_simplex_noise_gradient(frequency * p + 7.25 * float(octave));
        sum += weight * vec3(frequency * layer.xy, layer.z);
        total += weight;
        weight *= clamp(roughness, 0.0, 1.0);
        frequency *= 2.0;
    }
    return sum / total;
}

// Fractal simplex noise in [-1, 1], with octaves as in cultmath_fbm_gradient.
float cultmath_fbm(vec2 p, int octaves, float roughness)
{
    return cultmath_fbm_gradient(p, octaves, roughness).z;
}

float cultmath_fbm(vec3 p, int octaves, float roughness)
{
    float sum = 0.0;
    float total = 0.0;
    float weight = 1.0;
    for (int octave = 0; octave < clamp(octaves, 1, CULTMATH_MAX_OCTAVES); octave++)
    {
        sum += weight * cultmath_simplex_noise(p + 7.25 * float(octave));
        total += weight;
        weight *= clamp(roughness, 0.0, 1.0);
        p *= 2.0;
    }
    return sum / total;
}

// Fractal noise in [0, 1] with sharp crests, as of mountains, where an octave crosses zero.
float cultmath_ridged_fbm(vec2 p, int octaves, float roughness)
{
    float sum = 0.0;
    float total = 0.0;
    float weight = 1.0;
    for (int octave = 0; octave < clamp(octaves, 1, CULTMATH_MAX_OCTAVES); octave++)
    {
        float crest = 1.0 - abs(cultmath_simplex_noise(p + 7.25 * float(octave)));
        sum += weight * crest * crest;
        total += weight;
        weight *= clamp(roughness, 0.0, 1.0);
        p *= 2.0;
    }
    return sum / total;
}

// min(a, b), rounded by a parabola where the two are within `width`. `blend` is b's share, for
// mixing materials.
float cultmath_smooth_min(float a, float b, float width, out float blend)
{
    float span = max(width, CULTMATH_EPSILON);
    float overlap = clamp(1.0 - abs(a - b) / span, 0.0, 1.0);
    blend = a < b ? 0.5 * overlap : 1.0 - 0.5 * overlap;
    return min(a, b) - 0.25 * span * overlap * overlap;
}

float cultmath_smooth_min(float a, float b, float width)
{
    float blend;
    return cultmath_smooth_min(a, b, width, blend);
}

// For two fields in w with their gradients in xyz.
vec4 cultmath_smooth_min(vec4 a, vec4 b, float width)
{
    float blend;
    float value = cultmath_smooth_min(a.w, b.w, width, blend);
    return vec4(mix(a.xyz, b.xyz, blend), value);
}

// max(a, b), rounded likewise.
float cultmath_smooth_max(float a, float b, float width)
{
    return -cultmath_smooth_min(-a, -b, width);
}

// The exponential smooth minimum, which gives the same result in any order over many values.
float cultmath_soft_min(float a, float b, float width)
{
    float span = max(width, CULTMATH_EPSILON);
    return min(a, b) - span * log2(1.0 + exp2(-abs(a - b) / span));
}

// Power diagrams. A site is (position, radius), and its power at p is |p - position|^2 - radius^2.
float cultmath_power_distance(vec3 p, vec4 site)
{
    vec3 offset = p - site.xyz;
    return dot(offset, offset) - site.w * site.w;
}

// The index of the site of least power among the first `count`: the first of equals, or -1 of
// none. `count` must not exceed the array's length.
int cultmath_power_owner(vec3 p, vec4 sites[CULTMATH_MAX_SITES], int count)
{
    int owner = -1;
    float least = 0.0;
    for (int i = 0; i < count; i++)
    {
        float power = cultmath_power_distance(p, sites[i]);
        if (owner < 0 || power < least)
        {
            owner = i;
            least = power;
        }
    }
    return owner;
}

// The distance from p to the plane where two sites have equal power in w, positive on the owner's
// side, and its gradient in xyz. Concentric sites have no such plane: (0, 0, 0, CULTMATH_FAR).
vec4 cultmath_power_plane(vec3 p, vec4 owner, vec4 other)
{
    vec3 axis = owner.xyz - other.xyz;
    float gap = length(axis);
    if (gap < CULTMATH_EPSILON)
        return vec4(0.0, 0.0, 0.0, CULTMATH_FAR);
    float lead = cultmath_power_distance(p, other) - cultmath_power_distance(p, owner);
    return vec4(axis, 0.5 * lead) / gap;
}

// The distance from p to the nearest border of the cell that holds it in w, and its gradient in
// xyz, or (0, 0, 0, CULTMATH_FAR) without a border. `count` must not exceed the array's length.
vec4 cultmath_power_border(vec3 p, vec4 sites[CULTMATH_MAX_SITES], int count)
{
    int owner = cultmath_power_owner(p, sites, count);
    vec4 nearest = vec4(0.0, 0.0, 0.0, CULTMATH_FAR);
    for (int i = 0; i < count; i++)
    {
        vec4 border = cultmath_power_plane(p, sites[owner], sites[i]);
        if (border.w < nearest.w)
            nearest = border;
    }
    return nearest;
}

// A lattice cell's site in the plane z = 0, anywhere in the cell, of a radius up to `spread`.
vec4 cultmath_power_site(ivec2 cell, float spread)
{
    return vec4(vec2(cell) + cultmath_random_point(cell), 0.0, clamp(spread, 0.0, 1.0) * cultmath_random(cell));
}

// An endless power diagram of those sites, like cracked mud: cultmath_random of the owner's cell
// in x, and the distance to its nearest border in y. `spread`, from 0 to 1, varies the cells' sizes.
vec2 cultmath_power_cells(vec2 p, float spread)
{
    ivec2 home = hlsl_int(floor(p));
    ivec2 owner = home;
    float least = CULTMATH_FAR;
    for (int i = 0; i < 25; i++)
    {
        ivec2 cell = home + ivec2(hlsl_rem(i, 5), i / 5) - 2;
        float power = cultmath_power_distance(vec3(p, 0.0), cultmath_power_site(cell, spread));
        if (power < least)
        {
            owner = cell;
            least = power;
        }
    }
    vec4 site = cultmath_power_site(owner, spread);
    float nearest = CULTMATH_FAR;
    for (int j = 0; j < 25; j++)
    {
        vec4 other = cultmath_power_site(home + ivec2(hlsl_rem(j, 5), j / 5) - 2, spread);
        nearest = min(nearest, cultmath_power_plane(vec3(p, 0.0), site, other).w);
    }
    return vec2(cultmath_random(owner), nearest);
}

// Interval arithmetic: bounds on a function over a whole region, for culling and safe ray steps.
// Bounds are not rounded outward, so they hold to within rounding error.

// Every number from low to high.
struct CultMathInterval
{
    float low;
    float high;
};

// The interval between two numbers in either order, or of one number alone.
CultMathInterval cultmath_interval(float a, float b)
{
    CultMathInterval result = CultMathInterval(hlsl_min(a, b), hlsl_max(a, b));
    return result;
}

CultMathInterval cultmath_interval(float x)
{
    return cultmath_interval(x, x);
}

// An interval's size, its middle, and whether it holds x, ends included.
float cultmath_interval_width(CultMathInterval a)
{
    return a.high - a.low;
}

float cultmath_interval_middle(CultMathInterval a)
{
    return 0.5 * (a.low + a.high);
}

bool cultmath_interval_contains(CultMathInterval a, float x)
{
    return a.low <= x && x <= a.high;
}

// The least interval that holds both.
CultMathInterval cultmath_interval_hull(CultMathInterval a, CultMathInterval b)
{
    return cultmath_interval(hlsl_min(a.low, b.low), hlsl_max(a.high, b.high));
}

// Whether the two meet. `between` is what they share if they do, and else the gap that parts them.
bool cultmath_interval_overlap(CultMathInterval a, CultMathInterval b, out CultMathInterval between)
{
    float low = max(a.low, b.low);
    float high = min(a.high, b.high);
    between = cultmath_interval(low, high);
    return low <= high;
}

// Arithmetic: each result holds the operation's value for every choice of operands.
CultMathInterval cultmath_interval_add(CultMathInterval a, CultMathInterval b)
{
    return cultmath_interval(a.low + b.low, a.high + b.high);
}

CultMathInterval cultmath_interval_sub(CultMathInterval a, CultMathInterval b)
{
    return cultmath_interval(a.low - b.high, a.high - b.low);
}

CultMathInterval cultmath_interval_mul(CultMathInterval a, float factor)
{
    return cultmath_interval(a.low * factor, a.high * factor);
}

CultMathInterval cultmath_interval_mul(CultMathInterval a, CultMathInterval b)
{
    return cultmath_interval_hull(cultmath_interval_mul(a, b.low), cultmath_interval_mul(a, b.high));
}

// A divisor that holds zero gives everything within CULTMATH_FAR.
CultMathInterval cultmath_interval_div(CultMathInterval a, CultMathInterval b)
{
    if (min(b.low, b.high) <= 0.0 && max(b.low, b.high) >= 0.0)
        return cultmath_interval(-CULTMATH_FAR, CULTMATH_FAR);
    return cultmath_interval_hull(
        cultmath_interval(a.low / b.low, a.high / b.low),
        cultmath_interval(a.low / b.high, a.high / b.high));
}

// The ranges of abs, min and max, which build boxes, unions and intersections of shapes.
CultMathInterval cultmath_interval_abs(CultMathInterval a)
{
    return cultmath_interval(max(max(a.low, -a.high), 0.0), max(-a.low, a.high));
}

CultMathInterval cultmath_interval_min(CultMathInterval a, CultMathInterval b)
{
    return cultmath_interval(min(a.low, b.low), min(a.high, b.high));
}

CultMathInterval cultmath_interval_max(CultMathInterval a, CultMathInterval b)
{
    return cultmath_interval(max(a.low, b.low), max(a.high, b.high));
}

// The range of x * x. It is tighter than multiplying an interval by itself.
CultMathInterval cultmath_interval_square(CultMathInterval a)
{
    CultMathInterval size = cultmath_interval_abs(a);
    return cultmath_interval(size.low * size.low, size.high * size.high);
}

// The range of sqrt(max(x, 0)).
CultMathInterval cultmath_interval_sqrt(CultMathInterval a)
{
    return cultmath_interval(sqrt(max(a.low, 0.0)), sqrt(max(a.high, 0.0)));
}

// The range of exp(x).
CultMathInterval cultmath_interval_exp(CultMathInterval a)
{
    return cultmath_interval(exp(a.low), exp(a.high));
}

// The ranges of cosine and sine, with any crest or trough between the ends.
CultMathInterval cultmath_interval_cosine(CultMathInterval a)
{
    CultMathInterval result = cultmath_interval(cos(a.low), cos(a.high));
    vec2 turns = vec2(a.low, a.high) / CULTMATH_TAU;
    if (ceil(turns.x) <= turns.y)
        result.high = 1.0;
    if (ceil(turns.x - 0.5) <= turns.y - 0.5)
        result.low = -1.0;
    return result;
}

CultMathInterval cultmath_interval_sine(CultMathInterval a)
{
    return cultmath_interval_cosine(cultmath_interval_sub(a, cultmath_interval(0.5 * CULTMATH_PI)));
}

// The range of length(p) over a box.
CultMathInterval cultmath_interval_length(CultMathInterval x, CultMathInterval y, CultMathInterval z)
{
    CultMathInterval level = cultmath_interval_add(cultmath_interval_square(x), cultmath_interval_square(y));
    return cultmath_interval_sqrt(cultmath_interval_add(level, cultmath_interval_square(z)));
}

// Affine arithmetic: bounds that remember how a value depends on up to three inputs, so that
// x - x is zero and small regions get far tighter bounds than intervals give.

// centre + dot(terms, e) + error * u, for unknown e and u in [-1, 1]. All forms share one e, while
// each has a u of its own.
struct CultMathAffine
{
    float centre;
    vec3 terms;
    float error;
};

// A form from its members, or a known number.
CultMathAffine cultmath_affine(float centre, vec3 terms, float error)
{
    CultMathAffine result = CultMathAffine(centre, terms, abs(error));
    return result;
}

CultMathAffine cultmath_affine(float x)
{
    return cultmath_affine(x, vec3(0.0, 0.0, 0.0), 0.0);
}

// Input number `axis`, from 0 to 2, as it varies over a range.
CultMathAffine cultmath_affine_input(CultMathInterval range, int axis)
{
    vec3 terms = vec3(0.0);
    terms[clamp(axis, 0, 2)] = 0.5 * cultmath_interval_width(range);
    return cultmath_affine(cultmath_interval_middle(range), terms, 0.0);
}

// How far a form can stray from its centre.
float cultmath_affine_radius(CultMathAffine a)
{
    return dot(abs(a.terms), vec3(1.0, 1.0, 1.0)) + abs(a.error);
}

// Every value that a form can take.
CultMathInterval cultmath_affine_range(CultMathAffine a)
{
    float radius = cultmath_affine_radius(a);
    return cultmath_interval(a.centre - radius, a.centre + radius);
}

// slope * a + offset, for an offset anywhere in an interval. The curved functions below bound
// themselves by such a band.
CultMathAffine cultmath_affine_band(CultMathAffine a, float slope, CultMathInterval offset)
{
    return cultmath_affine(
        slope * a.centre + cultmath_interval_middle(offset), slope * a.terms,
        abs(slope * a.error) + 0.5 * cultmath_interval_width(offset));
}

// Arithmetic. Only the product of two forms adds error.
CultMathAffine cultmath_affine_add(CultMathAffine a, CultMathAffine b)
{
    return cultmath_affine(a.centre + b.centre, a.terms + b.terms, a.error + b.error);
}

CultMathAffine cultmath_affine_sub(CultMathAffine a, CultMathAffine b)
{
    return cultmath_affine(a.centre - b.centre, a.terms - b.terms, a.error + b.error);
}

CultMathAffine cultmath_affine_mul(CultMathAffine a, float factor)
{
    return cultmath_affine(a.centre * factor, a.terms * factor, a.error * factor);
}

CultMathAffine cultmath_affine_mul(CultMathAffine a, CultMathAffine b)
{
    float carried = abs(a.centre) * b.error + abs(b.centre) * a.error;
    float curved = cultmath_affine_radius(a) * cultmath_affine_radius(b);
    return cultmath_affine(a.centre * b.centre, a.centre * b.terms + b.centre * a.terms, carried + curved);
}

// x * x, which lies between its tangent at the centre and its chord.
CultMathAffine cultmath_affine_square(CultMathAffine a)
{
    float radius = cultmath_affine_radius(a);
    float tangent = -a.centre * a.centre;
    return cultmath_affine_band(a, 2.0 * a.centre, cultmath_interval(tangent, tangent + radius * radius));
}

// abs(x), which lies between its chord and the parallel through the origin.
CultMathAffine cultmath_affine_abs(CultMathAffine a)
{
    CultMathInterval range = cultmath_affine_range(a);
    if (range.low >= 0.0 || range.high <= 0.0)
        return cultmath_affine_mul(a, range.low >= 0.0 ? 1.0 : -1.0);
    float slope = (range.high + range.low) / cultmath_interval_width(range);
    return cultmath_affine_band(a, slope, cultmath_interval(0.0, range.high * (1.0 - slope)));
}

// sqrt(x) where x is not negative, which lies between its chord and the parallel tangent.
CultMathAffine cultmath_affine_sqrt(CultMathAffine a)
{
    CultMathInterval roots = cultmath_interval_sqrt(cultmath_affine_range(a));
    float sum = roots.low + roots.high;
    if (sum < CULTMATH_EPSILON)
        return cultmath_affine_band(a, 0.0, roots);
    return cultmath_affine_band(a, 1.0 / sum, cultmath_interval(roots.low * roots.high / sum, 0.25 * sum));
}

// min(a, b) and max(a, b), as (a + b -+ |a - b|) / 2.
CultMathAffine cultmath_affine_min(CultMathAffine a, CultMathAffine b)
{
    CultMathAffine gap = cultmath_affine_abs(cultmath_affine_sub(a, b));
    return cultmath_affine_mul(cultmath_affine_sub(cultmath_affine_add(a, b), gap), 0.5);
}

CultMathAffine cultmath_affine_max(CultMathAffine a, CultMathAffine b)
{
    CultMathAffine gap = cultmath_affine_abs(cultmath_affine_sub(a, b));
    return cultmath_affine_mul(cultmath_affine_add(cultmath_affine_add(a, b), gap), 0.5);
}

#endif
