// Four bytes in a word.
uint2 halves(uint x) { return uint2(x >> 16, x & 0xffffu); }
uint4 unpacked_unsigned(uint x) { return unpack_u8u32((uint8_t4_packed)x); }
int4 unpacked_signed(uint x) { return unpack_s8s32((int8_t4_packed)x); }
uint2 pack_u8_of(uint4 v) { return halves((uint)pack_u8(v)); }
uint2 pack_s8_of(int4 v) { return halves((uint)pack_s8(v)); }
uint2 pack_clamp_u8_of(int4 v) { return halves((uint)pack_clamp_u8(v)); }
uint2 pack_clamp_s8_of(int4 v) { return halves((uint)pack_clamp_s8(v)); }
