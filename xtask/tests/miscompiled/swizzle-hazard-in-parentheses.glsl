// Wrong: bumped add_once

vec2 bumped(vec4 v)
{
    vec4 tmp = v;
    v.zx = tmp.zx + 1.0;
    return tmp.zx;
}

vec3 add_once(vec2 v)
{
    vec2 q[2] = vec2[2](v, v);
    int i = 0;
    int tmp = i;
    i = tmp + 1;
    q[i] = (q[tmp].yx + 1.0).yx;
    i++;
    return vec3(q[0].x, q[1].x, i);
}
