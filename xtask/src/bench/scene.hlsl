// A ray-marched scene with noise, a microfacet material and tone mapping, written as such code
// usually is: with no thought for NaNs or for the range of a conversion.

uint scrambled(uint n)
{
    n = (n ^ (n >> 16)) * 0x7feb352du;
    n = (n ^ (n >> 15)) * 0x846ca68bu;
    return n ^ (n >> 16);
}

float corner(int2 cell)
{
    return scrambled(cell.x + scrambled(cell.y)) / 4294967296.0;
}

float noise2(float2 p)
{
    int2 cell = (int2)floor(p);
    float2 t = smoothstep(0, 1, frac(p));
    float below = lerp(corner(cell), corner(cell + int2(1, 0)), t.x);
    float above = lerp(corner(cell + int2(0, 1)), corner(cell + int2(1, 1)), t.x);
    return lerp(below, above, t.y);
}

float capsule(float3 p, float3 a, float3 b, float radius)
{
    float3 along = b - a;
    return length(p - a - along * saturate(dot(p - a, along) / dot(along, along))) - radius;
}

float box(float3 p, float3 size)
{
    float3 q = abs(p) - size;
    return length(max(q, 0)) + min(max(q.x, max(q.y, q.z)), 0);
}

float smooth_min(float a, float b, float k)
{
    float h = saturate(0.5 + 0.5 * (b - a) / k);
    return lerp(b, a, h) - k * h * (1 - h);
}

float field(float3 p, float time)
{
    float ground = p.y + 1 + 0.3 * noise2(p.xz) + 0.1 * noise2(3 * p.xz);
    float arm = capsule(p, float3(0, 0, 0), float3(cos(time), 1, sin(time)), 0.3);
    return min(ground, smooth_min(arm, box(p, float3(0.6, 0.4, 0.6)), 0.25));
}

float3 normal_at(float3 p, float time)
{
    float2 e = float2(0.002, 0);
    return normalize(float3(field(p + e.xyy, time), field(p + e.yxy, time), field(p + e.yyx, time)) - field(p, time));
}

float3 reflected(float3 n, float3 v, float3 l, float3 albedo, float roughness)
{
    float3 h = normalize(v + l);
    float nl = saturate(dot(n, l)), nv = max(dot(n, v), 1e-4), nh = saturate(dot(n, h));
    float a2 = roughness * roughness, d = nh * nh * (a2 - 1) + 1;
    float visible = 0.5 / (nl * sqrt(nv * nv * (1 - a2) + a2) + nv * sqrt(nl * nl * (1 - a2) + a2));
    float fresnel = 0.04 + 0.96 * pow(1 - saturate(dot(v, h)), 5);
    return nl * (albedo / 3.1415927 + a2 / (3.1415927 * d * d) * visible * fresnel);
}

float4 shade(float2 pixel, float time)
{
    float3 eye = float3(0, 0.5, -4), ray = normalize(float3(pixel, 1.5));
    float travelled = 0;
    for (int i = 0; i < 32; i++)
        travelled = min(travelled + field(eye + travelled * ray, time), 20);
    float3 p = eye + travelled * ray;
    float3 albedo = lerp(float3(0.7, 0.4, 0.2), float3(0.2, 0.5, 0.3), noise2(2 * p.xz));
    float3 light = 4 * reflected(normal_at(p, time), -ray, normalize(float3(1, 2, -1)), albedo, 0.4);
    light = lerp(light, float3(0.5, 0.6, 0.8), smoothstep(4, 20, travelled));
    return float4(pow(saturate(light / (1 + light)), 1 / 2.2), 1);
}
