// Every function that cannot be translated is listed, with its callers.
typedef double Wide;
groupshared float g_tile[4];
struct Deep1 { float v; }; struct Deep2 { Deep1 v; }; struct Deep3 { Deep2 v; }; struct Deep4 { Deep3 v; }; struct Deep5 { Deep4 v; };
float widened(float x) { Wide w = x; return (float)(w * w); }
float tiled(int i) { return g_tile[i]; }
uint long_product(uint a) { return (uint)(((uint64_t)a * a) >> 32); }
float deepest(Deep5 d) { return d.v.v.v.v.v; }
float ping(int n);
float pong(int n) { return n > 0 ? ping(n - 1) : 0; }
float ping(int n) { return pong(n); }
float caller(float x) { return widened(x); }
