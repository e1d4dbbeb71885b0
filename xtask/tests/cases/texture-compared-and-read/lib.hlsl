// As soft shadows do: look for the blocker's depth, then compare. The layer is a whole number.
Texture2D<float> depths;
Texture2DArray layers;
SamplerState plain;
SamplerComparisonState comparing;
float blocker(float2 p) { return depths.SampleLevel(plain, p, 0); }
float shadow(float3 p) { return blocker(p.xy) + 10 * depths.SampleCmpLevelZero(comparing, p.xy, p.z); }
float4 layer(float2 p, uint i) { return layers.SampleLevel(plain, float3(p, i), 0); }
