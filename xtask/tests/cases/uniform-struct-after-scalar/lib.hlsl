// Narrow structs behind a scalar, under names that start as some intrinsics' do.
struct Wave { float2 direction; float height; };
struct Quad { float size; };
struct RWNest { Quad quad; };
cbuffer Sea { float time; Wave waves[2]; float depth; RWNest nest; };
struct { float gain; } tuning;
uniform float strength < ui_min = 0.0; >;
float swell(int i) { return (time + waves[i & 1].height + depth * nest.quad.size) * (1 + tuning.gain) + strength; }
