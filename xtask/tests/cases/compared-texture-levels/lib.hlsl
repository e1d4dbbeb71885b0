// WGSL reads a texture that is also compared with only at a whole level, which must be the nearest.
Texture2D<float> ramp;
SamplerState nearest;
SamplerComparisonState nearer;
float at_level(float level) { return ramp.SampleLevel(nearest, 0.01, level); }
float by_gradients(float step) { return ramp.SampleGrad(nearest, 0.01, float2(step, 0), 0); }
// Direct3D defines no bias outside this range.
float biased(float bias) { return ramp.SampleBias(nearest, 0.01, clamp(bias, -16, 15.99)); }
float4 greens() { return ramp.GatherGreen(nearest, 0.5); }
float lit(float depth) { return ramp.SampleCmpLevelZero(nearer, 0.5, depth); }
