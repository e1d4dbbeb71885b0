// The DXIL gives 2 here, and 2147483648 if the variable is `const`.
uint shifted(uint x) { uint bit = 1u << 33u; return x + bit; }
