// Outside a texture or its levels, Direct3D loads zeros.
float4 texel(Texture2D<float4> t, int2 p) { return 1 + t[p]; }
float4 at_level(Texture2D<float4> t, int3 p) { return 1 + t.Load(p); }
float4 in_layer(Texture2DArray<float4> t, int4 p) { return 1 + t.Load(p, int2(1, 0)); }
int4 in_volume(Texture3D<int4> t, int4 p) { return 1 + t.Load(p); }

// The texture is compared with only after the load has been translated.
Texture2D<float> Shadows;
SamplerComparisonState Nearer;
float stored_depth(int2 p) { return Shadows[p]; }
float is_lit(float3 p) { return Shadows.SampleCmpLevelZero(Nearer, p.xy, p.z); }
