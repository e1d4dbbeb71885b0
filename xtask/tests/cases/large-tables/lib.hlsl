// Each table takes 9,600 bytes, where WGSL guarantees 8,192 for variables and sets no such limit for constants.
#define TEN(n) n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7, n + 8, n + 9
#define FIFTY(n) TEN(n), TEN(n + 10), TEN(n + 20), TEN(n + 30), TEN(n + 40)
#define ROWS(n) FIFTY(n), FIFTY(n + 50), FIFTY(n + 100), FIFTY(n + 150)
#define TABLE { ROWS(0), ROWS(200), ROWS(400), ROWS(600), ROWS(800), ROWS(1000), ROWS(1200), ROWS(1400), ROWS(1600) }

static float3 shared_table[600] = TABLE;
float from_static(uint i) { return shared_table[i % 600].y; }
float from_local(uint i) { float3 own_table[600] = TABLE; return own_table[i % 600].z; }

// This one is written, so it stays a variable, and the build says so.
float scratch(uint i) { float4 rows[600]; rows[i % 600] = 7; return rows[i % 600].x; }
