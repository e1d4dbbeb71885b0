float rim(float d)
{
    bool outside = d > 1;
    return outside || fwidth(outside) != 0;
}

// It evaluates both arms of ?: too.
float slope(float d) { return d < 1 ? ddx(d) : 0; }
