// Wrong: RESULT

void advance(inout int i, inout float x)
{
    i++;
    x = 9.0;
}

vec2 run()
{
    float q[2] = float[2](1.0, 2.0);
    int i = 0;
    advance(i, q[i]);
    return vec2(q[0], q[1]);
}

const vec2 RESULT = vec2(1.0, 9.0);
