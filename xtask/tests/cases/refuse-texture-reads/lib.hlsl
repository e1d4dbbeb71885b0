// The reads that ES 3.00 lacks are refused in our words.
float both_ways(Texture2D t, SamplerComparisonState s) { return t.SampleCmp(s, 0.5, 0.5) + t.Load(0).x; }
float beside(Texture2DArray t, SamplerComparisonState s) { return t.SampleCmp(s, 0.5, 0.5, int2(1, 0)); }
float4 around(TextureCube t, SamplerState s) { return t.Gather(s, 1); }
