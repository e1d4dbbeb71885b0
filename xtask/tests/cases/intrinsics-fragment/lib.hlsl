// Derivatives and clip. A discarded pixel reads as zero.
float4 slopes(float a, float2 v) { return float4(ddx(a), ddy(a), ddx(v).y, ddy(v).x); }
float4 slopes_coarse(float a, float2 v) { return float4(ddx_coarse(a), ddy_coarse(a), ddx_coarse(v).y, ddy_coarse(v).x); }
float4 slopes_fine(float a, float2 v) { return float4(ddx_fine(a), ddy_fine(a), ddx_fine(v).y, ddy_fine(v).x); }
float2 fwidth_of(float2 v) { return float2(fwidth(v.x), fwidth(v).y); }
float2x2 ddx_of(float2x2 m) { return ddx(m); }
float kept(float x) { clip(x); return 7.0; }
float kept(float3 x) { clip(x); return 7.0; }
float kept(float2x2 x) { clip(x); return 7.0; }
