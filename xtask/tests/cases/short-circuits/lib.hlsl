// Side effects inside ?:, && and ||, loop conditions and steps happen exactly as often as in HLSL.
static int g_calls = 0;
bool note(bool result) { g_calls++; return result; }
int count(int x) { g_calls++; return x; }
int logic(bool a, bool b) { g_calls = 0; bool r = note(a) && note(b) || note(false); return g_calls * 10 + r; }
int choice(bool a) { g_calls = 0; int r = a ? count(1) + count(2) : count(7); return g_calls * 10 + r; }
int both_arms(bool a) { g_calls = 0; int r = select(a, count(1), count(2)); return g_calls * 10 + r; }
int looped(int n) { g_calls = 0; int s = 0; for (int i = 0; i < count(n) && s < 100; i += count(1)) { if (i == 1) continue; s += i; } return g_calls * 100 + s; }
int repeated(int n) { int i = 0, s = 0; do { i++; if (i == 2) continue; s += i; } while (i < n && note(true)); return s; }
int stepped(int i) { int a[3] = { 0, 0, 0 }; a[i++] += 5; a[i++] += 7; return a[0] * 100 + a[1] * 10 + i; }
float accumulated(float x) { x = mad(x, 2.0, 3.0); x = x * 2.0 + 1.0; return x; }
int falls(int i) { int s = 0; switch (i) { case 0: s += 1; case 1: s += 10; break; default: s += 100; case 5: s += 1000; } return s; }
