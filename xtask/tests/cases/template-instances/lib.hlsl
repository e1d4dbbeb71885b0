// Instances on request, specialisations, member templates, and a template that nothing uses.
template <typename T> T cubed(T x) { return x * x * x; }
template <typename T> T unused(T x) { return x; }
template <typename T> T limit() { return 1; }
template <> int limit<int>() { return 255; }
template <typename T, int N> struct Stack { T items[N]; T top() { return items[N - 1]; } template <int K> T at() { return items[K]; } };
template <typename T> struct Cell { T value; T twice() { return value + value; } };
namespace shapes { template <int SIDES> float corner() { return 360.0 / SIDES; } }
template <typename T> T summed(T a, T b) { return a + b; }
struct Late { float v; Late operator+(Late o) { o.v += v; return o; } };
float3 uses() { Stack<float, 2> s = { 1, 2 }; Late l = { 4 }; return float3(s.top() + s.at<0>(), limit<float>() + limit<int>(), summed(l, l).v); }
