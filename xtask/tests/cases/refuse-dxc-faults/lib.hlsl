// Code for which dxc's SPIR-V or SPIRV-Cross would be wrong, and cannot be mended.
void bump(inout float2 v) { v += 1; }
float2 prefixed(float3 v) { return ++v.xy; }
void stepped(inout uint i, inout float4 v[2]) { v[i++ & 1].zx += 1; }
void passed(inout uint i, inout float4 v[2]) { bump(v[i++ & 1].zw); }
float4 chosen(Texture2D t, Texture2D u, SamplerState s, bool c) { if (c) t = u; return t.SampleLevel(s, 0.5, 0); }
