// Fall-through, do-while, headers with several statements, and functions that end in a loop.
int falls(int n) {
    int sum = 0;
    switch (n) {
        case 0: sum += 1;
        case 1:
        case 2: { int twice = 2 * n; sum += 10 + twice; if (n == 2) break; }
        default: sum += 100; break;
        case 7: sum += 1000;
    }
    return sum;
}

int no_default(uint n) {
    switch (n) { case 4000000000u: return 1; case 1: break; }
    return 2;
}

int odd_sum(int n) {
    int sum = 0;
    do { n--; if (n % 2 == 0) continue; sum += n; } while (n > 0);
    return sum;
}

int2 two_counters(int n) {
    int plain = 0, skipping = 0;
    for (int i = 0, j = n; i < j; i++, j--) plain += i * j;
    for (int i = 0, j = n; i < j; i++, j--) { if (i == 1) continue; skipping += i * j; }
    return int2(plain, skipping);
}

int first_power_above(int n) {
    int power = 1;
    while (true) { power *= 2; if (power > n) return power; }
}

int from_switch(int n) {
    int sum = 0;
    for (int i = 0; ; i++) {
        switch (i % 3) { case 0: continue; case 1: sum += i; break; default: if (i > n) return sum; }
    }
}
