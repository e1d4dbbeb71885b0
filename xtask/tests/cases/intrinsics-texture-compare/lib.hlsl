// Depth comparisons. In the ramp textures the depth in column x is x / 8, and a lesser reference passes.
float compared(Texture2D<float> t, SamplerComparisonState s, float2 p, float d) { return t.SampleCmp(s, p, d); }
float compared_offset(Texture2D<float> t, SamplerComparisonState s, float2 p, float d) { return t.SampleCmp(s, p, d, int2(1, 0)); }
float compared_at_zero(Texture2D<float> t, SamplerComparisonState s, float2 p, float d) { return t.SampleCmpLevelZero(s, p, d); }
float compared_at_zero_offset(Texture2D<float> t, SamplerComparisonState s, float2 p, float d) { return t.SampleCmpLevelZero(s, p, d, int2(1, 0)); }
float cube_compared(TextureCube<float> t, SamplerComparisonState s, float3 p, float d) { return t.SampleCmp(s, p, d); }
float cube_compared_at_zero(TextureCube<float> t, SamplerComparisonState s, float3 p, float d) { return t.SampleCmpLevelZero(s, p, d); }
float layer_compared(Texture2DArray<float> t, SamplerComparisonState s, float3 p, float d) { return t.SampleCmp(s, p, d); }
float layer_compared_at_zero(Texture2DArray<float> t, SamplerComparisonState s, float3 p, float d) { return t.SampleCmpLevelZero(s, p, d); }
