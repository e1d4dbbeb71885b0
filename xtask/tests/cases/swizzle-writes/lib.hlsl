// Steps and compound assignments on components and named elements, beside a member that looks like one.
struct Shear { float xy; float4 v; };
float4 flat(float2x2 m) { return float4(m[0], m[1]); }
float4 postfix(float4 v) { float2 old = v.zx++; return v + old.xyxy * 10; }
float4 cell(float2x2 m) { float old = m._21--; return flat(m) + old * 10; }
float4 diagonal(float2x2 m) { float2 now = ++m._11_22; return flat(m) + now.xyxy * 10; }
float4 once(float2x2 m) { float2x2 q[2] = { m, m }; int i = 0; q[i++]._12_21 *= 3; return flat(q[0] - q[1]) + i; }
float4 nested(float4 v) { Shear s = { 0, v }; s.xy = ++s.v.xy.y; return s.v + s.xy; }
float scalar(float x) { x.x += 2; x.r++; return x; }
float4 in_a_loop(float4 v) { for (int i = 0; i < 2; i++, v.xy++) v.zw -= v.yx; return v; }
