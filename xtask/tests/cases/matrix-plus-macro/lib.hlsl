#define BIAS 0.5
float2x2 lifted(float2x2 m) { m += BIAS; return m; }
