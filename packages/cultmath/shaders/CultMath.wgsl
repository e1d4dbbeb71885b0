// CultMath core: interpolation, splines, noise, power diagrams and range arithmetic.

// Generated from shaders/CultMath.hlsl, shaders/CultMath.Interval.hlsl and shaders/CultMath.Affine.hlsl by `shaderport wgsl`. Edit the HLSL, not this file.

// CultMath: interpolation, splines, hashes, noise and power diagrams for shaders.
// Angles are in radians, and a function that returns a field with its gradient puts the gradient
// first and the value last.

// The length of a site array. Define it before including to choose another.
// An array length. To change it, build with -D CULTMATH_MAX_SITES=N.
const CULTMATH_MAX_SITES = 128;

// A number that is out of range becomes the nearest integer.
fn hlsl_int_f(x: f32) -> i32 {
    return select(0x7fffffff, i32(max(x, -2147483648.0)), x < 2147483648.0);
}

// A number that is out of range becomes the nearest integer.
fn hlsl_int_f2(x: vec2f) -> vec2i {
    return vec2i(hlsl_int_f(x.x), hlsl_int_f(x.y));
}

// A number that is out of range becomes the nearest integer.
fn hlsl_int_f3(x: vec3f) -> vec3i {
    return vec3i(hlsl_int_f(x.x), hlsl_int_f(x.y), hlsl_int_f(x.z));
}

// By its bits, since a compiler may assume that no float is NaN.
fn hlsl_isnan_f(x: f32) -> bool {
    return (bitcast<u32>(x) & 0x7fffffff) > 0x7f800000;
}

// If one operand is NaN, the result is the other.
fn hlsl_max_f(a: f32, b: f32) -> f32 {
    return max(select(a, b, hlsl_isnan_f(a)), select(b, a, hlsl_isnan_f(b)));
}

// If one operand is NaN, the result is the other.
fn hlsl_min_f(a: f32, b: f32) -> f32 {
    return min(select(a, b, hlsl_isnan_f(a)), select(b, a, hlsl_isnan_f(b)));
}

// A NaN comes out as 0.
fn hlsl_saturate_f(x: f32) -> f32 {
    return saturate(select(x, 0.0, hlsl_isnan_f(x)));
}

const CULTMATH_PI: f32 = 3.1415927;
const CULTMATH_TAU: f32 = 6.2831855;

// Lengths and widths below this count as zero.
const CULTMATH_EPSILON: f32 = 1e-6;

// The distance to something that does not exist.
const CULTMATH_FAR: f32 = 1e30;

// 2^32 divided by the golden ratio.
const CULTMATH_GOLDEN: u32 = 0x9e3779b9;

// Fractal sums stop here, however many octaves are asked for.
const CULTMATH_MAX_OCTAVES: i32 = 10;

// From the plane to the lattice of triangles, (sqrt(3) - 1) / 2, and back, (3 - sqrt(3)) / 6.
const CULTMATH_SKEW: f32 = 0.3660254;
const CULTMATH_UNSKEW: f32 = 0.21132487;

// Linear interpolation: a at t = 0 and b at t = 1. It extrapolates beyond them.
fn cultmath_lerp_fff(a: f32, b: f32, t: f32) -> f32 {
    return mix(a, b, t);
}

fn cultmath_lerp_f2f2f(a: vec2f, b: vec2f, t: f32) -> vec2f {
    return mix(a, b, t);
}

fn cultmath_lerp_f3f3f(a: vec3f, b: vec3f, t: f32) -> vec3f {
    return mix(a, b, t);
}

fn cultmath_lerp_f4f4f(a: vec4f, b: vec4f, t: f32) -> vec4f {
    return mix(a, b, t);
}

fn cultmath_lerp_f2f2f2(a: vec2f, b: vec2f, t: vec2f) -> vec2f {
    return mix(a, b, t);
}

fn cultmath_lerp_f3f3f3(a: vec3f, b: vec3f, t: vec3f) -> vec3f {
    return mix(a, b, t);
}

fn cultmath_lerp_f4f4f4(a: vec4f, b: vec4f, t: vec4f) -> vec4f {
    return mix(a, b, t);
}

// Clamps each component to [0, 1].
fn cultmath_saturate_f(x: f32) -> f32 {
    return saturate(x);
}

fn cultmath_saturate_f2(x: vec2f) -> vec2f {
    return saturate(x);
}

fn cultmath_saturate_f3(x: vec3f) -> vec3f {
    return saturate(x);
}

fn cultmath_saturate_f4(x: vec4f) -> vec4f {
    return saturate(x);
}

// Blends the values at the corners (0, 0), (1, 0), (0, 1) and (1, 1) of the unit square.
fn cultmath_bilerp(corners: vec4f, t: vec2f) -> f32 {
    return mix(mix(corners.x, corners.y, t.x), mix(corners.z, corners.w, t.x), t.y);
}

// The t at which lerp(a, b, t) is x, or 0 where a equals b.
fn cultmath_unlerp(a: f32, b: f32, x: f32) -> f32 {
    return select((x - a) / (b - a), 0.0, a == b);
}

// A straight ramp from 0 at edge0 to 1 at edge1, and a hard step where the two are equal.
fn cultmath_linearstep(edge0: f32, edge1: f32, x: f32) -> f32 {
    if edge0 == edge1 {
        return step(edge0, x);
    }
    return hlsl_saturate_f(cultmath_unlerp(edge0, edge1, x));
}

