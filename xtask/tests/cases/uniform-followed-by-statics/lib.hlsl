// A static that is computed from a uniform has the value that the host has set.
float gain;
float squared(float x) { return x * x; }
static const float TWICE = 2 * gain;
static float2 powers = float2(TWICE, squared(TWICE));
static float counter = gain + 1;
float2 both() { return powers; }
float next() { counter += 1; return counter; }
