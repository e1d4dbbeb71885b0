struct Link
{
    float4 position : SV_Position;
    float plain : A;
    noperspective float straight : B;
    nointerpolation float first : C;
    centroid float inside : D;
};

Link VS(float2 corner : POSITION, float w : DEPTH, uint index : SV_VertexID)
{
    Link o;
    o.position = w * float4(corner, 0.5, 1);
    o.plain = o.straight = o.inside = index == 1;
    o.first = 7 + index;
    return o;
}

float4 PS(Link i) : SV_Target { return float4(i.plain, i.straight, i.first, i.inside); }
