// Entry points, exports, semantics, unused uniforms and a global sampler do not get in a library's way.
cbuffer Frame : register(b0) { float time; };
SamplerState shared_state;
export float exported(float x) { return x * 2; }
[shader("pixel")] float4 pixel(float2 uv : TEXCOORD0) : SV_Target { return exported(uv.x); }
[numthreads(1, 1, 1)] void kernel(uint3 id : SV_DispatchThreadID) {}
float alpha(Texture2D image, float2 uv) { return image.SampleLevel(shared_state, uv, 0).a; }
float unnamed(float, float y) { return y; }
