// ES 3.00 cannot print or stop.
void refused_1() { abort(); }
void refused_2(float x) { printf("%f", x); }
void refused_3() { source_mark(); }
