// Direct3D defines each of these, and a target leaves it open or gives another value.
uint2 ends_signed(float x) { int2 n = int2(x, -x); return asuint(n) ^ uint2(0x7fffff00, 0x80000001); }
uint2 ends_unsigned(float2 v) { return (uint2)v ^ uint2(0xffffff00, 5); }
float3 reversed(float x, float low, float high) { return float3(clamp(x, low, high), clamp(x, 2.0, 1.0), clamp((int)x, (int)low, (int)high)); }
float2 angles(float2 y, float2 x) { return atan2(y, x); }
uint4 halves(float4 v) { return f32tof16(v); }
uint4 by_zero(uint2 n, uint d) { return uint4(n / d, n % d) >> 24; }
uint in_place(uint d)
{
    uint counts[2] = { 9, 8 };
    int at = 0;
    counts[at++] /= d;
    counts[at] %= d + 5;
    return (counts[0] >> 24) + counts[1];
}
int2 toward_zero(int a, int b) { return int2(a / b, a % b); }
float2 edges(float2 low, float2 high, float x) { return smoothstep(low, high, x); }

// dxc multiplies wherever it knows the exponent to be 2.
float raised(float x, float e) { return pow(x, e); }
float through_call(float x) { return raised(x, 2); }
float through_static(float x) { static const float E = 2; return pow(x, E); }
float through_variable(float x) { float e = 1; e += 1; return pow(x, e); }

// dxc folds these as C does.
float3 folded(float x) { const float zero = 0; return float3(max(x, log(zero)), x + atan2(0.0, 0.0), min(x, rsqrt(0.0))); }

// The build works these out.
uint half_of(float x) { return f32tof16(x); }
float angle(float y, float x) { return atan2(y, x); }
static const float2 AT_BUILD_TIME = float2(half_of(70000), angle(0, 0));
float2 built() { return AT_BUILD_TIME; }
