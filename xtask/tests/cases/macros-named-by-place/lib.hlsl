// A macro's name goes where the macro was, and not wherever its value turns up.
#define LAST 31
#define ONE 1.0
#define LOOSE 1.0 + 2.0
#define WIDTH 3
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
uint shifted(uint x, uint n) { return (x << n) + LAST + 31; }
float bounded(float x) { return saturate(x) * ONE + 1.0; }
float loose(float x) { return x * LOOSE; }
float joined(JOIN(float, WIDTH) v)
{
    return v.z * WIDTH;
}
// A local of any kind hides the global that a macro reads.
static const float gain = 10;
#define TWICE (gain * 2)
#define SEVEN 7ul
float by_global() { return TWICE; }
float by_enumerator() { enum { gain = 3 }; return TWICE; }
float by_condition(float x) { if (float gain = x) return TWICE; return 0; }
