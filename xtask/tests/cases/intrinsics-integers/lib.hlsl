// The arithmetic intrinsics that take integers.
int abs_of(int x) { return abs(x); }
int3 abs_of(int3 x) { return abs(x); }
uint abs_of(uint x) { return abs(x); }
uint3 abs_of(uint3 x) { return abs(x); }
int sign_of(int x) { return sign(x); }
int3 sign_of(int3 x) { return sign(x); }
int min_of(int a, int b) { return min(a, b); }
int3 min_of(int3 a, int3 b) { return min(a, b); }
uint min_of(uint a, uint b) { return min(a, b); }
uint3 min_of(uint3 a, uint3 b) { return min(a, b); }
int max_of(int a, int b) { return max(a, b); }
int3 max_of(int3 a, int3 b) { return max(a, b); }
uint max_of(uint a, uint b) { return max(a, b); }
uint3 max_of(uint3 a, uint3 b) { return max(a, b); }
int clamp_of(int a, int b, int c) { return clamp(a, b, c); }
int3 clamp_of(int3 a, int3 b, int3 c) { return clamp(a, b, c); }
uint clamp_of(uint a, uint b, uint c) { return clamp(a, b, c); }
uint3 clamp_of(uint3 a, uint3 b, uint3 c) { return clamp(a, b, c); }
int mad_of(int a, int b, int c) { return mad(a, b, c); }
int3 mad_of(int3 a, int3 b, int3 c) { return mad(a, b, c); }
uint mad_of(uint a, uint b, uint c) { return mad(a, b, c); }
uint3 mad_of(uint3 a, uint3 b, uint3 c) { return mad(a, b, c); }
int dot_of(int3 a, int3 b) { return dot(a, b); }
uint dot_of(uint2 a, uint2 b) { return dot(a, b); }
int4 dst_of(int4 a, int4 b) { return dst(a, b); }
