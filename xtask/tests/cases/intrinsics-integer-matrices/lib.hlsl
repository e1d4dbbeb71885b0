// Intrinsics on matrices of integers and booleans.
int4 scaled(int k) { int2x2 m = int2x2(1, k, 3, 4); return (int4)mul(k, m); }
int4 transposed(int k) { int2x2 m = int2x2(1, k, 3, 4); return (int4)transpose(m); }
int4 squared(int k) { int2x2 m = int2x2(1, k, 3, 4); return (int4)mul(m, m); }
int4 times_vector(int k) { int2x2 m = int2x2(1, k, 3, 4); return int4(mul(m, int2(k, -1)), mul(int2(k, -1), m)); }
int4 absolute(int k) { int2x2 m = int2x2(1, k, 3, 4); return (int4)abs(m - k); }
int4 least(int k) { int2x2 m = int2x2(1, k, 3, 4); return (int4)min(m, k); }
int4 tested(int k) { int2x2 m = int2x2(1, k, 3, 4); return int4(all(m), all(m - k), any(m - k), any(m * 0)); }
