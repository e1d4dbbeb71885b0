// Affine arithmetic: bounds that remember how a value depends on up to three inputs, so that
// x - x is zero and small regions get far tighter bounds than intervals give.

// centre + dot(terms, e) + error * u, for unknown e and u in [-1, 1]. All forms share one e, while
// each has a u of its own.
struct CultMathAffine
{
    float centre;
    float3 terms;
    float error;
};

// A form from its members, or a known number.
CultMathAffine cultmath_affine(float centre, float3 terms, float error)
{
    CultMathAffine result = { centre, terms, abs(error) };
    return result;
}

CultMathAffine cultmath_affine(float x) { return cultmath_affine(x, float3(0.0, 0.0, 0.0), 0.0); }

// Input number `axis`, from 0 to 2, as it varies over a range.
CultMathAffine cultmath_affine_input(CultMathInterval range, int axis)
{
    float3 terms = 0.0;
    terms[clamp(axis, 0, 2)] = 0.5 * cultmath_interval_width(range);
    return cultmath_affine(cultmath_interval_middle(range), terms, 0.0);
}

// How far a form can stray from its centre.
float cultmath_affine_radius(CultMathAffine a)
{
    return dot(abs(a.terms), float3(1.0, 1.0, 1.0)) + abs(a.error);
}

// Every value that a form can take.
CultMathInterval cultmath_affine_range(CultMathAffine a)
{
    float radius = cultmath_affine_radius(a);
    return cultmath_interval(a.centre - radius, a.centre + radius);
}

// slope * a + offset, for an offset anywhere in an interval. The curved functions below bound
// themselves by such a band.
CultMathAffine cultmath_affine_band(CultMathAffine a, float slope, CultMathInterval offset)
{
    return cultmath_affine(slope * a.centre + cultmath_interval_middle(offset), slope * a.terms,
                           abs(slope * a.error) + 0.5 * cultmath_interval_width(offset));
}

// Arithmetic. Only the product of two forms adds error.
CultMathAffine cultmath_affine_add(CultMathAffine a, CultMathAffine b)
{
    return cultmath_affine(a.centre + b.centre, a.terms + b.terms, a.error + b.error);
}

CultMathAffine cultmath_affine_sub(CultMathAffine a, CultMathAffine b)
{
    return cultmath_affine(a.centre - b.centre, a.terms - b.terms, a.error + b.error);
}

CultMathAffine cultmath_affine_mul(CultMathAffine a, float factor)
{
    return cultmath_affine(a.centre * factor, a.terms * factor, a.error * factor);
}

CultMathAffine cultmath_affine_mul(CultMathAffine a, CultMathAffine b)
{
    float carried = abs(a.centre) * b.error + abs(b.centre) * a.error;
    float curved = cultmath_affine_radius(a) * cultmath_affine_radius(b);
    return cultmath_affine(a.centre * b.centre, a.centre * b.terms + b.centre * a.terms, carried + curved);
}

// x * x, which lies between its tangent at the centre and its chord.
CultMathAffine cultmath_affine_square(CultMathAffine a)
{
    float radius = cultmath_affine_radius(a);
    float tangent = -a.centre * a.centre;
    return cultmath_affine_band(a, 2.0 * a.centre, cultmath_interval(tangent, tangent + radius * radius));
}

// abs(x), which lies between its chord and the parallel through the origin.
CultMathAffine cultmath_affine_abs(CultMathAffine a)
{
    CultMathInterval range = cultmath_affine_range(a);
    if (range.low >= 0.0 || range.high <= 0.0)
    {
        return cultmath_affine_mul(a, range.low >= 0.0 ? 1.0 : -1.0);
    }
    float slope = (range.high + range.low) / cultmath_interval_width(range);
    return cultmath_affine_band(a, slope, cultmath_interval(0.0, range.high * (1.0 - slope)));
}

// sqrt(x) where x is not negative, which lies between its chord and the parallel tangent.
CultMathAffine cultmath_affine_sqrt(CultMathAffine a)
{
    CultMathInterval roots = cultmath_interval_sqrt(cultmath_affine_range(a));
    float sum = roots.low + roots.high;
    if (sum < CULTMATH_EPSILON)
    {
        return cultmath_affine_band(a, 0.0, roots);
    }
    return cultmath_affine_band(a, 1.0 / sum, cultmath_interval(roots.low * roots.high / sum, 0.25 * sum));
}

// min(a, b) and max(a, b), as (a + b -+ |a - b|) / 2.
CultMathAffine cultmath_affine_min(CultMathAffine a, CultMathAffine b)
{
    CultMathAffine gap = cultmath_affine_abs(cultmath_affine_sub(a, b));
    return cultmath_affine_mul(cultmath_affine_sub(cultmath_affine_add(a, b), gap), 0.5);
}

CultMathAffine cultmath_affine_max(CultMathAffine a, CultMathAffine b)
{
    CultMathAffine gap = cultmath_affine_abs(cultmath_affine_sub(a, b));
    return cultmath_affine_mul(cultmath_affine_add(cultmath_affine_add(a, b), gap), 0.5);
}
