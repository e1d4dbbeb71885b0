// These belong to stages, or to inputs of a stage, that ES 3.00 lacks.
uint refused_1() { return GetRenderTargetSampleCount(); }
float2 refused_2(int i) { return GetRenderTargetSamplePosition(i); }
float refused_3(float x) { return EvaluateAttributeAtSample(x, 0); }
float refused_4(float x) { return EvaluateAttributeCentroid(x); }
float refused_5(float x) { return EvaluateAttributeSnapped(x, int2(1, 1)); }
float refused_6(nointerpolation float x) { return GetAttributeAtVertex(x, 0); }
void refused_7() { SetMeshOutputCounts(3, 1); }
struct Payload { float t; };
void refused_9(Payload p) { DispatchMesh(1, 1, 1, p); }
void refused_10() { Barrier(1, 1); }
uint refused_11() { return GetRemainingRecursionLevels(); }
bool refused_12(uint status) { return CheckAccessFullyMapped(status); }
void refused_13(inout float4 edges, out float2 a, out float2 b) { Process2DQuadTessFactorsAvg(edges, (float2)1, edges, a, b); }
void refused_14(inout float4 edges, out float2 a, out float2 b) { Process2DQuadTessFactorsMax(edges, (float2)1, edges, a, b); }
void refused_15(inout float4 edges, out float2 a, out float2 b) { Process2DQuadTessFactorsMin(edges, (float2)1, edges, a, b); }
void refused_16(inout float4 edges, out float2 a, out float2 b) { ProcessQuadTessFactorsAvg(edges, (float1)1, edges, a, b); }
void refused_17(inout float4 edges, out float2 a, out float2 b) { ProcessQuadTessFactorsMax(edges, (float1)1, edges, a, b); }
void refused_18(inout float4 edges, out float2 a, out float2 b) { ProcessQuadTessFactorsMin(edges, (float1)1, edges, a, b); }
void refused_19(inout float3 edges, out float1 a, out float1 b) { ProcessTriTessFactorsAvg(edges, (float1)1, edges, a, b); }
void refused_20(inout float3 edges, out float1 a, out float1 b) { ProcessTriTessFactorsMax(edges, (float1)1, edges, a, b); }
void refused_21(inout float3 edges, out float1 a, out float1 b) { ProcessTriTessFactorsMin(edges, (float1)1, edges, a, b); }
void refused_22(float1 x, out float1 a, out float1 b) { ProcessIsolineTessFactors(x, x, a, b); }
