// Interval arithmetic: bounds on a function over a whole region, for culling and safe ray steps.
// Bounds are not rounded outward, so they hold to within rounding error.

// Every number from low to high.
struct CultMathInterval
{
    float low;
    float high;
};

// The interval between two numbers in either order, or of one number alone.
CultMathInterval cultmath_interval(float a, float b)
{
    CultMathInterval result = { min(a, b), max(a, b) };
    return result;
}

CultMathInterval cultmath_interval(float x) { return cultmath_interval(x, x); }

// An interval's size, its middle, and whether it holds x, ends included.
float cultmath_interval_width(CultMathInterval a) { return a.high - a.low; }
float cultmath_interval_middle(CultMathInterval a) { return 0.5 * (a.low + a.high); }
bool cultmath_interval_contains(CultMathInterval a, float x) { return a.low <= x && x <= a.high; }

// The least interval that holds both.
CultMathInterval cultmath_interval_hull(CultMathInterval a, CultMathInterval b)
{
    return cultmath_interval(min(a.low, b.low), max(a.high, b.high));
}

// Whether the two meet. `between` is what they share if they do, and else the gap that parts them.
bool cultmath_interval_overlap(CultMathInterval a, CultMathInterval b, out CultMathInterval between)
{
    float low = max(a.low, b.low);
    float high = min(a.high, b.high);
    between = cultmath_interval(low, high);
    return low <= high;
}

// Arithmetic: each result holds the operation's value for every choice of operands.
CultMathInterval cultmath_interval_add(CultMathInterval a, CultMathInterval b)
{
    return cultmath_interval(a.low + b.low, a.high + b.high);
}

CultMathInterval cultmath_interval_sub(CultMathInterval a, CultMathInterval b)
{
    return cultmath_interval(a.low - b.high, a.high - b.low);
}

CultMathInterval cultmath_interval_mul(CultMathInterval a, float factor)
{
    return cultmath_interval(a.low * factor, a.high * factor);
}

CultMathInterval cultmath_interval_mul(CultMathInterval a, CultMathInterval b)
{
    return cultmath_interval_hull(cultmath_interval_mul(a, b.low), cultmath_interval_mul(a, b.high));
}

// A divisor that holds zero gives everything within CULTMATH_FAR.
CultMathInterval cultmath_interval_div(CultMathInterval a, CultMathInterval b)
{
    if (min(b.low, b.high) <= 0.0 && max(b.low, b.high) >= 0.0)
    {
        return cultmath_interval(-CULTMATH_FAR, CULTMATH_FAR);
    }
    return cultmath_interval_hull(cultmath_interval(a.low / b.low, a.high / b.low),
                                  cultmath_interval(a.low / b.high, a.high / b.high));
}

// The ranges of abs, min and max, which build boxes, unions and intersections of shapes.
CultMathInterval cultmath_interval_abs(CultMathInterval a)
{
    return cultmath_interval(max(max(a.low, -a.high), 0.0), max(-a.low, a.high));
}

CultMathInterval cultmath_interval_min(CultMathInterval a, CultMathInterval b)
{
    return cultmath_interval(min(a.low, b.low), min(a.high, b.high));
}

CultMathInterval cultmath_interval_max(CultMathInterval a, CultMathInterval b)
{
    return cultmath_interval(max(a.low, b.low), max(a.high, b.high));
}

// The range of x * x. It is tighter than multiplying an interval by itself.
CultMathInterval cultmath_interval_square(CultMathInterval a)
{
    CultMathInterval size = cultmath_interval_abs(a);
    return cultmath_interval(size.low * size.low, size.high * size.high);
}

// The range of sqrt(max(x, 0)).
CultMathInterval cultmath_interval_sqrt(CultMathInterval a)
{
    return cultmath_interval(sqrt(max(a.low, 0.0)), sqrt(max(a.high, 0.0)));
}

// The range of exp(x).
CultMathInterval cultmath_interval_exp(CultMathInterval a)
{
    return cultmath_interval(exp(a.low), exp(a.high));
}

// The ranges of cosine and sine, with any crest or trough between the ends.
CultMathInterval cultmath_interval_cosine(CultMathInterval a)
{
    CultMathInterval result = cultmath_interval(cos(a.low), cos(a.high));
    float2 turns = float2(a.low, a.high) / CULTMATH_TAU;
    if (ceil(turns.x) <= turns.y)
    {
        result.high = 1.0;
    }
    if (ceil(turns.x - 0.5) <= turns.y - 0.5)
    {
        result.low = -1.0;
    }
    return result;
}

CultMathInterval cultmath_interval_sine(CultMathInterval a)
{
    return cultmath_interval_cosine(cultmath_interval_sub(a, cultmath_interval(0.5 * CULTMATH_PI)));
}

// The range of length(p) over a box.
CultMathInterval cultmath_interval_length(CultMathInterval x, CultMathInterval y, CultMathInterval z)
{
    CultMathInterval level = cultmath_interval_add(cultmath_interval_square(x), cultmath_interval_square(y));
    return cultmath_interval_sqrt(cultmath_interval_add(level, cultmath_interval_square(z)));
}
