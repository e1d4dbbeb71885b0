float4 VS(float2 corner : POSITION) : SV_Position { return 2 * float4(corner, 0.5, 1); }
float4 PS(float4 at : SV_Position) : SV_Target { return float4(at.yzw, ddy(at.y)); }
