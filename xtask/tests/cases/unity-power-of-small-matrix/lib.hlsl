// dxc would take the matrix for a float4, whose element 1 is a number and not a row.
typedef float2x2 Turn;
float2 second(Turn m) { return pow(m, 3)[1]; }
