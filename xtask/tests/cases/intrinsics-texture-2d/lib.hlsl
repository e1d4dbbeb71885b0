// The methods of Texture2D. In the ramp textures, the texel at x, y, z of level l is (x, y, z, 10 + l).
float4 sampled(Texture2D t, SamplerState s, float2 p) { return t.Sample(s, p); }
float4 sampled_offset(Texture2D t, SamplerState s, float2 p) { return t.Sample(s, p, int2(1, 2)); }
float4 at_level(Texture2D t, SamplerState s, float2 p) { return t.SampleLevel(s, p, 1); }
float4 at_level_offset(Texture2D t, SamplerState s, float2 p) { return t.SampleLevel(s, p, 0, int2(1, 2)); }
float4 with_gradient(Texture2D t, SamplerState s, float2 p) { return t.SampleGrad(s, p, float2(0.25, 0), float2(0, 0.5)); }
float4 with_gradient_offset(Texture2D t, SamplerState s, float2 p) { return t.SampleGrad(s, p, float2(0.25, 0), float2(0, 0.5), int2(1, 2)); }
float4 biased(Texture2D t, SamplerState s, float2 p) { return t.SampleBias(s, p, 1); }
float4 biased_offset(Texture2D t, SamplerState s, float2 p) { return t.SampleBias(s, p, 1, int2(1, 2)); }
float4 loaded(Texture2D t, int3 p) { return t.Load(p); }
float4 loaded_offset(Texture2D t, int3 p) { return t.Load(p, int2(1, 2)); }
float4 indexed(Texture2D t, uint2 p) { return t[p]; }
float4 indexed_level(Texture2D t, uint2 p) { return t.mips[1][p]; }
float one_channel(Texture2D<float> t, SamplerState s, float2 p) { return t.SampleLevel(s, p, 0); }
int2 signed_texel(Texture2D<int2> t, int3 p) { return t.Load(p); }
uint4 unsigned_texel(Texture2D<uint4> t, int3 p) { return t.Load(p); }
uint2 uint_size(Texture2D t) { uint2 size; t.GetDimensions(size.x, size.y); return size; }
float2 float_size(Texture2D t) { float2 size; t.GetDimensions(size.x, size.y); return size; }
