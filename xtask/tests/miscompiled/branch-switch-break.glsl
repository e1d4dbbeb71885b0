// Wrong: layered pick

float layered(int n)
{
    float sum = 0.0;
    for (int i = 0; i < n; i++)
    {
        if (i == 0)
        {
            sum += 1.0;
            if (n > 2)
                break;
            sum += 5.0;
        }
        else if (i == 1)
            sum += 10.0;
        else
            sum += 100.0;
    }
    return sum;
}

uint next(inout uint state)
{
    state = state * 5u + 3u;
    return state;
}

float pick(uint seed)
{
    float r = 0.0;
    if (next(seed) % 3u == 0u)
        r = 10.0;
    else if (next(seed) % 3u == 1u)
        r = 20.0;
    else if (next(seed) % 3u == 2u)
        r = 30.0;
    return r;
}