// The quintic ramp from 0 to 1 whose first and second derivatives vanish at both ends.
fn cultmath_smootherstep_f(x: f32) -> f32 {
    let t = saturate(x);
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

fn cultmath_smootherstep_f2(x: vec2f) -> vec2f {
    return vec2f(cultmath_smootherstep_f(x.x), cultmath_smootherstep_f(x.y));
}

fn cultmath_smootherstep_f3(x: vec3f) -> vec3f {
    return vec3f(cultmath_smootherstep_f2(x.xy), cultmath_smootherstep_f(x.z));
}

fn cultmath_smootherstep_fff(edge0: f32, edge1: f32, x: f32) -> f32 {
    return cultmath_smootherstep_f(cultmath_linearstep(edge0, edge1, x));
}

// The derivative of cultmath_smootherstep(x).
fn cultmath_smootherstep_slope(x: f32) -> f32 {
    let t = saturate(x);
    let hump = t * (1.0 - t);
    return 30.0 * hump * hump;
}

// The x in [0, 1] at which smoothstep(0, 1, x) is y.
fn cultmath_smoothstep_inverse(y: f32) -> f32 {
    return 0.5 + sin(asin(2.0 * saturate(y) - 1.0) / 3.0);
}

// A smooth bump: 1 at the centre, and 0 from `radius` away.
fn cultmath_pulse(centre: f32, radius: f32, x: f32) -> f32 {
    return 1.0 - cultmath_smootherstep_f(abs(x - centre) / max(radius, CULTMATH_EPSILON));
}

// floor(x), with the last `softness` of each step, from 0 to 1, rising smoothly to the next.
fn cultmath_stairs(x: f32, softness: f32) -> f32 {
    return floor(x) + cultmath_smootherstep_fff(1.0 - saturate(softness), 1.0, fract(x));
}

// Bends [0, 1] so that 0.5 maps to `middle`.
fn cultmath_bias(x: f32, middle: f32) -> f32 {
    let t = saturate(x);
    let m = clamp(middle, CULTMATH_EPSILON, 1.0 - CULTMATH_EPSILON);
    return t * m / (t * m + (1.0 - t) * (1.0 - m));
}

// An S-curve on [0, 1]: straight at a contrast of 0.5, steeper in the middle above it.
fn cultmath_gain(x: f32, contrast: f32) -> f32 {
    let away = cultmath_bias(abs(2.0 * x - 1.0), contrast);
    return 0.5 + 0.5 * select(away, -away, x < 0.5);
}

// The same angle in [-pi, pi).
fn cultmath_wrap_angle(angle: f32) -> f32 {
    return angle - CULTMATH_TAU * floor((angle + CULTMATH_PI) / CULTMATH_TAU);
}

// The unit vector along v, or zero where v has no length.
fn cultmath_normalize_f2(v: vec2f) -> vec2f {
    let size = length(v);
    return select(v / size, vec2f(0.0, 0.0), size < CULTMATH_EPSILON);
}

fn cultmath_normalize_f3(v: vec3f) -> vec3f {
    let size = length(v);
    return select(v / size, vec3f(0.0, 0.0, 0.0), size < CULTMATH_EPSILON);
}

// Turns v anticlockwise: in the plane, or as seen from the tip of a unit axis.
fn cultmath_rotate_f2f(v: vec2f, angle: f32) -> vec2f {
    return cos(angle) * v + sin(angle) * vec2f(-v.y, v.x);
}

fn cultmath_rotate_f3f3f(v: vec3f, axis: vec3f, angle: f32) -> vec3f {
    let along = dot(v, axis) * axis;
    return along + cos(angle) * (v - along) + sin(angle) * cross(axis, v);
}

// Completes a unit normal to the right-handed frame (tangent, bitangent, normal).
fn cultmath_basis(normal: vec3f, tangent: ptr<function, vec3f>, bitangent: ptr<function, vec3f>) {
    let aside = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), abs(normal.y) < 0.9);
    *tangent = cultmath_normalize_f3(cross(aside, normal));
    *bitangent = cross(normal, *tangent);
}

// The share of a gap that closes in dt seconds, when it halves every half_life seconds.
fn cultmath_decay(half_life: f32, dt: f32) -> f32 {
    return 1.0 - exp2(-max(dt, 0.0) / max(half_life, CULTMATH_EPSILON));
}

// Eases toward a target at the same pace whatever the frame rate.
fn cultmath_damp_ffff(current: f32, target_: f32, half_life: f32, dt: f32) -> f32 {
    return mix(current, target_, cultmath_decay(half_life, dt));
}

fn cultmath_damp_f3f3ff(current: vec3f, target_: vec3f, half_life: f32, dt: f32) -> vec3f {
    return mix(current, target_, cultmath_decay(half_life, dt));
}

// Eases toward an angle by the shorter way round.
fn cultmath_damp_angle(current: f32, target_: f32, half_life: f32, dt: f32) -> f32 {
    return current + cultmath_wrap_angle(target_ - current) * cultmath_decay(half_life, dt);
}

// Moves straight toward a target by at most `reach`, and never past it.
fn cultmath_move_toward_fff(current: f32, target_: f32, reach: f32) -> f32 {
    let limit = max(reach, 0.0);
    return current + clamp(target_ - current, -limit, limit);
}

fn cultmath_move_toward_f3f3f(current: vec3f, target_: vec3f, reach: f32) -> vec3f {
    let gap = target_ - current;
    return current + cultmath_normalize_f3(gap) * clamp(reach, 0.0, length(gap));
}

// The exact position of a critically damped spring after dt seconds. `rate` is in 1 / seconds.
fn cultmath_spring_f3f3f3fff3(position: vec3f, velocity: vec3f, target_: vec3f, rate: f32, dt: f32,
    new_velocity: ptr<function, vec3f>) -> vec3f {
    let omega = max(rate, 0.0);
    let t = max(dt, 0.0);
    let offset = position - target_;
    let drift = velocity + omega * offset;
    let fade = exp(-omega * t);
    *new_velocity = (velocity - omega * t * drift) * fade;
    return target_ + (offset + t * drift) * fade;
}

