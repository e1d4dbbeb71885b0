// Wrong: below

float below(float x)
{
    return x < 0.1 ? 0.1 : x;
}
