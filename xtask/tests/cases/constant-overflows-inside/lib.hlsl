// The squared length of this constant overflows. HLSL goes on; Tint rejects the whole module.
static const float3 NOWHERE = float3(1e20, 0, 0);
float3 heading(float3 target, bool found) { return found ? normalize(target) : normalize(NOWHERE); }

float others(float x)
{
    if (x > 0) return x;
    return length(NOWHERE) + distance(NOWHERE, -NOWHERE) + reflect(NOWHERE, NOWHERE).y + smoothstep(0, 1e-30, 1e20)
        + refract(float2(1e12, 0), float2(1e12, 0), 0.5).y + faceforward(NOWHERE, NOWHERE, NOWHERE).x + fmod(1e30, 1e-30);
}
