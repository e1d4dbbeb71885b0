// A cast takes a value apart into scalars, row by row and member by member, and converts each.
struct Mixed { float a; int b; uint c; bool d; };
struct Frame { float2 origin; float2x2 axes; };
struct Weighted : Mixed { float weight; };
float4 flat(float2x2 m) { return float4(m[0], m[1]); }
float4 to_struct(float4 v) { Mixed s = (Mixed)abs(v % 100); return float4(s.a, s.b, s.c, s.d); }
float4 to_array(float2x2 m) { float a[4] = (float[4])m; return float4(a[3], a[2], a[1], a[0]); }
float4 to_matrix(float4 v) { float a[4] = { v }; return flat((float2x2)a); }
float4 regrouped(float4 v) { float2 a[3] = { 8, 9, v }; Frame f = (Frame)a; return flat(f.axes) + f.origin.xyxy; }
float4 shortened(float4 v) { Frame f = { v, 8, 9 }; return (float4)f + (float)f; }
float4 inherited(float x) { Weighted w = { x, 2, 3, true, 5 }; float a[5] = { w }; return float4(a[0], a[1], a[3], a[4]); }
float4 in_braces(float4 v) { v %= 100; Frame f = { int2(v.xy), int2x2(v) }; return flat(f.axes) + f.origin.xyxy; }
float2 thrice(float2 v) { return float2(int2(int2(v % 100))); }
