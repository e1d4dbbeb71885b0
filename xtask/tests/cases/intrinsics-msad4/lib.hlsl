// Sums of absolute differences of bytes, which leave out the zero bytes of the reference.
uint4 differences(uint reference, uint2 source, uint4 sums) { return msad4(reference, source, sums); }
