// ES 3.00 has no 16-bit types.
float refused_1(half x) { return asfloat16(x); }
float refused_2(half x) { return asint16(x); }
float refused_3(half x) { return asuint16(x); }
