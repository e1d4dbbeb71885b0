// A relaxed function has the bare builtins. Its callee does not, since the consumer may call that too.
float careful(float a, float b) { return 1 + saturate(a / b); }
float hot_share(float a, float b) { return max(a / b, 0) + careful(a, b); }
uint hot_cell(float x, uint n) { return (uint)x % n; }
// Libraries rely on these two, whose helpers cost nothing.
float hot_square(float x) { return pow(x, 2) + smoothstep(1, 0, x); }
// The more specific pattern wins.
float hot_but_exact(float x) { return min(x, 3); }
