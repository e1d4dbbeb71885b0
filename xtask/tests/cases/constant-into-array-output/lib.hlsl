// An array that gets nothing but one constant is still an output.
void clear(inout int3 cells[2]) { cells = (int3[2])0; }
void reset(out float weights[2]) { weights = (float[2])0.5; }
float2 after(int seed)
{
    int3 cells[2] = { seed.xxx, seed.xxx };
    float weights[2] = { seed, seed };
    clear(cells);
    reset(weights);
    return float2(cells[1].y + 1, weights[1]);
}
