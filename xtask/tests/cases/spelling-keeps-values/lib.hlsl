// Literals are worked out in 64 bits, so these cannot be written as they are.
float cancelled() { return (1.0 + 1e-9 - 1.0) * 1e9; }
float tiny() { return 1e-30 * 1e-30 * 1e30 * 1e30; }
float halved() { return 1 / 2 + 7 % 4; }
float logarithm(float x) { return log10(x); }
// A comment after a jump must not hide it.
float chosen(int n)
{
    float4 d = 9;
    switch (n)
    {
        case 0:
            d.zx = float2(1, 1); // Not the others.
            break;
            // Nothing falls through here.
        case 1:
            d.wy = 2;

        default:
            d.a += 1;
    }
    return dot(d, float4(1000, 100, 10, 1));
}
