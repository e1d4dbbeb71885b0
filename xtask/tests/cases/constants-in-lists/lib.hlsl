// Constants in initialiser lists, lengths, labels and template arguments, and locals that hide them.
static const float FAR = 100.0;
static const int COUNT = 3;
static const uint MASK = 0xffu;
struct Pair { float a; float b; };
template <int N> int twice() { return 2 * N; }
float listed() { Pair p = { FAR, FAR }; float copy = FAR; return p.a + p.b + copy; }
int sized(int i) { int a[COUNT] = { 1, 2, COUNT }; switch (i) { case COUNT: return a[2] * COUNT; } return twice<COUNT>(); }
float hidden() { const int COUNT = 2; float a[COUNT] = { 5, 6 }; float FAR = a[COUNT - 1]; return FAR; }
float hidden_by_parameter(float FAR) { return FAR + MASK; }
