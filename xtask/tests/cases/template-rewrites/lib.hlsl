// One template, whose instances each meet another fault of dxc's, or none.
template<typename T> bool same(T a, T b) { return all(a == b); }
template<typename T> T pair(T a, T b) { return a * 10 + b; }
template<typename T> T twice(T x) { return pair(x++, x++); }
template<typename T> struct Held { T value; T size() { return abs(value); } };
bool2 compared(float2x2 m, float x) { return bool2(same(m, m), same(x, 1.0f)); }
float3 stepped(float x) { return float3(twice(x), twice(x.xx)); }
float2 sizes(uint u, float f) { Held<uint> a = { u }; Held<float> b = { f }; return float2(a.size() >> 28, b.size()); }
