// A negative number that only the driver can fold stays negative.
static const int TABLE[3] = { clamp(float2(0.25, 0.5), -9.5, 9.5), 31 };
float below(float x) { int whole = TABLE[0]; --whole; return x + whole + min(whole, TABLE[2]); }
