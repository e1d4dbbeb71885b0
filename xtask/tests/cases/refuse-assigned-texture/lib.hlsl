// SPIRV-Cross would take the last texture that is assigned for the one that is read.
float4 chosen(Texture2D t, Texture2D u, SamplerState s, bool c) { if (c) t = u; return t.SampleLevel(s, 0.5, 0); }
