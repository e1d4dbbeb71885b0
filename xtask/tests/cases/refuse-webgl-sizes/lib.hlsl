// glslang accepts these and WebGL 2 does not: 128 branches in a chain, and a global of 64 KiB.
#define ONE(n) else if (i == n) x = x * x + n;
#define FOUR(n) ONE(n) ONE(n + 1) ONE(n + 2) ONE(n + 3)
#define SIXTEEN(n) FOUR(n) FOUR(n + 4) FOUR(n + 8) FOUR(n + 12)
#define SIXTY_FOUR(n) SIXTEEN(n) SIXTEEN(n + 16) SIXTEEN(n + 32) SIXTEEN(n + 48)
float chained(int i, float x)
{
    if (i < 0) x = 0;
    SIXTY_FOUR(0) SIXTY_FOUR(64)
    return x;
}
static float4 table[4096];
