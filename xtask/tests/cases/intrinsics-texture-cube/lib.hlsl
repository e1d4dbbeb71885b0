// The methods of TextureCube. In the ramp textures, the texel at x, y, z of level l is (x, y, z, 10 + l).
float4 sampled(TextureCube t, SamplerState s, float3 p) { return t.Sample(s, p); }
float4 at_level(TextureCube t, SamplerState s, float3 p) { return t.SampleLevel(s, p, 1); }
float4 with_gradient(TextureCube t, SamplerState s, float3 p) { return t.SampleGrad(s, p, float3(8, 0, 0), float3(0, 8, 0)); }
float4 biased(TextureCube t, SamplerState s, float3 p) { return t.SampleBias(s, p, 8); }
uint2 uint_size(TextureCube t) { uint2 size; t.GetDimensions(size.x, size.y); return size; }
