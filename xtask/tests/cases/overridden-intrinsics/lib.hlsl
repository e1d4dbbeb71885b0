// A function with an intrinsic's name and signature takes its place; other arguments still reach the intrinsic.
struct Tint { float k; };
float saturate(float x) { return x + 7; }
float2 rcp(const float2 v) { return v * 2; }
Tint lerp(Tint a, Tint b, float t) { Tint r = { lerp(a.k, b.k, t) }; return r; }
float4 mixed(float x) { return float4(saturate(x), saturate(x.xx).x, rcp(x.xx).x, rcp(x)); }
float blended() { Tint a = { 2 }, b = { 4 }; return lerp(a, b, 0.5).k; }
