// Switches that change a struct, a signature, a constant and which functions exist. TAPS has no default.
struct Surface
{
    float gloss;
#ifdef COAT
    float coat;
#endif
};

#if TAPS >= 4
static const float WEIGHT = 0.25;
#elif defined(TAPS)
static const float WEIGHT = 0.5;
#else
static const float WEIGHT = 1;
#endif

#ifdef COAT
int wrapped(int i) { return i % 3; }
#endif

float shine(Surface s
#ifdef COAT
    , int layer
#endif
    )
{
    float total = s.gloss * WEIGHT;
#ifdef COAT
    total += s.coat * wrapped(layer);
#endif
    return total;
}
