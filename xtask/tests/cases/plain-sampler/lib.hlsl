// In Direct3D 9's style, a `sampler` is of the kind that its reads ask for.
sampler Sprite : register(s0);
float coverage(float2 uv) { return tex2D(Sprite, uv).a; }

// The kind reaches a global through a parameter, and the names of one declaration may differ in kind.
sampler Sky, Mask = sampler_state { MinFilter = Point; };
float4 fetch(sampler from, float2 uv) { sampler same = from; return tex2Dlod(same, float4(uv, 0, 0)); }
float4 masked_sky(float3 ray) { return texCUBE(Sky, ray) * fetch(Mask, ray.xy); }

// A sampler that `tex2D` reads may lend its state to another texture. One that it does not read has only a state.
Texture2D Detail;
sampler Smooth;
float4 detailed(float2 uv) { return Detail.Sample(Sprite, uv) + Detail.Sample(Smooth, uv); }

// A member does not hide a global of its name.
sampler Paint;
struct Material { sampler Paint; };
float4 painted(float2 uv) { return tex2D(Paint, uv); }
