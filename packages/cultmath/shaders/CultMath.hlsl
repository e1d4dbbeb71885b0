// CultMath: interpolation, splines, hashes, noise and power diagrams for shaders.
// Angles are in radians, and a function that returns a field with its gradient puts the gradient
// first and the value last.

#ifndef CULTMATH_HLSL
#define CULTMATH_HLSL

// The length of a site array. Define it before including to choose another.
#ifndef CULTMATH_MAX_SITES
#define CULTMATH_MAX_SITES 128
#endif

static const float CULTMATH_PI = 3.1415927;
static const float CULTMATH_TAU = 6.2831855;
// Lengths and widths below this count as zero.
static const float CULTMATH_EPSILON = 1e-6;
// The distance to something that does not exist.
static const float CULTMATH_FAR = 1e30;
// 2^32 divided by the golden ratio.
static const uint CULTMATH_GOLDEN = 0x9e3779b9u;
// Fractal sums stop here, however many octaves are asked for.
static const int CULTMATH_MAX_OCTAVES = 10;
// From the plane to the lattice of triangles, (sqrt(3) - 1) / 2, and back, (3 - sqrt(3)) / 6.
static const float CULTMATH_SKEW = 0.3660254;
static const float CULTMATH_UNSKEW = 0.21132487;

// Linear interpolation: a at t = 0 and b at t = 1. It extrapolates beyond them.
float cultmath_lerp(float a, float b, float t) { return lerp(a, b, t); }
float2 cultmath_lerp(float2 a, float2 b, float t) { return lerp(a, b, t); }
float3 cultmath_lerp(float3 a, float3 b, float t) { return lerp(a, b, t); }
float4 cultmath_lerp(float4 a, float4 b, float t) { return lerp(a, b, t); }
float2 cultmath_lerp(float2 a, float2 b, float2 t) { return lerp(a, b, t); }
float3 cultmath_lerp(float3 a, float3 b, float3 t) { return lerp(a, b, t); }
float4 cultmath_lerp(float4 a, float4 b, float4 t) { return lerp(a, b, t); }

// Clamps each component to [0, 1].
float cultmath_saturate(float x) { return saturate(x); }
float2 cultmath_saturate(float2 x) { return saturate(x); }
float3 cultmath_saturate(float3 x) { return saturate(x); }
float4 cultmath_saturate(float4 x) { return saturate(x); }

// Blends the values at the corners (0, 0), (1, 0), (0, 1) and (1, 1) of the unit square.
float cultmath_bilerp(float4 corners, float2 t)
{
    return lerp(lerp(corners.x, corners.y, t.x), lerp(corners.z, corners.w, t.x), t.y);
}

// The t at which lerp(a, b, t) is x, or 0 where a equals b.
float cultmath_unlerp(float a, float b, float x)
{
    return a == b ? 0.0 : (x - a) / (b - a);
}

// A straight ramp from 0 at edge0 to 1 at edge1, and a hard step where the two are equal.
float cultmath_linearstep(float edge0, float edge1, float x)
{
    return edge0 == edge1 ? step(edge0, x) : saturate(cultmath_unlerp(edge0, edge1, x));
}

