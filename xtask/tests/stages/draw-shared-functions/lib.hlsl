// These are names that the entry points would take.
static float in_POSITION0 = 1, v_TEXCOORD0 = 2, result = 3, main_Output = 4, main_body = 5;

struct Link { float4 position : SV_Position; float4 a : TEXCOORD0; float b : TEXCOORD1; };

Link main(float2 corner : POSITION)
{
    Link o = { float4(corner, 0, 1), in_POSITION0, v_TEXCOORD0, result, main_Output, main_body };
    return o;
}

float4 Plain(float4 Plain : TEXCOORD0) : SV_Target { return Plain; }
float4 Mixed(float b : TEXCOORD1, nointerpolation float2 a : TEXCOORD0) : SV_Target { return Plain(a.xyxy) + b; }
