// The methods of Texture3D. In the ramp textures, the texel at x, y, z of level l is (x, y, z, 10 + l).
float4 sampled(Texture3D t, SamplerState s, float3 p) { return t.Sample(s, p); }
float4 sampled_offset(Texture3D t, SamplerState s, float3 p) { return t.Sample(s, p, int3(1, 2, 0)); }
float4 at_level(Texture3D t, SamplerState s, float3 p) { return t.SampleLevel(s, p, 1); }
float4 at_level_offset(Texture3D t, SamplerState s, float3 p) { return t.SampleLevel(s, p, 0, int3(1, 2, 0)); }
float4 with_gradient(Texture3D t, SamplerState s, float3 p) { return t.SampleGrad(s, p, float3(0.25, 0, 0), float3(0, 0.5, 0)); }
float4 with_gradient_offset(Texture3D t, SamplerState s, float3 p) { return t.SampleGrad(s, p, float3(0.25, 0, 0), float3(0, 0.5, 0), int3(1, 2, 0)); }
float4 biased(Texture3D t, SamplerState s, float3 p) { return t.SampleBias(s, p, 1); }
float4 biased_offset(Texture3D t, SamplerState s, float3 p) { return t.SampleBias(s, p, 1, int3(1, 2, 0)); }
float4 loaded(Texture3D t, int4 p) { return t.Load(p); }
float4 loaded_offset(Texture3D t, int4 p) { return t.Load(p, int3(1, 2, 0)); }
float4 indexed(Texture3D t, uint3 p) { return t[p]; }
float4 indexed_level(Texture3D t, uint3 p) { return t.mips[1][p]; }
float one_channel(Texture3D<float> t, SamplerState s, float3 p) { return t.SampleLevel(s, p, 0); }
int2 signed_texel(Texture3D<int2> t, int4 p) { return t.Load(p); }
uint4 unsigned_texel(Texture3D<uint4> t, int4 p) { return t.Load(p); }
uint3 uint_size(Texture3D t) { uint3 size; t.GetDimensions(size.x, size.y, size.z); return size; }
float3 float_size(Texture3D t) { float3 size; t.GetDimensions(size.x, size.y, size.z); return size; }
