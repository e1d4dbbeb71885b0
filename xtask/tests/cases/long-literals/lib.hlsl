// The tenth digit of the first decides its last bit, and WebGL reads no further than the ninth.
float near_a_tie(float x) { return x + 0.7817328275; }
float clear(float x) { return x + 0.3141592653589793; }
