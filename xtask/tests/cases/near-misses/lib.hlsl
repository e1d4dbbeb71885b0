// Legal code that looks like something which is refused or renamed.
typedef float Real;
typedef const float Fixed;
enum Mode { PLAIN };
interface Measured { float size(); };
struct Segment : Measured { float length; float size() { return length; } };
static Fixed THREE = 3;
float scaled(float x, float by = 2);
float scaled(int x, float by) { return 100; }
float scaled(Real x, Real by) { return x * by; }
float kind(Mode m) { return 1; }
float kind(int i) { return 2; }
float measured() { Segment s; s.length = THREE; return s.size(); }
float4 harmless(float4 v, int i) { float4 a[2] = { v, v }; ++v.xy; a[i++].yx = 7; a[i].zw += v.xy; return float4(a[0].xy, a[1].zw); }
