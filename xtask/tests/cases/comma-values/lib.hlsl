// A comma yields the value of its right side, whatever stands on its left.
struct Pair { float a, b; };
int negated(int a, int b) { return -(a++, b) + a; }
float member(float x) { Pair p = { x, 2 }; return saturate((p.b = 0.25, p).b) + x; }
float after_matrix(float2x2 m) { return (m += 1, m * 2, m._21); }
bool advance(inout int n) { return ++n > 5; }
int known(int n) { if (advance(n) || true) n *= 10; if ((n++, false)) n = 0; return n; }
