// ES 3.00 has no 64-bit floats.
float refused_1(uint low, uint high) { return (float)asdouble(low, high); }
float refused_2(float x) { return (float)fma((double)x, (double)x, (double)x); }
