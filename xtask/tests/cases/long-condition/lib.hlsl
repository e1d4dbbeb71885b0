// The time to judge a condition must not double with each of its terms.
float any_of(int i)
{
    return
        i == 0 || i == 2 || i == 4 || i == 6 || i == 8 || i == 10 || i == 12 || i == 14 ||
        i == 16 || i == 18 || i == 20 || i == 22 || i == 24 || i == 26 || i == 28 || i == 30 ||
        i == 32 || i == 34 || i == 36 || i == 38 || i == 40 || i == 42 || i == 44 || i == 46 ||
        i == 48 || i == 50 || i == 52 || i == 54 || i == 56 || i == 58 || i == 60 || i == 62 ||
        i == 64 || i == 66 || i == 68 || i == 70 || i == 72 || i == 74 || i == 76 || i == 78 ? 1.0 : 2.0;
}
