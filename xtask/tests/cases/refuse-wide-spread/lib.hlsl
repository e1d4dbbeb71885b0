// The DXIL gives the float all 41 bits.
struct Mixed { float a; int b; };
Mixed spread() { return (Mixed)(1 << 40); }
