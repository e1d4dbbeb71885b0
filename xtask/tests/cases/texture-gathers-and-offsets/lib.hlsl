// In the ramp textures, which repeat, the texel at x, y of level l is (x, y, 0, 10 + l).
Texture2D ramp;
Texture1D ramp_line;
SamplerState nearest;
static const int2 STEPS[2] = { int2(1, 0), int2(2, 1) };
float4 reds(float2 p) { return ramp.Gather(nearest, p); }
float4 greens(float2 p) { return ramp.GatherGreen(nearest, p, STEPS[1]); }
float4 loaded(int2 p, int2 step) { return ramp.Load(int3(p, 0), STEPS[0]) + ramp.Load(int3(p, 0), step); }
float4 unrolled(float2 p)
{
    float4 sum = 0;
    [unroll] for (int i = -1; i <= 1; i++)
    {
        if (i == 0) continue;
        int2 offset = int2(i, 2 * i);
        [unroll] for (int j = 0; j < 2; j++) sum += ramp.SampleLevel(nearest, p, 0, offset + STEPS[j]);
    }
    return sum;
}
float3 along(float x)
{
    float width;
    ramp_line.GetDimensions(width);
    return float3(ramp_line.SampleLevel(nearest, x, 0, 1).x, ramp_line.Load(int2(3, 0)).x, width);
}
