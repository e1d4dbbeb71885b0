// The nine forms of mul, transpose and determinant, with matrices of one row or column too.
float scalars(float k) { return mul(k, 2.0); }
float4 scalar_vector(float k) { return float4(mul(k, float2(1, 2)), mul(float2(3, 4), k)); }
float vectors(float k) { return mul(float2(1, k), float2(3, 4)); }
float2x3 scalar_matrix(float k) { return mul(2.0, float2x3(1, 2, 3, 4, 5, k)); }
float2x3 matrix_scalar(float k) { return mul(float2x3(1, 2, 3, 4, 5, k), 3.0); }
float3 vector_matrix(float k) { return mul(float2(1, 10), float2x3(1, 2, 3, 4, 5, k)); }
float2 matrix_vector(float k) { return mul(float2x3(1, 2, 3, 4, 5, k), float3(1, 10, 100)); }
float2x2 matrices(float k) { return mul(float2x3(1, 2, 3, 4, 5, k), float3x2(1, 0, 0, 1, 2, 3)); }
float3x2 transposed(float k) { return transpose(float2x3(1, 2, 3, 4, 5, k)); }
float2x2 outer(float k) { return mul(float2x1(1, k), float1x2(3, 4)); }
float inner(float k) { return mul(float1x2(1, k), float2x1(3, 4)); }
float3 transposed_row(float k) { return transpose(float1x3(1, 2, k)); }
float3 determinants(float k) { return float3(determinant(float2x2(1, 2, 3, k + 1)), determinant(float3x3(2, 0, 1, 1, 3, 2, 1, 1, k)), determinant(float4x4(1, 0, 2, 0, 0, 3, 0, 0, 4, 0, k, 0, 0, 7, 0, 5))); }
