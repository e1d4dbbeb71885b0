struct Link
{
    float4 position : SV_Position;
    float2 planes : SV_ClipDistance0;
    uint instance : SV_InstanceID;
};

// The second instance keeps only the middle of the picture.
Link VS(float2 corner : POSITION, uint instance : SV_InstanceID)
{
    Link o = { float4(corner, 0.5, 1), instance == 0 ? float2(1, 1) : 0.5 + float2(corner.x, -corner.x), instance };
    return o;
}

uint2 PS(Link i, out float depth : SV_Depth) : SV_Target
{
    depth = 0.25 + 0.5 * i.instance;
    return uint2(5 + i.instance, 9);
}
