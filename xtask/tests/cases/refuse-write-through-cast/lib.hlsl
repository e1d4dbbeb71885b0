float3x3 cornered(float3x3 m, float2x2 corner) { (float2x2)m = corner; return m; }
