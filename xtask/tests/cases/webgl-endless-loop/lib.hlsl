// WebGL 2 rejects a loop whose only way out is discard, even in a function that is never called.
void sink(float x)
{
    while (true)
    {
        for (int i = 0; i < 2; i++) if (x < i) break;
        if (x > 4) discard;
        x += 1;
    }
}
float twice(float x) { return 2 * x; }
