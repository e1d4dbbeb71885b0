// ES 3.00 cannot compare other channels or clamp the level.
float4 refused_8(Texture2D t, SamplerComparisonState s, float2 p) { return t.GatherCmpGreen(s, p, 0.5); }
float4 refused_9(Texture2D t, SamplerComparisonState s, float2 p) { return t.GatherCmpBlue(s, p, 0.5); }
float4 refused_10(Texture2D t, SamplerComparisonState s, float2 p) { return t.GatherCmpAlpha(s, p, 0.5); }
float4 refused_14(Texture2D t, SamplerState s, float2 p) { return t.Sample(s, p, int2(0, 0), 1.0); }
float4 refused_15(Texture2D t, out uint status) { return t.Load(int3(0, 0, 0), int2(0, 0), status); }
