// A case whose only statement does nothing still falls through.
float idle(float2 v, int k)
{
    switch (k)
    {
        case 0: v.y = v.y;
        case 1:
        default: return v.y + 5;
    }
    return -1;
}

float gathered(float x, int k)
{
    switch (k)
    {
        case 0: x = x;
        case 1: x += 10;
        case 2: // nothing to add
            x = x;
        case 3: x += 100; break;
        case 4: x = x;
    }
    return x;
}
