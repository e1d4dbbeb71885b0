// In each of these a NaN arises from finite arguments, and Direct3D turns it into a number.
float lit_side(float x, float k) { return max(pow(x, k), 0.25); }
float2 stops(float x) { return min(float2(log2(x), log10(x)), -3); }
float fog(float depth, float range) { return 1 + saturate(exp(-depth / range)); }
float stripe(float x, float size) { return 1 + saturate(frac(x / size)); }
float3 facing(float3 v, float3 n) { return 1 + clamp(normalize(v) * n, -0.5, 0.5); }
float between(float x, float low, float high) { return clamp(x, sqrt(low), sqrt(high)); }
float3 tests(float a, float b) { return float3(step(0.5, a / b), sign(a / b), a / b != 1); }
float eased(float a, float b) { return 1 + smoothstep(0, 1, a / b); }
float far_end(float a, float b) { return saturate(lerp(1, 2, a / b)); }
float3 bent(float3 ray) { return 1 + refract(normalize(ray), float3(0, 1, 0), 0.5); }
int cell(float a, float b) { return 7 + (int)(a / b); }
float above_one(float x) { return pow(x, 1.5) > 1 ? 2 : 3; }

// The NaN reaches a callee, comes back from one, and passes through an output, a static and a loop.
float at_least_half(float x) { return max(x, 0.5); }
float passed(float x) { return at_least_half(sqrt(x)); }
float gamma(float x) { return pow(x, 2.5); }
float returned(float x) { return 1 + saturate(gamma(x)); }
struct Hit { float near; float far; };
void intersect(float x, out Hit hit) { hit.near = 1; hit.far = sqrt(x); }
float through_output(float x) { Hit hit; intersect(x, hit); return min(hit.far, 4); }
static float last;
float capped_last() { return min(last, 5); }
float through_static(float x) { last = sqrt(x); return capped_last(); }
float through_loop(float x, int count)
{
    float now = 1, before = 1, most = 0;
    for (int i = 0; i < count; i++) { most = max(before, 6); before = now; now = sqrt(x); }
    return most;
}

// The build works this one out.
static const float AT_BUILD_TIME = returned(-2) + passed(-1);
float built() { return AT_BUILD_TIME; }
