// A library that defines the old names itself keeps its own.
struct sampler2D { float4 colour; };
float4 tex2D(sampler2D flat_colour, float2 p) { return flat_colour.colour * p.x; }
float4 tinted(float x) { sampler2D s = { 1, 2, 3, 4 }; return tex2D(s, x); }
