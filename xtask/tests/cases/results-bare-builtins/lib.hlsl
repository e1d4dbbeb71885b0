// No argument can make any of these builtins differ from Direct3D's, so none needs a helper.
float positive(float x) { return max(x, 0); }
float3 unit(float3 c, float k) { return saturate(c * k + 0.5); }
float guarded(float a, float b) { return b > 0 ? saturate(a / b) : 0; }
float floored(float a, float b) { return min(a / max(b, 1e-5), 1); }
float early(float a, float b) { if (abs(b) < 1e-6) return 0; return clamp(a / b, -1, 1); }
float rooted(float3 v, float x) { return min(sqrt(dot(v, v)), sqrt(positive(x))); }
float remapped(float x, float low, float high) { return (x - low) / (high - low); }
float by_constants(float x) { return step(0.5, remapped(x, 1, 3)); }
float boxed(float x, float r) { return clamp(x, -abs(r), abs(r)); }
float eased(float x) { return smoothstep(0.25, 0.75, x); }
float gamma(float x) { return pow(x, 2.2); }
float highlight(float x) { return saturate(pow(saturate(x), 8)); }
uint byte_of(float x) { return (uint)(saturate(x) * 255); }
int third(float x) { return (int)(frac(x) * 3); }
uint wrapped(uint n, uint d) { return n % 3 + n / (d | 1) + n / max(d, 1u); }
float summed(float x, int count)
{
    float weight = 1, sum = 0;
    for (int i = 1; i < count; i++) { sum += weight * x / i; weight *= 0.5; }
    return max(sum, 0);
}
