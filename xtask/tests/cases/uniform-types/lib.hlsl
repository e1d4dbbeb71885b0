// Every kind of value can be a uniform, however it is declared.
struct Light { float3 colour; bool on; float power() { return on ? colour.y : 0; } };
cbuffer Frame : register(b0) { row_major float2x2 turn : packoffset(c0); bool flags[2] : packoffset(c2); }
ConstantBuffer<Light> sun : register(b1);
uniform const float gain = 0.5, bias : BIAS < string label = "Bias"; > = 2;
namespace sky { half2 tint; }
float grid[2][3];
float2 turned(float2 p) { return mul(turn, p); }
float4 others(int i) { return float4(flags[i], sun.power(), sky::tint.y, grid[i][2]); }
float scaled(float x) { return x * gain + bias; }
