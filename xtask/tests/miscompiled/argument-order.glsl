// Wrong: two_draws blend

float draw(inout uint seed)
{
    seed++;
    return float(seed);
}

vec2 both(float x, float y)
{
    return vec2(x, y);
}

vec2 two_draws(uint seed)
{
    float tmp = draw(seed);
    return both(tmp, draw(seed));
}

float blend(uint seed)
{
    float tmp = draw(seed);
    return mix(tmp, draw(seed), 0.25);
}
