// Lengths, directions and lighting, with the scalar forms that HLSL allows.
float2 dot_of(float3 a, float3 b) { return float2(dot(a, b), dot(a.x, b.x)); }
float3 cross_of(float3 a, float3 b) { return cross(a, b); }
float2 length_of(float3 v) { return float2(length(v), length(v.x)); }
float2 distance_of(float2 a, float2 b) { return float2(distance(a, b), distance(a.x, b.x)); }
float3 normalize_of(float2 v) { return float3(normalize(v), normalize(v.x)); }
float3 reflect_of(float2 i, float2 n) { return float3(reflect(i, n), reflect(i.x, n.x)); }
float2 refract_of(float2 i, float2 n, float eta) { return refract(i, n, eta); }
float2 faceforward_of(float2 n, float2 i, float2 g) { return faceforward(n, i, g); }
float4 dst_of(float4 a, float4 b) { return dst(a, b); }
float4 lit_of(float l, float h, float m) { return lit(l, h, m); }
