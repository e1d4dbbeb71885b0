// A zero is one however it is spelled. Here the level that the method implies can take the offset's digits.
float compared(Texture2D<float> t, SamplerComparisonState s, float2 p, float d) { return t.SampleCmpLevelZero(s, p, d, 0.00); }
#define NO_OFFSET 0
float named(Texture2D<float> t, SamplerComparisonState s, float2 p, float d) { return t.SampleCmpLevelZero(s, p, d, NO_OFFSET); }

// Zeros that have comments between them are still written out.
float weight(int i)
{
    float weights[2] = {
        0, // The near tap.
        0  // The far tap.
    };
    weights[i] = 3;
    return weights[0] + 2 * weights[1];
}
