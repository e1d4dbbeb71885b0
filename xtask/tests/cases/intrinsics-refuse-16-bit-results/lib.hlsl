// These compute with 16-bit types, which ES 3.00 lacks.
float4 refused_1(uint x) { return unpack_s8s16(x); }
float4 refused_2(uint x) { return unpack_u8u16(x); }
