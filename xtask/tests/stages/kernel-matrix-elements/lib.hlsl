typedef row_major float2x3 Rows;
struct Held { Rows m; };
namespace shapes { StructuredBuffer<Held> ByRows; }
RWStructuredBuffer<Rows> ByColumns;
[numthreads(1, 1, 1)]
void Copy(uint i : SV_GroupIndex) { ByColumns[i] = shapes::ByRows[i].m; }
