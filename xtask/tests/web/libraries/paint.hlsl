// three.js has each of these names too.
#define PI 4.0
float luminance(float3 c) { return c.g / PI; }
float opacity = 0.25;
float3 tint = 1;

struct Layer { float2 luminance; bool isOn; };
Layer layers[2] = { 0, 0, false, 0.125, 0.5, true };
row_major float2x2 turn = { 0, 0.25, 1, 0 };
Texture2D image;
SamplerState clamped { Filter = MIN_MAG_MIP_LINEAR; AddressU = Clamp; };

// With the defaults, this is (0.25, 0.125, 0.5).
float3 paint()
{
    float EPSILON = layers[1].isOn ? 1 : 0;
    return tint * float3(opacity, EPSILON * mul(turn, layers[1].luminance).x, 2 * luminance(1));
}

float4 look(float2 uv) { return opacity * image.SampleLevel(clamped, uv, 0); }
float edge(float x) { return abs(ddx(x)); }
