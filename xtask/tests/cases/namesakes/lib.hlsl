// One name in several namespaces, and names that would meet once they are flattened or mended.
namespace a { struct S { float v; }; static const float K = 1; static float T[2] = { 1, 2 }; float get(S s) { return s.v + K + T[1]; } float b_c() { return 1; } }
namespace b { struct S { float v; }; static const float K = 2; static float T[2] = { 3, 4 }; float get(S s) { return s.v + K + T[1]; } }
namespace a_b { float c() { return 2; } }
float a_b_c() { return 3; }
float which(a::S s) { return 10; }
float which(b::S s) { return 20; }
using namespace b;
float found() { S s = { 100 }; return get(s) + which(s); }
float edge__soft() { return 4; }
float edge_soft() { return 5; }
float mix(float x) { return 6; }
float mix_(float x) { return 7; }
float gl_thing() { return 8; }
float webgl_thing() { return 9; }
float main() { return 11; }
float hlsl_fmod(float x, float y) { return 12; }
float all_of(float x) { float floor_ = 1, mix = lerp(0, 2, x), fract = frac(x), tmp = fmod(x, 2); return a::b_c() + a_b::c() + edge__soft() + mix + fract + tmp + floor_; }
float shadows(float x) { float s = x; { float x = 2 * s; s += x; } for (int i = 0; i < 2; i++) { float x = i; s += x; } return s + x; }
