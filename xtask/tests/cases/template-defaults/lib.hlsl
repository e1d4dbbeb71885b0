// Default arguments of templates, which depend on the instance.
template <typename T> T raised(T x, T by = 2) { return x + by; }
template <int N> float scaled(float x = N) { return x * N; }
template <typename T> struct Tally { T total; void add(T step = 1) { total += step; } };
float uses() { Tally<int> t = { 0 }; t.add(); return raised(1.5f) + raised(int2(1, 2)).y + scaled<3>() + t.total; }