fn cultmath_spring_ffffff(position: f32, velocity: f32, target_: f32, rate: f32, dt: f32,
    new_velocity: ptr<function, f32>) -> f32 {
    var speeds: vec3f;
    let moved = cultmath_spring_f3f3f3fff3(vec3f(position), vec3f(velocity), vec3f(target_), rate, dt, &speeds);
    *new_velocity = speeds.x;
    return moved.x;
}

// Quadratic and cubic Bezier curves, from the first point at t = 0 to the last at t = 1.
fn cultmath_bezier_f2f2f2f(a: vec2f, b: vec2f, c: vec2f, t: f32) -> vec2f {
    return mix(mix(a, b, t), mix(b, c, t), t);
}

fn cultmath_bezier_f3f3f3f(a: vec3f, b: vec3f, c: vec3f, t: f32) -> vec3f {
    return mix(mix(a, b, t), mix(b, c, t), t);
}

fn cultmath_bezier_f2f2f2f2f(a: vec2f, b: vec2f, c: vec2f, d: vec2f, t: f32) -> vec2f {
    return cultmath_bezier_f2f2f2f(mix(a, b, t), mix(b, c, t), mix(c, d, t), t);
}

fn cultmath_bezier_f3f3f3f3f(a: vec3f, b: vec3f, c: vec3f, d: vec3f, t: f32) -> vec3f {
    return cultmath_bezier_f3f3f3f(mix(a, b, t), mix(b, c, t), mix(c, d, t), t);
}

// The derivative of a cubic Bezier curve with respect to t.
fn cultmath_bezier_tangent_f2f2f2f2f(a: vec2f, b: vec2f, c: vec2f, d: vec2f, t: f32) -> vec2f {
    return 3.0 * cultmath_bezier_f2f2f2f(b - a, c - b, d - c, t);
}

fn cultmath_bezier_tangent_f3f3f3f3f(a: vec3f, b: vec3f, c: vec3f, d: vec3f, t: f32) -> vec3f {
    return 3.0 * cultmath_bezier_f3f3f3f(b - a, c - b, d - c, t);
}

// The cubic from a to b with the given slopes at its ends.
fn cultmath_hermite_fffff(a: f32, slope_a: f32, b: f32, slope_b: f32, t: f32) -> f32 {
    let s = 1.0 - t;
    return mix(a, b, t * t * (3.0 - 2.0 * t)) + s * t * (s * slope_a - t * slope_b);
}

fn cultmath_hermite_f3f3f3f3f(a: vec3f, slope_a: vec3f, b: vec3f, slope_b: vec3f, t: f32) -> vec3f {
    let s = 1.0 - t;
    return mix(a, b, t * t * (3.0 - 2.0 * t)) + s * t * (s * slope_a - t * slope_b);
}

// The span from b to c of the uniform Catmull-Rom spline, which passes through its points.
fn cultmath_catmull_rom_fffff(a: f32, b: f32, c: f32, d: f32, t: f32) -> f32 {
    return cultmath_hermite_fffff(b, 0.5 * (c - a), c, 0.5 * (d - b), t);
}

fn cultmath_catmull_rom_f3f3f3f3f(a: vec3f, b: vec3f, c: vec3f, d: vec3f, t: f32) -> vec3f {
    return cultmath_hermite_f3f3f3f3f(b, 0.5 * (c - a), c, 0.5 * (d - b), t);
}

// The weights of four neighbours in a uniform cubic B-spline, as for bicubic filtering.
fn cultmath_bspline_weights(t: f32) -> vec4f {
    let ends = vec2f(1.0 - t, t);
    let cubes = ends * ends * ends;
    let inner = 4.0 - 6.0 * ends * ends + cubes * 3.0;
    return vec4f(cubes.x, inner.y, inner.x, cubes.y) / 6.0;
}

// The span near b and c of the uniform cubic B-spline, whose curvature is continuous.
fn cultmath_bspline_fffff(a: f32, b: f32, c: f32, d: f32, t: f32) -> f32 {
    return dot(cultmath_bspline_weights(t), vec4f(a, b, c, d));
}

fn cultmath_bspline_f3f3f3f3f(a: vec3f, b: vec3f, c: vec3f, d: vec3f, t: f32) -> vec3f {
    let weights = cultmath_bspline_weights(t);
    return weights.x * a + weights.y * b + weights.z * c + weights.w * d;
}

// Integer hashes, the same on every GPU: a golden-ratio step, then two xorshift-multiply rounds
// with the multipliers of MurmurHash3. A vector is folded in from x onward.
fn cultmath_hash_u(key: u32) -> u32 {
    var bits = key + CULTMATH_GOLDEN;
    bits = (bits ^ (bits >> 16)) * 0x85ebca6b;
    bits = (bits ^ (bits >> 13)) * 0xc2b2ae35;
    return bits ^ (bits >> 16);
}

fn cultmath_hash_u2(key: vec2u) -> u32 {
    return cultmath_hash_u(cultmath_hash_u(key.x) ^ key.y);
}

fn cultmath_hash_u3(key: vec3u) -> u32 {
    return cultmath_hash_u(cultmath_hash_u2(key.xy) ^ key.z);
}

fn cultmath_hash_u4(key: vec4u) -> u32 {
    return cultmath_hash_u(cultmath_hash_u3(key.xyz) ^ key.w);
}

