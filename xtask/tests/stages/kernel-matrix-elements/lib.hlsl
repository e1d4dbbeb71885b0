namespace shapes { StructuredBuffer<row_major float2x3> ByRows; }
RWStructuredBuffer<float2x3> ByColumns;
[numthreads(1, 1, 1)]
void Copy(uint i : SV_GroupIndex) { ByColumns[i] = shapes::ByRows[i]; }
