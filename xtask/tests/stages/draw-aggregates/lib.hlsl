struct Base { float4 position : SV_Position; };
struct Pair { float a; bool b; };
struct Tap { float weight : WEIGHT; int2 step : STEP; };
struct Link : Base
{
    float2x3 columns : COLUMN;
    row_major float2x3 rows : ROW;
    Pair pair : TEXCOORD2;
    Tap taps[2];
    float grid[2][2] : GRID;
};

Link VS(float2 corner : POSITION)
{
    Link o;
    o.position = float4(corner, 0, 1);
    o.columns = o.rows = float2x3(1, 2, 3, 4, 5, 6);
    o.pair.a = 7;
    o.pair.b = true;
    for (int i = 0; i < 2; i++)
    {
        o.taps[i].weight = 10 + i;
        o.taps[i].step = int2(-20 - i, 0);
        o.grid[i][0] = 30 + 2 * i;
        o.grid[i][1] = 31 + 2 * i;
    }
    return o;
}

struct Surface { float4 matrices[2] : SV_Target0; };

Surface PS(float2 last : COLUMN2, float3 second : ROW1, float2x2 square : COLUMN, bool b : TEXCOORD3,
           float weight : WEIGHT1, int step : STEP1, float cells[2] : GRID1)
{
    Surface s;
    s.matrices[0] = float4(last.y, second.x, square[0][1], b);
    s.matrices[1] = float4(weight, step, cells[0], cells[1]);
    return s;
}
