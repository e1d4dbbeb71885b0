// glslang accepts a comma beside a void call or an array, and WebGL 2 does not.
void advance(inout float x) { x *= 2; }
float marched(float x, int turns)
{
    float sum = 0;
    for (int i = 0; i < turns; i++, advance(x))
    {
        if (i == 1) continue;
        sum += x;
    }
    return sum;
}
float swapped(float x, int turns)
{
    float now[2] = { x, 0 }, next[2] = { 0, 0 };
    for (int i = 0; i < turns; i++, now = next)
    {
        next[0] = now[0] + 1;
        next[1] = now[0];
    }
    return now[1];
}
