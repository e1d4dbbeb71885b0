// dxc has no SPIR-V for this one.
uint2 refused_1(uint2 a, uint2 b) { return AddUint64(a, b); }
