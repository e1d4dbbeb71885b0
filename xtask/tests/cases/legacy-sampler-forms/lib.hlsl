// In the ramp textures, the texel at x, y, z of level l is (x, y, z, 10 + l).
texture source;
sampler2D ramp = sampler_state { Texture = <source>; MinFilter = POINT; };
sampler3D ramp_volume;
samplerCUBE ramp_cube;
sampler1D ramp_line;
float4 plain(float2 p) { return tex2D(ramp, p); }
float4 at_level(float2 p) { return tex2Dlod(ramp, float4(p, 0, 1)); }
float4 at_packed_level(float4 p) { return tex2Dlod(ramp, p.yxwz); }
float4 projected(float4 p) { return tex2Dproj(ramp, p); }
float4 with_gradient(float2 p) { return tex2Dgrad(ramp, p, float2(0.25, 0), float2(0, 0.5)); }
float4 volume(float3 p) { return tex3Dlod(ramp_volume, float4(p, 0)); }
float face(float3 direction) { return texCUBElod(ramp_cube, float4(direction, 0)).z; }
float along(float x) { return tex1Dlod(ramp_line, float4(x, 0, 0, 0)).x; }
