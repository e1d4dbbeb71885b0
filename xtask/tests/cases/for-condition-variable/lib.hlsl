int countdown(int n)
{
    int sum = 0;
    for (int i = 0; int left = n - i; i++)
    {
        if (left == 2) continue;
        sum += left;
    }
    return sum;
}

// The step sees the variable too, and the body needs no braces.
int halvings(int n)
{
    int count = 0;
    if (n > 0) for (; int rest = n / 2; n = rest) count++; else count = -1;
    return count;
}
