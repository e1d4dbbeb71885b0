// What no target, or not GLSL, can do with a texture is refused in our words.
float4 moved(Texture2D t, SamplerState s, int2 offset) { return t.Sample(s, 0.5, offset); }
float4 listed(Texture2D all_of_them[2], SamplerState s) { return all_of_them[1].Sample(s, 0.5); }
float both_ways(Texture2D t, SamplerComparisonState s) { return t.SampleCmp(s, 0.5, 0.5) + t.Load(0).x; }
float beside(Texture2DArray t, SamplerComparisonState s) { return t.SampleCmp(s, 0.5, 0.5, int2(1, 0)); }
float4 around(TextureCube t, SamplerState s) { return t.Gather(s, 1); }
