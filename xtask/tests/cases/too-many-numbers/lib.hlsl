// Each costs only itself and its users.
static float HUGE[200000000];
float from_huge(int i) { return HUGE[i]; }
float table(int i) { float a[65536] = (float[65536])1; return a[i]; }
float small(float x) { return x + 1; }
