// Core RP's colour spaces.
#pragma once

float Luminance(float3 color) { return dot(color, float3(0.2126729, 0.7151522, 0.072175)); }

#define spx_transfer(name, formula) \
    float name(float x) { return formula; } \
    float2 name(float2 x) { return formula; } \
    float3 name(float3 x) { return formula; } \
    float4 name(float4 color) { float3 x = color.rgb; return float4(formula, color.a); }
spx_transfer(SRGBToLinear, x > 0.04045 ? pow(abs((x + 0.055) / 1.055), 2.4) : x / 12.92)
spx_transfer(LinearToSRGB, x > 0.0031308 ? 1.055 * pow(abs(x), 1.0 / 2.4) - 0.055 : 12.92 * x)
spx_transfer(FastSRGBToLinear, ((0.305306011 * x + 0.682171111) * x + 0.012522878) * x)
spx_transfer(FastLinearToSRGB, saturate(1.055 * pow(abs(x), 0.416666667) - 0.055))
spx_transfer(Gamma22ToLinear, pow(abs(x), 2.2))
spx_transfer(LinearToGamma22, pow(abs(x), 0.454545455))

float3 RgbToHsv(float3 color)
{
    float value = max(color.r, max(color.g, color.b));
    float chroma = value - min(color.r, min(color.g, color.b));
    float3 turns = (color.gbr - color.brg) / (6.0 * chroma + 1e-4);
    float hue = color.r == value ? frac(turns.r) : color.g == value ? turns.g + 1.0 / 3.0 : turns.b + 2.0 / 3.0;
    return float3(hue, chroma / (value + 1e-4), value);
}

float3 HsvToRgb(float3 hsv)
{
    float3 pure = saturate(abs(6.0 * frac(hsv.x + float3(1.0, 2.0 / 3.0, 1.0 / 3.0)) - 3.0) - 1.0);
    return hsv.z * lerp(1.0, pure, hsv.y);
}
