// Wrong: rebuilt scaled scaled_matrix

float shrink(inout vec3 v)
{
    float size = length(v);
    v /= vec3(size);
    return size;
}

vec3 rebuilt(vec3 v)
{
    vec3 tmp = v;
    return tmp * shrink(v);
}

float draw(inout uint seed)
{
    seed++;
    return float(seed);
}

vec2 pair(inout uint seed)
{
    float x = draw(seed);
    return vec2(x, 1.0);
}

vec2 scaled(uint seed)
{
    vec2 tmp = pair(seed);
    return tmp * draw(seed);
}

float scaled_matrix(uint seed)
{
    float tmp = draw(seed);
    mat2 m = mat2(vec2(tmp, 1.0), vec2(1.0)) * draw(seed);
    return m[0].y;
}
