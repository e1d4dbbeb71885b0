// HLSL gives a level's size only together with the count of levels, which nothing here reads.
float2 texel_of_level(Texture2D image, uint level)
{
    uint width, height, levels;
    image.GetDimensions(level, width, height, levels);
    return 1.0 / float2(width, height);
}

// The count may also go to a component that nothing reads.
float area_of_level(Texture2D image, uint level)
{
    float3 size;
    image.GetDimensions(level, size.x, size.y, size.z);
    return size.x * size.y;
}
