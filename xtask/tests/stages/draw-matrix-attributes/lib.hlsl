#pragma pack_matrix(row_major)

void VS(column_major float2x2 turn : TURN, uint index : SV_VertexID, float2x2 shear : SHEAR, float2 corner : POSITION,
        out float4 position : SV_Position, out float4 seen : COLOR)
{
    position = float4(corner, 0, 1);
    seen = float4(turn[0], shear[0]);
}

float4 PS(float4 seen : COLOR) : SV_Target { return seen; }
