// Clips Unity's user interface.
#pragma once

// The rectangle is (left, bottom, right, top).
float UnityGet2DClipping(float2 position, float4 rectangle) { return all(position >= rectangle.xy) && all(position <= rectangle.zw); }

// A line and a cubic that follow the sRGB curve to within about half a step of eight bits.
float3 UIGammaToLinear(float3 color)
{
    float3 bright = ((0.265885 * color + 0.736584) * color - 0.00980184) * color + 0.00319697;
    return color < 0.072549 ? 0.084971 * color - 0.000163029 : bright;
}
