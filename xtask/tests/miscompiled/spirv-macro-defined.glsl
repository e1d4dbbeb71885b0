// Wrong: up

float up(float y)
{
    return -y;
}
