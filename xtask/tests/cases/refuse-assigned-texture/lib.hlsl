// No target can choose a texture at run time.
float4 chosen(Texture2D t, Texture2D u, SamplerState s, bool c) { if (c) t = u; return t.SampleLevel(s, 0.5, 0); }
