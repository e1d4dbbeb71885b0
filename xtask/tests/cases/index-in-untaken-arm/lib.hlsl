// The arm that is past the array's end is never taken, and dxc accepts it. The same guard as an `if` translates.
#define TAPS 2
float last_tap(float x)
{
    float taps[TAPS] = { x, 2 * x };
    return TAPS > 2 ? taps[2] : taps[1];
}

static const int COUNT = 2;
struct Slot { float v; };
float guarded(float x)
{
    Slot slots[COUNT] = { x, 2 * x };
    if (COUNT > 2 && x > 0) slots[2].v = 9;
    return COUNT < 3 ? slots[COUNT - 1].v : slots[COUNT].v;
}

template <int N> float last(float x) { float taps[N] = (float[N])x; taps[N - 1] *= N; return N > 2 ? taps[2] : taps[1]; }
float both(float x) { return last<2>(x) + last<3>(x); }