// The top 24 bits as a number in [0, 1).
fn cultmath_unit_float(bits: u32) -> f32 {
    return f32(bits >> 8) / 16777216.0;
}

// A number in [0, 1) for each lattice cell.
fn cultmath_random_i(cell: i32) -> f32 {
    return cultmath_unit_float(cultmath_hash_u(u32(cell)));
}

fn cultmath_random_i2(cell: vec2i) -> f32 {
    return cultmath_unit_float(cultmath_hash_u2(vec2u(cell)));
}

fn cultmath_random_i3(cell: vec3i) -> f32 {
    return cultmath_unit_float(cultmath_hash_u3(vec3u(cell)));
}

// A point of the unit square or cube for each lattice cell, unrelated to cultmath_random.
fn cultmath_random_point_i2(cell: vec2i) -> vec2f {
    return vec2f(cultmath_random_i3(vec3i(cell, 0)), cultmath_random_i3(vec3i(cell, 1)));
}

fn cultmath_random_point_i3(cell: vec3i) -> vec3f {
    let seed = cultmath_hash_u3(vec3u(cell));
    return vec3f(
        cultmath_unit_float(cultmath_hash_u(seed)),
        cultmath_unit_float(cultmath_hash_u(seed ^ 1)),
        cultmath_unit_float(cultmath_hash_u(seed ^ 2)));
}

// A unit vector for each lattice cell, evenly spread over the circle or the sphere.
fn cultmath_random_direction_i2(cell: vec2i) -> vec2f {
    let angle = CULTMATH_TAU * cultmath_random_i2(cell);
    return vec2f(cos(angle), sin(angle));
}

fn cultmath_random_direction_i3(cell: vec3i) -> vec3f {
    let draw = cultmath_random_point_i3(cell);
    let angle = CULTMATH_TAU * draw.x;
    let height = 2.0 * draw.y - 1.0;
    return vec3f(sqrt(1.0 - height * height) * vec2f(cos(angle), sin(angle)), height);
}

// cultmath_random at the corners of a square, or of a cube's lower face, for cultmath_bilerp.
fn cultmath_random_corners_i2(cell: vec2i) -> vec4f {
    return vec4f(
        cultmath_random_i2(cell), cultmath_random_i2(cell + vec2i(1, 0)),
        cultmath_random_i2(cell + vec2i(0, 1)), cultmath_random_i2(cell + vec2i(1, 1)));
}

fn cultmath_random_corners_i3(cell: vec3i) -> vec4f {
    return vec4f(
        cultmath_random_i3(cell), cultmath_random_i3(cell + vec3i(1, 0, 0)),
        cultmath_random_i3(cell + vec3i(0, 1, 0)), cultmath_random_i3(cell + vec3i(1, 1, 0)));
}

// Value noise in [0, 1): cultmath_random at the lattice points, and a smooth blend between them.
fn cultmath_value_noise_f(x: f32) -> f32 {
    let cell = hlsl_int_f(floor(x));
    return mix(cultmath_random_i(cell), cultmath_random_i(cell + 1), cultmath_smootherstep_f(fract(x)));
}

fn cultmath_value_noise_f2(p: vec2f) -> f32 {
    return cultmath_bilerp(cultmath_random_corners_i2(hlsl_int_f2(floor(p))), cultmath_smootherstep_f2(fract(p)));
}

fn cultmath_value_noise_f3(p: vec3f) -> f32 {
    let cell = hlsl_int_f3(floor(p));
    let fade = cultmath_smootherstep_f3(fract(p));
    let lower = cultmath_random_corners_i3(cell);
    let upper = cultmath_random_corners_i3(cell + vec3i(0, 0, 1));
    return cultmath_bilerp(mix(lower, upper, fade.z), fade.xy);
}

// Value noise in z, with its exact gradient in xy.
fn cultmath_value_noise_gradient(p: vec2f) -> vec3f {
    let corners = cultmath_random_corners_i2(hlsl_int_f2(floor(p)));
    let local = fract(p);
    let fade = cultmath_smootherstep_f2(local);
    let slope = vec2f(cultmath_smootherstep_slope(local.x), cultmath_smootherstep_slope(local.y));
    let rise = mix(corners.yz - corners.x, corners.w - corners.zy, fade.yx);
    return vec3f(rise * slope, cultmath_bilerp(corners, fade));
}

// What one corner adds to simplex noise at `offset` from it: gradient first, value last.
fn cultmath_simplex_corner_i2f2(corner: vec2i, offset: vec2f) -> vec3f {
    let direction = cultmath_random_direction_i2(corner);
    let falloff = max(0.5 - dot(offset, offset), 0.0);
    let ramp = dot(direction, offset);
    return falloff * falloff * falloff * vec3f(falloff * direction - 8.0 * ramp * offset, falloff * ramp);
}

fn cultmath_simplex_corner_i3f3(corner: vec3i, offset: vec3f) -> vec4f {
    let direction = cultmath_random_direction_i3(corner);
    let falloff = max(0.5 - dot(offset, offset), 0.0);
    let ramp = dot(direction, offset);
    return falloff * falloff * falloff * vec4f(falloff * direction - 8.0 * ramp * offset, falloff * ramp);
}

// Simplex noise in the last component, with its exact gradient before it.
fn cultmath_simplex_noise_gradient_f2(p: vec2f) -> vec3f {
    let base = floor(p + (p.x + p.y) * CULTMATH_SKEW);
    let offset = p - base + (base.x + base.y) * CULTMATH_UNSKEW;
    let cell = hlsl_int_f2(base);
    let turn = select(vec2i(0, 1), vec2i(1, 0), offset.x >= offset.y);
    var sum = cultmath_simplex_corner_i2f2(cell, offset);
    sum += cultmath_simplex_corner_i2f2(cell + turn, offset - vec2f(turn) + CULTMATH_UNSKEW);
    sum += cultmath_simplex_corner_i2f2(cell + 1, offset - 1.0 + 2.0 * CULTMATH_UNSKEW);
    return 99.0 * sum;
}

