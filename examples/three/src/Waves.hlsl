#pragma once

// One wave's height at a place, and its slopes along x and z.
float3 Wave(float2 place, float2 direction, float wavelength, float time)
{
    float number = 6.2831853 / wavelength;
    float phase = number * dot(direction, place) - sqrt(9.8 * number) * time;
    return wavelength * float3(sin(phase), number * cos(phase) * direction);
}

float3 Waves(float2 place, float time)
{
    return Wave(place, float2(1, 0), 4.1, time)
        + Wave(place, float2(0.6, 0.8), 2.3, time)
        + Wave(place, float2(-0.28, 0.96), 1.1, time)
        + Wave(place, float2(0.8, -0.6), 0.7, time);
}
