// What no target can do with a texture is refused in our words.
float4 moved(Texture2D t, SamplerState s, int2 offset) { return t.Sample(s, 0.5, offset); }
float4 listed(Texture2D all_of_them[2], SamplerState s) { return all_of_them[1].Sample(s, 0.5); }
