// Initialisers that call the library's own functions, with loops, out parameters and matrices.
struct Range { float low; float high; };
int factorial(int n) { int p = 1; for (int i = 2; i <= n; i++) p *= i; return p; }
void split(float x, out float whole, out float rest) { rest = modf(x, whole); }
Range around(float x) { Range r; split(x, r.low, r.high); r.high += 10; return r; }
float2x2 squared(float2x2 m) { return mul(m, m); }
static const int WAYS = factorial(5);
static const Range SPAN = around(2.25);
static const float2x2 TWICE = squared(float2x2(1, 2, 3, 4));
static const float2 MOVED = mul(TWICE, float2(1, 10));
static const float TABLE[] = { factorial(3), WAYS / 7, countbits(255u), fmod(-7.5, 2.0) };
static const float BOUNDLESS = 1.#INF;
static const float3 UNIT = normalize(float3(3, 0, 4));
static const float CHOSEN = WAYS > 100 ? asfloat(0x40400000u) : 0.0;
static float g_start = WAYS * 0.5;
static float g_later = g_start + 1.0;
static int2 g_grid[2][2];