fn cultmath_simplex_noise_gradient_f3(p: vec3f) -> vec4f {
    let base = floor(p + (p.x + p.y + p.z) / 3.0);
    let offset = p - base + (base.x + base.y + base.z) / 6.0;
    let cell = hlsl_int_f3(base);
    // The corners are reached by stepping along the axes from the largest offset to the least.
    let x_over_y = i32(offset.x >= offset.y);
    let x_over_z = i32(offset.x >= offset.z);
    let y_over_z = i32(offset.y >= offset.z);
    let rank = vec3i(x_over_y + x_over_z, 1 - x_over_y + y_over_z, 2 - x_over_z - y_over_z);
    var sum = vec4f(0.0);
    for (var steps = 0; steps < 4; steps++) {
        let corner = clamp(rank + steps - 2, vec3i(0), vec3i(1));
        sum += cultmath_simplex_corner_i3f3(cell + corner, offset - vec3f(corner) + f32(steps) / 6.0);
    }
    return 107.0 * sum;
}

// Simplex noise in [-1, 1].
fn cultmath_simplex_noise_f2(p: vec2f) -> f32 {
    return cultmath_simplex_noise_gradient_f2(p).z;
}

fn cultmath_simplex_noise_f3(p: vec3f) -> f32 {
    return cultmath_simplex_noise_gradient_f3(p).w;
}

// A swirling velocity field without sources or sinks: it follows the contours of simplex noise.
fn cultmath_curl_noise(p: vec2f) -> vec2f {
    let field = cultmath_simplex_noise_gradient_f2(p);
    return vec2f(field.y, -field.x);
}

// The distances to the two nearest feature points, and cultmath_random of the nearest one's cell.
struct CultMathCell {
    nearest: f32,
    second: f32,
    id: f32,
}

// Takes one more feature point into account.
fn cultmath_cell_insert(found_in: CultMathCell, gap: f32, id: f32) -> CultMathCell {
    var found = found_in;
    found.second = min(found.second, max(found.nearest, gap));
    if gap < found.nearest {
        found.nearest = gap;
        found.id = id;
    }
    return found;
}

// Cellular noise. Each cell has one feature point: at its centre for a jitter of 0, anywhere in it
// for 1. Only adjacent cells are searched, so a jitter near 1 rarely overlooks a closer point.
fn cultmath_cellular_noise_f2f(p: vec2f, jitter: f32) -> CultMathCell {
    let home = hlsl_int_f2(floor(p));
    var found = CultMathCell(CULTMATH_FAR, CULTMATH_FAR, 0.0);
    for (var i = 0; i < 9; i++) {
        let shift = vec2i(i % 3, i / 3) - 1;
        let feature = vec2f(shift) + 0.5 + saturate(jitter) * (cultmath_random_point_i2(home + shift) - 0.5);
        found = cultmath_cell_insert(found, distance(feature, fract(p)), cultmath_random_i2(home + shift));
    }
    return found;
}

fn cultmath_cellular_noise_f3f(p: vec3f, jitter: f32) -> CultMathCell {
    let home = hlsl_int_f3(floor(p));
    var found = CultMathCell(CULTMATH_FAR, CULTMATH_FAR, 0.0);
    for (var i = 0; i < 27; i++) {
        let shift = vec3i(i % 3, i / 3 % 3, i / 9) - 1;
        let feature = vec3f(shift) + 0.5 + saturate(jitter) * (cultmath_random_point_i3(home + shift) - 0.5);
        found = cultmath_cell_insert(found, distance(feature, fract(p)), cultmath_random_i3(home + shift));
    }
    return found;
}

// Fractal simplex noise in z, with its exact gradient in xy. Each octave has twice the frequency
// of the last and `roughness`, from 0 to 1, times its weight. The weights sum to 1.
fn cultmath_fbm_gradient(p: vec2f, octaves: i32, roughness: f32) -> vec3f {
    var sum = vec3f(0.0);
    var total = 0.0;
    var weight = 1.0;
    var frequency = 1.0;
    for (var octave = 0; octave < clamp(octaves, 1, CULTMATH_MAX_OCTAVES); octave++) {
        // The shift keeps the octaves' lattices from lining up at the origin.
        let layer = cultmath_simplex_noise_gradient_f2(frequency * p + 7.25 * f32(octave));
        sum += weight * vec3f(frequency * layer.xy, layer.z);
        total += weight;
        weight *= saturate(roughness);
        frequency *= 2.0;
    }
    return sum / total;
}

// Fractal simplex noise in [-1, 1], with octaves as in cultmath_fbm_gradient.
fn cultmath_fbm_f2if(p: vec2f, octaves: i32, roughness: f32) -> f32 {
    return cultmath_fbm_gradient(p, octaves, roughness).z;
}

fn cultmath_fbm_f3if(p_in: vec3f, octaves: i32, roughness: f32) -> f32 {
    var p = p_in;
    var sum = 0.0;
    var total = 0.0;
    var weight = 1.0;
    for (var octave = 0; octave < clamp(octaves, 1, CULTMATH_MAX_OCTAVES); octave++) {
        sum += weight * cultmath_simplex_noise_f3(p + 7.25 * f32(octave));
        total += weight;
        weight *= saturate(roughness);
        p *= 2.0;
    }
    return sum / total;
}

