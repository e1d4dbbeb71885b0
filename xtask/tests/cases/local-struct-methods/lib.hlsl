// An Unreal Custom node is one function's body, so its helpers are methods of a struct that is declared there.
float custom_ring(float2 uv, float radius)
{
    struct Helpers
    {
        float edge(float2 p, float r) { return abs(length(p) - r); }
        float band(float2 p, float r) { return 2 * edge(p, r); }
    };
    Helpers helpers;
    return helpers.band(uv, radius);
}

#define GAIN 3
static const float STEP = 100;

// Another node has a struct of the same name, which uses a local constant and a local type.
float custom_steps(float x)
{
    const float STEP = 0.5;
    struct Pair { float low; float high; };
    // Works in steps.
    struct Helpers
    {
        // The steps on both sides.
        Pair around(float y) { Pair pair = { floor(y / STEP) * STEP, ceil(y / STEP) * STEP }; return pair; }
    } helpers;
    // Weigh the upper one.
    Pair pair = helpers.around(x);
    struct { float total; void add(float y) { total += GAIN * y; } } sum;
    sum.total = pair.low;
    sum.add(pair.high);
    return sum.total + STEP;
}

// The method reads the local `STEP`, though a parameter, a member and a global share its name.
float custom_namesakes(float x)
{
    float const doubled = 2 * x, STEP = 3;
    struct Scaler { float scaled(float y) { return y * STEP; } float same(float STEP) { return STEP; } } scaler;
    struct Holder { float STEP; } holder;
    holder.STEP = scaler.same(doubled);
    return scaler.scaled(holder.STEP) + ::STEP;
}