// The quintic ramp from 0 to 1 whose first and second derivatives vanish at both ends.
float cultmath_smootherstep(float x)
{
    float t = saturate(x);
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

float2 cultmath_smootherstep(float2 x)
{
    return float2(cultmath_smootherstep(x.x), cultmath_smootherstep(x.y));
}

float3 cultmath_smootherstep(float3 x)
{
    return float3(cultmath_smootherstep(x.xy), cultmath_smootherstep(x.z));
}

float cultmath_smootherstep(float edge0, float edge1, float x)
{
    return cultmath_smootherstep(cultmath_linearstep(edge0, edge1, x));
}

// The derivative of cultmath_smootherstep(x).
float cultmath_smootherstep_slope(float x)
{
    float t = saturate(x);
    float hump = t * (1.0 - t);
    return 30.0 * hump * hump;
}

// The x in [0, 1] at which smoothstep(0, 1, x) is y.
float cultmath_smoothstep_inverse(float y)
{
    return 0.5 + sin(asin(2.0 * saturate(y) - 1.0) / 3.0);
}

// A smooth bump: 1 at the centre, and 0 from `radius` away.
float cultmath_pulse(float centre, float radius, float x)
{
    return 1.0 - cultmath_smootherstep(abs(x - centre) / max(radius, CULTMATH_EPSILON));
}

// floor(x), with the last `softness` of each step, from 0 to 1, rising smoothly to the next.
float cultmath_stairs(float x, float softness)
{
    return floor(x) + cultmath_smootherstep(1.0 - saturate(softness), 1.0, frac(x));
}

// Bends [0, 1] so that 0.5 maps to `middle`.
float cultmath_bias(float x, float middle)
{
    float t = saturate(x);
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
float2 cultmath_normalize(float2 v)
{
    float size = length(v);
    return size < CULTMATH_EPSILON ? float2(0.0, 0.0) : v / size;
}

float3 cultmath_normalize(float3 v)
{
    float size = length(v);
    return size < CULTMATH_EPSILON ? float3(0.0, 0.0, 0.0) : v / size;
}

// Turns v anticlockwise: in the plane, or as seen from the tip of a unit axis.
float2 cultmath_rotate(float2 v, float angle)
{
    return cos(angle) * v + sin(angle) * float2(-v.y, v.x);
}

float3 cultmath_rotate(float3 v, float3 axis, float angle)
{
    float3 along = dot(v, axis) * axis;
    return along + cos(angle) * (v - along) + sin(angle) * cross(axis, v);
}

// Completes a unit normal to the right-handed frame (tangent, bitangent, normal).
void cultmath_basis(float3 normal, out float3 tangent, out float3 bitangent)
{
    float3 aside = abs(normal.y) < 0.9 ? float3(0.0, 1.0, 0.0) : float3(1.0, 0.0, 0.0);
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
    return lerp(current, target, cultmath_decay(half_life, dt));
}

float3 cultmath_damp(float3 current, float3 target, float half_life, float dt)
{
    return lerp(current, target, cultmath_decay(half_life, dt));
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

float3 cultmath_move_toward(float3 current, float3 target, float reach)
{
    float3 gap = target - current;
    return current + cultmath_normalize(gap) * clamp(reach, 0.0, length(gap));
}

// The exact position of a critically damped spring after dt seconds. `rate` is in 1 / seconds.
float3 cultmath_spring(float3 position, float3 velocity, float3 target, float rate, float dt,
                       out float3 new_velocity)
{
    float omega = max(rate, 0.0);
    float t = max(dt, 0.0);
    float3 offset = position - target;
    float3 drift = velocity + omega * offset;
    float fade = exp(-omega * t);
    new_velocity = (velocity - omega * t * drift) * fade;
    return target + (offset + t * drift) * fade;
}

float cultmath_spring(float position, float velocity, float target, float rate, float dt,
                      out float new_velocity)
{
    float3 speeds;
    float3 moved = cultmath_spring(position.xxx, velocity.xxx, target.xxx, rate, dt, speeds);
    new_velocity = speeds.x;
    return moved.x;
}

// Quadratic and cubic Bezier curves, from the first point at t = 0 to the last at t = 1.
float2 cultmath_bezier(float2 a, float2 b, float2 c, float t)
{
    return lerp(lerp(a, b, t), lerp(b, c, t), t);
}

float3 cultmath_bezier(float3 a, float3 b, float3 c, float t)
{
    return lerp(lerp(a, b, t), lerp(b, c, t), t);
}

float2 cultmath_bezier(float2 a, float2 b, float2 c, float2 d, float t)
{
    return cultmath_bezier(lerp(a, b, t), lerp(b, c, t), lerp(c, d, t), t);
}

float3 cultmath_bezier(float3 a, float3 b, float3 c, float3 d, float t)
{
    return cultmath_bezier(lerp(a, b, t), lerp(b, c, t), lerp(c, d, t), t);
}

// The derivative of a cubic Bezier curve with respect to t.
float2 cultmath_bezier_tangent(float2 a, float2 b, float2 c, float2 d, float t)
{
    return 3.0 * cultmath_bezier(b - a, c - b, d - c, t);
}

float3 cultmath_bezier_tangent(float3 a, float3 b, float3 c, float3 d, float t)
{
    return 3.0 * cultmath_bezier(b - a, c - b, d - c, t);
}

// The cubic from a to b with the given slopes at its ends.
float cultmath_hermite(float a, float slope_a, float b, float slope_b, float t)
{
    float s = 1.0 - t;
    return lerp(a, b, t * t * (3.0 - 2.0 * t)) + s * t * (s * slope_a - t * slope_b);
}

float3 cultmath_hermite(float3 a, float3 slope_a, float3 b, float3 slope_b, float t)
{
    float s = 1.0 - t;
    return lerp(a, b, t * t * (3.0 - 2.0 * t)) + s * t * (s * slope_a - t * slope_b);
}

// The span from b to c of the uniform Catmull-Rom spline, which passes through its points.
float cultmath_catmull_rom(float a, float b, float c, float d, float t)
{
    return cultmath_hermite(b, 0.5 * (c - a), c, 0.5 * (d - b), t);
}

float3 cultmath_catmull_rom(float3 a, float3 b, float3 c, float3 d, float t)
{
    return cultmath_hermite(b, 0.5 * (c - a), c, 0.5 * (d - b), t);
}

// The weights of four neighbours in a uniform cubic B-spline, as for bicubic filtering.
float4 cultmath_bspline_weights(float t)
{
    float2 ends = float2(1.0 - t, t);
    float2 cubes = ends * ends * ends;
    float2 inner = 4.0 - 6.0 * ends * ends + 3.0 * cubes;
    return float4(cubes.x, inner.y, inner.x, cubes.y) / 6.0;
}

// The span near b and c of the uniform cubic B-spline, whose curvature is continuous.
float cultmath_bspline(float a, float b, float c, float d, float t)
{
    return dot(cultmath_bspline_weights(t), float4(a, b, c, d));
}

float3 cultmath_bspline(float3 a, float3 b, float3 c, float3 d, float t)
{
    float4 weights = cultmath_bspline_weights(t);
    return weights.x * a + weights.y * b + weights.z * c + weights.w * d;
}

// Integer hashes, the same on every GPU: a golden-ratio step, then two xorshift-multiply rounds
// with the multipliers of MurmurHash3. A vector is folded in from x onward.
uint cultmath_hash(uint key)
{
    uint bits = key + CULTMATH_GOLDEN;
    bits = (bits ^ (bits >> 16)) * 0x85ebca6bu;
    bits = (bits ^ (bits >> 13)) * 0xc2b2ae35u;
    return bits ^ (bits >> 16);
}

uint cultmath_hash(uint2 key) { return cultmath_hash(cultmath_hash(key.x) ^ key.y); }
uint cultmath_hash(uint3 key) { return cultmath_hash(cultmath_hash(key.xy) ^ key.z); }
uint cultmath_hash(uint4 key) { return cultmath_hash(cultmath_hash(key.xyz) ^ key.w); }

// The top 24 bits as a number in [0, 1).
float cultmath_unit_float(uint bits) { return float(bits >> 8) / 16777216.0; }

// A number in [0, 1) for each lattice cell.
float cultmath_random(int cell) { return cultmath_unit_float(cultmath_hash(uint(cell))); }
float cultmath_random(int2 cell) { return cultmath_unit_float(cultmath_hash(uint2(cell))); }
float cultmath_random(int3 cell) { return cultmath_unit_float(cultmath_hash(uint3(cell))); }

// A point of the unit square or cube for each lattice cell, unrelated to cultmath_random.
float2 cultmath_random_point(int2 cell)
{
    return float2(cultmath_random(int3(cell, 0)), cultmath_random(int3(cell, 1)));
}

float3 cultmath_random_point(int3 cell)
{
    uint seed = cultmath_hash(uint3(cell));
    return float3(cultmath_unit_float(cultmath_hash(seed)),
                  cultmath_unit_float(cultmath_hash(seed ^ 1u)),
                  cultmath_unit_float(cultmath_hash(seed ^ 2u)));
}

// A unit vector for each lattice cell, evenly spread over the circle or the sphere.
float2 cultmath_random_direction(int2 cell)
{
    float angle = CULTMATH_TAU * cultmath_random(cell);
    return float2(cos(angle), sin(angle));
}

float3 cultmath_random_direction(int3 cell)
{
    float3 draw = cultmath_random_point(cell);
    float angle = CULTMATH_TAU * draw.x;
    float height = 2.0 * draw.y - 1.0;
    return float3(sqrt(1.0 - height * height) * float2(cos(angle), sin(angle)), height);
}

// cultmath_random at the corners of a square, or of a cube's lower face, for cultmath_bilerp.
float4 cultmath_random_corners(int2 cell)
{
    return float4(cultmath_random(cell), cultmath_random(cell + int2(1, 0)),
                  cultmath_random(cell + int2(0, 1)), cultmath_random(cell + int2(1, 1)));
}

float4 cultmath_random_corners(int3 cell)
{
    return float4(cultmath_random(cell), cultmath_random(cell + int3(1, 0, 0)),
                  cultmath_random(cell + int3(0, 1, 0)), cultmath_random(cell + int3(1, 1, 0)));
}

// Value noise in [0, 1): cultmath_random at the lattice points, and a smooth blend between them.
float cultmath_value_noise(float x)
{
    int cell = int(floor(x));
    return lerp(cultmath_random(cell), cultmath_random(cell + 1), cultmath_smootherstep(frac(x)));
}

float cultmath_value_noise(float2 p)
{
    return cultmath_bilerp(cultmath_random_corners(int2(floor(p))), cultmath_smootherstep(frac(p)));
}

float cultmath_value_noise(float3 p)
{
    int3 cell = int3(floor(p));
    float3 fade = cultmath_smootherstep(frac(p));
    float4 lower = cultmath_random_corners(cell);
    float4 upper = cultmath_random_corners(cell + int3(0, 0, 1));
    return cultmath_bilerp(lerp(lower, upper, fade.z), fade.xy);
}

// Value noise in z, with its exact gradient in xy.
float3 cultmath_value_noise_gradient(float2 p)
{
    float4 corners = cultmath_random_corners(int2(floor(p)));
    float2 local = frac(p);
    float2 fade = cultmath_smootherstep(local);
    float2 slope = float2(cultmath_smootherstep_slope(local.x), cultmath_smootherstep_slope(local.y));
    float2 rise = lerp(corners.yz - corners.x, corners.w - corners.zy, fade.yx);
    return float3(rise * slope, cultmath_bilerp(corners, fade));
}

// What one corner adds to simplex noise at `offset` from it: gradient first, value last.
float3 cultmath_simplex_corner(int2 corner, float2 offset)
{
    float2 direction = cultmath_random_direction(corner);
    float falloff = max(0.5 - dot(offset, offset), 0.0);
    float ramp = dot(direction, offset);
    return falloff * falloff * falloff * float3(falloff * direction - 8.0 * ramp * offset, falloff * ramp);
}

float4 cultmath_simplex_corner(int3 corner, float3 offset)
{
    float3 direction = cultmath_random_direction(corner);
    float falloff = max(0.5 - dot(offset, offset), 0.0);
    float ramp = dot(direction, offset);
    return falloff * falloff * falloff * float4(falloff * direction - 8.0 * ramp * offset, falloff * ramp);
}

// Simplex noise in the last component, with its exact gradient before it.
float3 cultmath_simplex_noise_gradient(float2 p)
{
    float2 base = floor(p + (p.x + p.y) * CULTMATH_SKEW);
    float2 offset = p - base + (base.x + base.y) * CULTMATH_UNSKEW;
    int2 cell = int2(base);
    int2 turn = offset.x >= offset.y ? int2(1, 0) : int2(0, 1);
    float3 sum = cultmath_simplex_corner(cell, offset);
    sum += cultmath_simplex_corner(cell + turn, offset - float2(turn) + CULTMATH_UNSKEW);
    sum += cultmath_simplex_corner(cell + 1, offset - 1.0 + 2.0 * CULTMATH_UNSKEW);
    return 99.0 * sum;
}

float4 cultmath_simplex_noise_gradient(float3 p)
{
    float3 base = floor(p + (p.x + p.y + p.z) / 3.0);
    float3 offset = p - base + (base.x + base.y + base.z) / 6.0;
    int3 cell = int3(base);
    // The corners are reached by stepping along the axes from the largest offset to the least.
    int x_over_y = int(offset.x >= offset.y);
    int x_over_z = int(offset.x >= offset.z);
    int y_over_z = int(offset.y >= offset.z);
    int3 rank = int3(x_over_y + x_over_z, 1 - x_over_y + y_over_z, 2 - x_over_z - y_over_z);
    float4 sum = 0.0;
    for (int steps = 0; steps < 4; steps++)
    {
        int3 corner = clamp(rank + steps - 2, 0, 1);
        sum += cultmath_simplex_corner(cell + corner, offset - float3(corner) + float(steps) / 6.0);
    }
    return 107.0 * sum;
}

// Simplex noise in [-1, 1].
float cultmath_simplex_noise(float2 p) { return cultmath_simplex_noise_gradient(p).z; }
float cultmath_simplex_noise(float3 p) { return cultmath_simplex_noise_gradient(p).w; }

// A swirling velocity field without sources or sinks: it follows the contours of simplex noise.
float2 cultmath_curl_noise(float2 p)
{
    float3 field = cultmath_simplex_noise_gradient(p);
    return float2(field.y, -field.x);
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
CultMathCell cultmath_cellular_noise(float2 p, float jitter)
{
    int2 home = int2(floor(p));
    CultMathCell found = { CULTMATH_FAR, CULTMATH_FAR, 0.0 };
    for (int i = 0; i < 9; i++)
    {
        int2 shift = int2(i % 3, i / 3) - 1;
        float2 feature = float2(shift) + 0.5 + saturate(jitter) * (cultmath_random_point(home + shift) - 0.5);
        found = cultmath_cell_insert(found, distance(feature, frac(p)), cultmath_random(home + shift));
    }
    return found;
}

CultMathCell cultmath_cellular_noise(float3 p, float jitter)
{
    int3 home = int3(floor(p));
    CultMathCell found = { CULTMATH_FAR, CULTMATH_FAR, 0.0 };
    for (int i = 0; i < 27; i++)
    {
        int3 shift = int3(i % 3, i / 3 % 3, i / 9) - 1;
        float3 feature = float3(shift) + 0.5 + saturate(jitter) * (cultmath_random_point(home + shift) - 0.5);
        found = cultmath_cell_insert(found, distance(feature, frac(p)), cultmath_random(home + shift));
    }
    return found;
}

// Fractal simplex noise in z, with its exact gradient in xy. Each octave has twice the frequency
// of the last and `roughness`, from 0 to 1, times its weight. The weights sum to 1.
float3 cultmath_fbm_gradient(float2 p, int octaves, float roughness)
{
    float3 sum = 0.0;
    float total = 0.0;
    float weight = 1.0;
    float frequency = 1.0;
    for (int octave = 0; octave < clamp(octaves, 1, CULTMATH_MAX_OCTAVES); octave++)
    {
        // The shift keeps the octaves' lattices from lining up at the origin.
        float3 layer = cultmath_simplex_noise_gradient(frequency * p + 7.25 * float(octave));
        sum += weight * float3(frequency * layer.xy, layer.z);
        total += weight;
        weight *= saturate(roughness);
        frequency *= 2.0;
    }
    return sum / total;
}

// Fractal simplex noise in [-1, 1], with octaves as in cultmath_fbm_gradient.
float cultmath_fbm(float2 p, int octaves, float roughness)
{
    return cultmath_fbm_gradient(p, octaves, roughness).z;
}

float cultmath_fbm(float3 p, int octaves, float roughness)
{
    float sum = 0.0;
    float total = 0.0;
    float weight = 1.0;
    for (int octave = 0; octave < clamp(octaves, 1, CULTMATH_MAX_OCTAVES); octave++)
    {
        sum += weight * cultmath_simplex_noise(p + 7.25 * float(octave));
        total += weight;
        weight *= saturate(roughness);
        p *= 2.0;
    }
    return sum / total;
}

// Fractal noise in [0, 1] with sharp crests, as of mountains, where an octave crosses zero.
float cultmath_ridged_fbm(float2 p, int octaves, float roughness)
{
    float sum = 0.0;
    float total = 0.0;
    float weight = 1.0;
    for (int octave = 0; octave < clamp(octaves, 1, CULTMATH_MAX_OCTAVES); octave++)
    {
        float crest = 1.0 - abs(cultmath_simplex_noise(p + 7.25 * float(octave)));
        sum += weight * crest * crest;
        total += weight;
        weight *= saturate(roughness);
        p *= 2.0;
    }
    return sum / total;
}

// min(a, b), rounded by a parabola where the two are within `width`. `blend` is b's share, for
// mixing materials.
float cultmath_smooth_min(float a, float b, float width, out float blend)
{
    float span = max(width, CULTMATH_EPSILON);
    float overlap = saturate(1.0 - abs(a - b) / span);
    blend = a < b ? 0.5 * overlap : 1.0 - 0.5 * overlap;
    return min(a, b) - 0.25 * span * overlap * overlap;
}

float cultmath_smooth_min(float a, float b, float width)
{
    float blend;
    return cultmath_smooth_min(a, b, width, blend);
}

// For two fields in w with their gradients in xyz.
float4 cultmath_smooth_min(float4 a, float4 b, float width)
{
    float blend;
    float value = cultmath_smooth_min(a.w, b.w, width, blend);
    return float4(lerp(a.xyz, b.xyz, blend), value);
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
float cultmath_power_distance(float3 p, float4 site)
{
    float3 offset = p - site.xyz;
    return dot(offset, offset) - site.w * site.w;
}

// The index of the site of least power among the first `count`: the first of equals, or -1 of
// none. `count` must not exceed the array's length.
int cultmath_power_owner(float3 p, float4 sites[CULTMATH_MAX_SITES], int count)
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
float4 cultmath_power_plane(float3 p, float4 owner, float4 other)
{
    float3 axis = owner.xyz - other.xyz;
    float gap = length(axis);
    if (gap < CULTMATH_EPSILON)
    {
        return float4(0.0, 0.0, 0.0, CULTMATH_FAR);
    }
    float lead = cultmath_power_distance(p, other) - cultmath_power_distance(p, owner);
    return float4(axis, 0.5 * lead) / gap;
}

// The distance from p to the nearest border of the cell that holds it in w, and its gradient in
// xyz, or (0, 0, 0, CULTMATH_FAR) without a border. `count` must not exceed the array's length.
float4 cultmath_power_border(float3 p, float4 sites[CULTMATH_MAX_SITES], int count)
{
    int owner = cultmath_power_owner(p, sites, count);
    float4 nearest = float4(0.0, 0.0, 0.0, CULTMATH_FAR);
    for (int i = 0; i < count; i++)
    {
        float4 border = cultmath_power_plane(p, sites[owner], sites[i]);
        if (border.w < nearest.w)
        {
            nearest = border;
        }
    }
    return nearest;
}

// A lattice cell's site in the plane z = 0, anywhere in the cell, of a radius up to `spread`.
float4 cultmath_power_site(int2 cell, float spread)
{
    return float4(float2(cell) + cultmath_random_point(cell), 0.0, saturate(spread) * cultmath_random(cell));
}

// An endless power diagram of those sites, like cracked mud: cultmath_random of the owner's cell
// in x, and the distance to its nearest border in y. `spread`, from 0 to 1, varies the cells' sizes.
float2 cultmath_power_cells(float2 p, float spread)
{
    int2 home = int2(floor(p));
    int2 owner = home;
    float least = CULTMATH_FAR;
    for (int i = 0; i < 25; i++)
    {
        int2 cell = home + int2(i % 5, i / 5) - 2;
        float power = cultmath_power_distance(float3(p, 0.0), cultmath_power_site(cell, spread));
        if (power < least)
        {
            owner = cell;
            least = power;
        }
    }
    float4 site = cultmath_power_site(owner, spread);
    float nearest = CULTMATH_FAR;
    for (int j = 0; j < 25; j++)
    {
        float4 other = cultmath_power_site(home + int2(j % 5, j / 5) - 2, spread);
        nearest = min(nearest, cultmath_power_plane(float3(p, 0.0), site, other).w);
    }
    return float2(cultmath_random(owner), nearest);
}

// These files are not meant to be included by themselves.
#include "CultMath.Interval.hlsl"
#include "CultMath.Affine.hlsl"
#include "CultMath.Phacelle.hlsl"
#include "CultMath.Cycles.hlsl"

#endif
