// Wrong: cell_corner snapped signed_offset occupied

vec2 cell_corner(vec2 p)
{
    return p;
}

vec4 snapped(vec3 p)
{
    return vec4(p, 1.0);
}

vec2 signed_offset(uvec2 raw)
{
    return vec2(raw);
}

vec2 occupied(vec2 density)
{
    return density;
}

vec2 each_snapped(vec2 p)
{
    return vec2(int(p.x), int(p.y));
}

vec2 cast_snapped(vec2 p)
{
    return vec2(ivec2(p));
}