// Fractal noise in [0, 1] with sharp crests, as of mountains, where an octave crosses zero.
fn cultmath_ridged_fbm(p_in: vec2f, octaves: i32, roughness: f32) -> f32 {
    var p = p_in;
    var sum = 0.0;
    var total = 0.0;
    var weight = 1.0;
    for (var octave = 0; octave < clamp(octaves, 1, CULTMATH_MAX_OCTAVES); octave++) {
        let crest = 1.0 - abs(cultmath_simplex_noise_f2(p + 7.25 * f32(octave)));
        sum += weight * crest * crest;
        total += weight;
        weight *= saturate(roughness);
        p *= 2.0;
    }
    return sum / total;
}

// min(a, b), rounded by a parabola where the two are within `width`. `blend` is b's share, for
// mixing materials.
fn cultmath_smooth_min_ffff(a: f32, b: f32, width: f32, blend: ptr<function, f32>) -> f32 {
    let span = max(width, CULTMATH_EPSILON);
    let overlap = saturate(1.0 - abs(a - b) / span);
    *blend = select(1.0 - 0.5 * overlap, 0.5 * overlap, a < b);
    return min(a, b) - 0.25 * span * overlap * overlap;
}

fn cultmath_smooth_min_fff(a: f32, b: f32, width: f32) -> f32 {
    var blend: f32;
    return cultmath_smooth_min_ffff(a, b, width, &blend);
}

// For two fields in w with their gradients in xyz.
fn cultmath_smooth_min_f4f4f(a: vec4f, b: vec4f, width: f32) -> vec4f {
    var blend: f32;
    let value = cultmath_smooth_min_ffff(a.w, b.w, width, &blend);
    return vec4f(mix(a.xyz, b.xyz, blend), value);
}

// max(a, b), rounded likewise.
fn cultmath_smooth_max(a: f32, b: f32, width: f32) -> f32 {
    return -cultmath_smooth_min_fff(-a, -b, width);
}

// The exponential smooth minimum, which gives the same result in any order over many values.
fn cultmath_soft_min(a: f32, b: f32, width: f32) -> f32 {
    let span = max(width, CULTMATH_EPSILON);
    return min(a, b) - span * log2(1.0 + exp2(-abs(a - b) / span));
}

// Power diagrams. A site is (position, radius), and its power at p is |p - position|^2 - radius^2.
fn cultmath_power_distance(p: vec3f, site: vec4f) -> f32 {
    let offset = p - site.xyz;
    return dot(offset, offset) - site.w * site.w;
}

// The index of the site of least power among the first `count`: the first of equals, or -1 of
// none. `count` must not exceed the array's length.
fn cultmath_power_owner(p: vec3f, sites: array<vec4f, CULTMATH_MAX_SITES>, count: i32) -> i32 {
    var owner = -1;
    var least = 0.0;
    for (var i = 0; i < count; i++) {
        let power = cultmath_power_distance(p, sites[i]);
        if owner < 0 || power < least {
            owner = i;
            least = power;
        }
    }
    return owner;
}

// The distance from p to the plane where two sites have equal power in w, positive on the owner's
// side, and its gradient in xyz. Concentric sites have no such plane: (0, 0, 0, CULTMATH_FAR).
fn cultmath_power_plane(p: vec3f, owner: vec4f, other: vec4f) -> vec4f {
    let axis = owner.xyz - other.xyz;
    let gap = length(axis);
    if gap < CULTMATH_EPSILON {
        return vec4f(0.0, 0.0, 0.0, CULTMATH_FAR);
    }
    let lead = cultmath_power_distance(p, other) - cultmath_power_distance(p, owner);
    return vec4f(axis, 0.5 * lead) / gap;
}

// The distance from p to the nearest border of the cell that holds it in w, and its gradient in
// xyz, or (0, 0, 0, CULTMATH_FAR) without a border. `count` must not exceed the array's length.
fn cultmath_power_border(p: vec3f, sites: array<vec4f, CULTMATH_MAX_SITES>, count: i32) -> vec4f {
    let owner = cultmath_power_owner(p, sites, count);
    var nearest = vec4f(0.0, 0.0, 0.0, CULTMATH_FAR);
    for (var i = 0; i < count; i++) {
        let border = cultmath_power_plane(p, sites[owner], sites[i]);
        if border.w < nearest.w {
            nearest = border;
        }
    }
    return nearest;
}

// A lattice cell's site in the plane z = 0, anywhere in the cell, of a radius up to `spread`.
fn cultmath_power_site(cell: vec2i, spread: f32) -> vec4f {
    return vec4f(vec2f(cell) + cultmath_random_point_i2(cell), 0.0, saturate(spread) * cultmath_random_i2(cell));
}

// An endless power diagram of those sites, like cracked mud: cultmath_random of the owner's cell
// in x, and the distance to its nearest border in y. `spread`, from 0 to 1, varies the cells' sizes.
fn cultmath_power_cells(p: vec2f, spread: f32) -> vec2f {
    let home = hlsl_int_f2(floor(p));
    var owner = home;
    var least = CULTMATH_FAR;
    for (var i = 0; i < 25; i++) {
        let cell = home + vec2i(i % 5, i / 5) - 2;
        let power = cultmath_power_distance(vec3f(p, 0.0), cultmath_power_site(cell, spread));
        if power < least {
            owner = cell;
            least = power;
        }
    }
    let site = cultmath_power_site(owner, spread);
    var nearest = CULTMATH_FAR;
    for (var j = 0; j < 25; j++) {
        let other = cultmath_power_site(home + vec2i(j % 5, j / 5) - 2, spread);
        nearest = min(nearest, cultmath_power_plane(vec3f(p, 0.0), site, other).w);
    }
    return vec2f(cultmath_random_i2(owner), nearest);
}

