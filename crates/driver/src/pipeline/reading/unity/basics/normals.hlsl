// Reads normal maps. Each header includes this anew, so that it sees the macros as they then are.

float3 UnpackNormal(float4 texel)
{
#ifdef UNITY_NO_DXT5nm
    return 2.0 * texel.rgb - 1.0;
#else
    // A normal map holds x in red or in alpha, with 1 in the other.
    float2 slope = 2.0 * float2(texel.r * texel.a, texel.g) - 1.0;
    return float3(slope, sqrt(1.0 - saturate(dot(slope, slope))));
#endif
}

float3 UnpackNormalScale(float4 texel, float scale)
{
#ifdef UNITY_NO_DXT5nm
    return (2.0 * texel.rgb - 1.0) * float3(scale, scale, 1.0);
#else
    // A normal map holds x in red or in alpha, with 1 in the other.
    float2 slope = 2.0 * float2(texel.r * texel.a, texel.g) - 1.0;
    return float3(scale * slope, sqrt(1.0 - saturate(dot(slope, slope))));
#endif
}
