// isnan and isinf of a matrix.
float2x2 isnan_of(float2x2 m) { return isnan(m); }
float2x2 isinf_of(float2x2 m) { return isinf(m); }