// Interval arithmetic: bounds on a function over a whole region, for culling and safe ray steps.
// Bounds are not rounded outward, so they hold to within rounding error.

// Every number from low to high.
struct CultMathInterval {
    low: f32,
    high: f32,
}

// The interval between two numbers in either order, or of one number alone.
fn cultmath_interval_ff(a: f32, b: f32) -> CultMathInterval {
    let result = CultMathInterval(hlsl_min_f(a, b), hlsl_max_f(a, b));
    return result;
}

fn cultmath_interval_f(x: f32) -> CultMathInterval {
    return cultmath_interval_ff(x, x);
}

// An interval's size, its middle, and whether it holds x, ends included.
fn cultmath_interval_width(a: CultMathInterval) -> f32 {
    return a.high - a.low;
}

fn cultmath_interval_middle(a: CultMathInterval) -> f32 {
    return 0.5 * (a.low + a.high);
}

fn cultmath_interval_contains(a: CultMathInterval, x: f32) -> bool {
    return a.low <= x && x <= a.high;
}

// The least interval that holds both.
fn cultmath_interval_hull(a: CultMathInterval, b: CultMathInterval) -> CultMathInterval {
    return cultmath_interval_ff(hlsl_min_f(a.low, b.low), hlsl_max_f(a.high, b.high));
}

// Whether the two meet. `between` is what they share if they do, and else the gap that parts them.
fn cultmath_interval_overlap(a: CultMathInterval, b: CultMathInterval,
    between: ptr<function, CultMathInterval>) -> bool {
    let low = max(a.low, b.low);
    let high = min(a.high, b.high);
    *between = cultmath_interval_ff(low, high);
    return low <= high;
}

// Arithmetic: each result holds the operation's value for every choice of operands.
fn cultmath_interval_add(a: CultMathInterval, b: CultMathInterval) -> CultMathInterval {
    return cultmath_interval_ff(a.low + b.low, a.high + b.high);
}

fn cultmath_interval_sub(a: CultMathInterval, b: CultMathInterval) -> CultMathInterval {
    return cultmath_interval_ff(a.low - b.high, a.high - b.low);
}

fn cultmath_interval_mul_CultMathInterval_f(a: CultMathInterval, factor: f32) -> CultMathInterval {
    return cultmath_interval_ff(a.low * factor, a.high * factor);
}

fn cultmath_interval_mul_CultMathInterval_CultMathInterval(a: CultMathInterval, b: CultMathInterval) -> CultMathInterval {
    return cultmath_interval_hull(cultmath_interval_mul_CultMathInterval_f(a, b.low), cultmath_interval_mul_CultMathInterval_f(a, b.high));
}

// A divisor that holds zero gives everything within CULTMATH_FAR.
fn cultmath_interval_div(a: CultMathInterval, b: CultMathInterval) -> CultMathInterval {
    if min(b.low, b.high) <= 0.0 && max(b.low, b.high) >= 0.0 {
        return cultmath_interval_ff(-CULTMATH_FAR, CULTMATH_FAR);
    }
    return cultmath_interval_hull(
        cultmath_interval_ff(a.low / b.low, a.high / b.low),
        cultmath_interval_ff(a.low / b.high, a.high / b.high));
}

// The ranges of abs, min and max, which build boxes, unions and intersections of shapes.
fn cultmath_interval_abs(a: CultMathInterval) -> CultMathInterval {
    return cultmath_interval_ff(max(max(a.low, -a.high), 0.0), max(-a.low, a.high));
}

fn cultmath_interval_min(a: CultMathInterval, b: CultMathInterval) -> CultMathInterval {
    return cultmath_interval_ff(min(a.low, b.low), min(a.high, b.high));
}

fn cultmath_interval_max(a: CultMathInterval, b: CultMathInterval) -> CultMathInterval {
    return cultmath_interval_ff(max(a.low, b.low), max(a.high, b.high));
}

// The range of x * x. It is tighter than multiplying an interval by itself.
fn cultmath_interval_square(a: CultMathInterval) -> CultMathInterval {
    let size = cultmath_interval_abs(a);
    return cultmath_interval_ff(size.low * size.low, size.high * size.high);
}

// The range of sqrt(max(x, 0)).
fn cultmath_interval_sqrt(a: CultMathInterval) -> CultMathInterval {
    return cultmath_interval_ff(sqrt(max(a.low, 0.0)), sqrt(max(a.high, 0.0)));
}

// The range of exp(x).
fn cultmath_interval_exp(a: CultMathInterval) -> CultMathInterval {
    return cultmath_interval_ff(exp(a.low), exp(a.high));
}

// The ranges of cosine and sine, with any crest or trough between the ends.
fn cultmath_interval_cosine(a: CultMathInterval) -> CultMathInterval {
    var result = cultmath_interval_ff(cos(a.low), cos(a.high));
    let turns = vec2f(a.low, a.high) / CULTMATH_TAU;
    if ceil(turns.x) <= turns.y {
        result.high = 1.0;
    }
    if ceil(turns.x - 0.5) <= turns.y - 0.5 {
        result.low = -1.0;
    }
    return result;
}

fn cultmath_interval_sine(a: CultMathInterval) -> CultMathInterval {
    return cultmath_interval_cosine(cultmath_interval_sub(a, cultmath_interval_f(0.5 * CULTMATH_PI)));
}

// The range of length(p) over a box.
fn cultmath_interval_length(x: CultMathInterval, y: CultMathInterval, z: CultMathInterval) -> CultMathInterval {
    let level = cultmath_interval_add(cultmath_interval_square(x), cultmath_interval_square(y));
    return cultmath_interval_sqrt(cultmath_interval_add(level, cultmath_interval_square(z)));
}

