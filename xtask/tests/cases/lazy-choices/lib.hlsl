// What a `?:`, `&&` or `||` does not choose must not run, wherever the choice stands.
static int calls;
struct Pair { float a; float b; };

float counted(float x) { calls++; return x; }
bool take(inout float stock) { stock -= 1; return stock > 0; }
int steps_to_zero(int n) { int count = 0; while (n != 0) { n -= 2; count++; } return count; }

float2 nested(float x) {
    float y = 1 + (x > 0 ? counted(x) : (x < -5 ? counted(2 * x) + counted(0) : -1));
    return float2(y, calls);
}

int guarded(int n) { return 10 * (n % 2 == 0 ? steps_to_zero(n) : -1); }

float2 in_conditions(float stock, bool go) {
    Pair p = { stock, stock };
    int rounds = 0;
    while (go && take(p.a)) rounds++;
    do { rounds += 10; if (p.b > 2) continue; rounds += 100; } while (take(p.b) || rounds < 0);
    return float2(rounds, p.a + p.b);
}

float4 of_matrices(bool first, float2x2 a, float2x2 b) { return (float4)(first ? a : b); }
uint of_literals(bool big) { return (big ? 4000000000u : 1u) / 1000000u; }
