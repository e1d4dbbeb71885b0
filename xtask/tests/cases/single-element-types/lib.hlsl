// A float1 and a float1x1 each hold one number, and convert to each other.
float mixed(float x)
{
    float1 v = x;
    float1x1 m = v;
    m *= v;
    v += m;
    return v + m[0] + (float1x1)v;
}
float products(float x) { float1 v = x; float1x1 m = 3; return mul(v, m) + mul(m, v) + mul(m, m); }
float3 scaled(float x) { float1x3 row = { 1, 2, 3 }; float3x1 column = { 1, 0, 1 }; return mul((float1)x, row) + mul(column, (float1)x); }
float3 spread(float x) { float3x1 column = { 1, 2, 3 }; return (float3)mul(column, (float1x1)x); }
int whole(int n) { int1x1 m = n; int1 v = 6; return (v & m) + (m << 1); }
float halved(float x) { half1x1 h = (float1x1)x; return (float1x1)1 + h; }