// Affine arithmetic: bounds that remember how a value depends on up to three inputs, so that
// x - x is zero and small regions get far tighter bounds than intervals give.

// centre + dot(terms, e) + error * u, for unknown e and u in [-1, 1]. All forms share one e, while
// each has a u of its own.
struct CultMathAffine {
    centre: f32,
    terms: vec3f,
    error: f32,
}

// A form from its members, or a known number.
fn cultmath_affine_ff3f(centre: f32, terms: vec3f, error: f32) -> CultMathAffine {
    let result = CultMathAffine(centre, terms, abs(error));
    return result;
}

fn cultmath_affine_f(x: f32) -> CultMathAffine {
    return cultmath_affine_ff3f(x, vec3f(0.0, 0.0, 0.0), 0.0);
}

// Input number `axis`, from 0 to 2, as it varies over a range.
fn cultmath_affine_input(range: CultMathInterval, axis: i32) -> CultMathAffine {
    var terms = vec3f(0.0);
    terms[clamp(axis, 0, 2)] = 0.5 * cultmath_interval_width(range);
    return cultmath_affine_ff3f(cultmath_interval_middle(range), terms, 0.0);
}

// How far a form can stray from its centre.
fn cultmath_affine_radius(a: CultMathAffine) -> f32 {
    return dot(abs(a.terms), vec3f(1.0, 1.0, 1.0)) + abs(a.error);
}

// Every value that a form can take.
fn cultmath_affine_range(a: CultMathAffine) -> CultMathInterval {
    let radius = cultmath_affine_radius(a);
    return cultmath_interval_ff(a.centre - radius, a.centre + radius);
}

// slope * a + offset, for an offset anywhere in an interval. The curved functions below bound
// themselves by such a band.
fn cultmath_affine_band(a: CultMathAffine, slope: f32, offset: CultMathInterval) -> CultMathAffine {
    return cultmath_affine_ff3f(
        slope * a.centre + cultmath_interval_middle(offset), slope * a.terms,
        abs(slope * a.error) + 0.5 * cultmath_interval_width(offset));
}

// Arithmetic. Only the product of two forms adds error.
fn cultmath_affine_add(a: CultMathAffine, b: CultMathAffine) -> CultMathAffine {
    return cultmath_affine_ff3f(a.centre + b.centre, a.terms + b.terms, a.error + b.error);
}

fn cultmath_affine_sub(a: CultMathAffine, b: CultMathAffine) -> CultMathAffine {
    return cultmath_affine_ff3f(a.centre - b.centre, a.terms - b.terms, a.error + b.error);
}

fn cultmath_affine_mul_CultMathAffine_f(a: CultMathAffine, factor: f32) -> CultMathAffine {
    return cultmath_affine_ff3f(a.centre * factor, a.terms * factor, a.error * factor);
}

fn cultmath_affine_mul_CultMathAffine_CultMathAffine(a: CultMathAffine, b: CultMathAffine) -> CultMathAffine {
    let carried = abs(a.centre) * b.error + abs(b.centre) * a.error;
    let curved = cultmath_affine_radius(a) * cultmath_affine_radius(b);
    return cultmath_affine_ff3f(a.centre * b.centre, a.centre * b.terms + b.centre * a.terms, carried + curved);
}

// x * x, which lies between its tangent at the centre and its chord.
fn cultmath_affine_square(a: CultMathAffine) -> CultMathAffine {
    let radius = cultmath_affine_radius(a);
    let tangent = -a.centre * a.centre;
    return cultmath_affine_band(a, 2.0 * a.centre, cultmath_interval_ff(tangent, tangent + radius * radius));
}

// abs(x), which lies between its chord and the parallel through the origin.
fn cultmath_affine_abs(a: CultMathAffine) -> CultMathAffine {
    let range = cultmath_affine_range(a);
    if range.low >= 0.0 || range.high <= 0.0 {
        return cultmath_affine_mul_CultMathAffine_f(a, select(-1.0, 1.0, range.low >= 0.0));
    }
    let slope = (range.high + range.low) / cultmath_interval_width(range);
    return cultmath_affine_band(a, slope, cultmath_interval_ff(0.0, range.high * (1.0 - slope)));
}

// sqrt(x) where x is not negative, which lies between its chord and the parallel tangent.
fn cultmath_affine_sqrt(a: CultMathAffine) -> CultMathAffine {
    let roots = cultmath_interval_sqrt(cultmath_affine_range(a));
    let sum = roots.low + roots.high;
    if sum < CULTMATH_EPSILON {
        return cultmath_affine_band(a, 0.0, roots);
    }
    return cultmath_affine_band(a, 1.0 / sum, cultmath_interval_ff(roots.low * roots.high / sum, 0.25 * sum));
}

// min(a, b) and max(a, b), as (a + b -+ |a - b|) / 2.
fn cultmath_affine_min(a: CultMathAffine, b: CultMathAffine) -> CultMathAffine {
    let gap = cultmath_affine_abs(cultmath_affine_sub(a, b));
    return cultmath_affine_mul_CultMathAffine_f(cultmath_affine_sub(cultmath_affine_add(a, b), gap), 0.5);
}

fn cultmath_affine_max(a: CultMathAffine, b: CultMathAffine) -> CultMathAffine {
    let gap = cultmath_affine_abs(cultmath_affine_sub(a, b));
    return cultmath_affine_mul_CultMathAffine_f(cultmath_affine_add(cultmath_affine_add(a, b), gap), 0.5);
}
