// The DXIL divides in 64 bits.
float third(bool c) { return (c ? 8000000000 : 3) / 3; }
