// The squared length of this constant overflows. HLSL goes on; Tint rejects the whole module.
static const float3 NOWHERE = float3(1e20, 0, 0);
float3 heading(float3 target, bool found) { return found ? normalize(target) : normalize(NOWHERE); }

float others(float x)
{
    if (x > 0) return x;
    return length(NOWHERE) + distance(NOWHERE, -NOWHERE) + reflect(NOWHERE, NOWHERE).y + smoothstep(0, 1e-30, 1e20)
        + refract(float2(1e12, 0), float2(1e12, 0), 0.5).y + faceforward(NOWHERE, NOWHERE, NOWHERE).x + fmod(1e30, 1e-30);
}

// naga cannot fold this choice.
static const float2 FLAT = float2(1, 2);
static const bool IS_HIGH = true;
float3 chosen(float x) { return x * (IS_HIGH ? float3(FLAT, 9) : float3(0, FLAT)); }
