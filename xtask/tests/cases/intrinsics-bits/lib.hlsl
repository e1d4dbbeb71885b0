// Bit counts and reinterpretation.
uint countbits_of(uint x) { return countbits(x); }
uint3 countbits_of(uint3 x) { return countbits(x); }
uint countbits_of(int x) { return countbits(x); }
uint3 countbits_of(int3 x) { return countbits(x); }
int firstbitlow_of(uint x) { return firstbitlow(x); }
int3 firstbitlow_of(uint3 x) { return firstbitlow(x); }
int firstbitlow_of(int x) { return firstbitlow(x); }
int3 firstbitlow_of(int3 x) { return firstbitlow(x); }
int firstbithigh_of(uint x) { return firstbithigh(x); }
int3 firstbithigh_of(uint3 x) { return firstbithigh(x); }
int firstbithigh_of(int x) { return firstbithigh(x); }
int3 firstbithigh_of(int3 x) { return firstbithigh(x); }
uint reversebits_of(uint x) { return reversebits(x); }
uint3 reversebits_of(uint3 x) { return reversebits(x); }
int reversebits_of(int x) { return reversebits(x); }
int3 reversebits_of(int3 x) { return reversebits(x); }
float4 asfloat_of(uint a, int2 b, float c) { return float4(asfloat(a), asfloat(b), asfloat(c)); }
uint4 asuint_of(float2 a, int b, uint c) { return uint4(asuint(a), asuint(b), asuint(c)) >> 16; }
int4 asint_of(float2 a, uint b, int c) { return int4(asint(a), asint(b), asint(c)) >> 16; }
float2x2 next_binade(float2x2 m) { return asfloat(asuint(m) + 0x800000u); }
float f16tof32_of(uint x) { return f16tof32(x); }
float3 f16tof32_of(uint3 x) { return f16tof32(x); }
uint4 f32tof16_of(float a, float3 b) { return uint4(f32tof16(a), f32tof16(b)); }
int4 color_bytes(float4 c) { return D3DCOLORtoUBYTE4(c); }
