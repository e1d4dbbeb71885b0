// Overloads that are one signature in GLSL, or that default arguments make ambiguous.
half tone(half x) { return x + 1; }
float tone(float x) { return x + 2; }
min16float tone(min16float x) { return x + 3; }
float3 tones(float x) { return float3(tone((half)x), tone(x), tone((min16float)x)); }
float span(float a) { return a; }
float span(float a, float b = 10) { return a + b; }
static const float STEP = 0.5;
float walk(float x, float by = STEP * 2, int times = 3);
float walk(float x, float by, int times) { return x + by * times; }
