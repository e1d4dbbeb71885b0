// Each `AT(word, value)` says which word of its buffer dxc's DXIL reads for the value.
#define COUNT 3
static const uint PAIR = 2;
enum Slot { First, Second = 1 << 1, Third, Slots };
typedef float2x3 Plain;
typedef row_major float3x2 ByRows;
typedef float2 Twins[PAIR];
struct Decal { float2x2 turn; };
struct Lamp { float3 colour; float power[2]; int kind; };
struct Sun : Lamp { float2 spread; };
struct Pair { float a; float b; };
struct Off { float first; float3 rest; };
struct Empty {};
struct Flags { uint low : 4; int middle : 12; uint high : 20; float after; };
template <typename T, int N> struct Many { T all[N]; float last; };
namespace sky { struct Pair { float4 wide; float b; }; enum Layer { Low, Slots }; static const uint PAIR = 1; }
// Each length has a namesake: these are 4, 2 and 2.
namespace sky { struct Named { float4 slots[Slot::Slots]; float4 outer[::PAIR]; float after; }; }
static const int N = 2;
static const int WIDTH = N;
template <int N> struct Shadowing { float4 all[WIDTH]; float last; };

cbuffer Frame
{
    float time; float3 wind; float2 size; float unused; int2 cell;
    float odd; float2 shifted; double wide; float afterWide;
    float taps[COUNT * 2]; uint tapCount; float2 tail;
    float3 corners[Slots]; float fourth;
    float grid[2][PAIR + 1]; float afterGrid;
    Twins twins[2]; Empty nothing; float afterNothing;
    min16float small; min16float2 smaller; float large;
};
cbuffer Matrices
{
    float2x2 turn; float afterTurn; float3x3 basis; int afterBasis; float4x4 world;
    row_major float2x3 byRows; Plain plain; ByRows typed; float3x4 bones[2]; row_major float2x2 turns[2];
    int2x3 whole; row_major uint3x2 wholeRows; float1x3 row; float3x1 column; row_major float2x1 tall; float end;
};
cbuffer Structs
{
    Decal decal; Pair pair; float afterPair; Lamp lamps[5]; int lampCount; Sun sun; Off offs[2];
    Pair pairs[2]; sky::Pair far; Many<float2, 2> many; struct { float inner; } nameless; Flags flags;
    sky::Named named; Shadowing<5> shadowing;
};
cbuffer Packed { float late : packoffset(c3.z); float2 early : packoffset(c1.y); float4 middle : packoffset(c2); };
#pragma pack_matrix(row_major)
struct Skin { float2x4 bone; };
cbuffer Pragma { float3x2 swapped; column_major float3x2 kept; Plain retyped; Decal earlier; Skin skin; Many<float2x2, 1> generic; };
#pragma pack_matrix(column_major)
ConstantBuffer<Off> own;
float idle, loose; float2 placed : register(c1); float3 tint;

float second(float all[6]) { return all[1]; }
float last(Lamp all[5]) { return all[4].power[1]; }
float2x2 identity(float2x2 m[2]) { return m[1]; }
int same(int i) { return i; }

float pick(int which, int one)
{
    switch (which)
    {
#define AT(word, value) case __LINE__: return asfloat(value);
    AT(0, time)
    AT(3, wind.z)
    AT(1, wind.zx.y)
    AT(5, size.y)
    AT(9, cell.y)
    AT(13, shifted[one])
    AT(16, afterWide)
    AT(40, taps[one + 4])
    AT(24, second(taps))
    AT(41, tapCount)
    AT(43, tail.y)
    AT(50, corners[one].z)
    AT(59, fourth)
    AT(76, grid[one][1])
    AT(81, afterGrid)
    AT(93, twins[one][0].y)
    AT(98, afterNothing)
    AT(102, (float)smaller.y)
    AT(104, large)
    AT(4, turn[0][1])
    AT(6, afterTurn)
    AT(17, basis[one][2])
    AT(19, afterBasis)
    AT(27, world[3][1])
    AT(42, byRows[1][2])
    AT(53, plain[1][2])
    AT(64, typed[2][0])
    AT(98, bones[one][2][3])
    AT(109, turns[one][0][1])
    AT(112, identity(turns)[1][0])
    AT(125, whole[1][2])
    AT(137, wholeRows[2][1])
    AT(148, row[0][2])
    // dxc 1.8 reports this matrix at word 149, yet loads it from the start of that register.
    AT(150, column[1][0])
    AT(156, tall[1][0])
    AT(157, end)
    AT(4, decal.turn[0][1])
    AT(9, pair.b)
    AT(10, afterPair)
    AT(33, lamps[one].kind)
    AT(68, last(lamps))
    AT(70, lampCount)
    AT(80, sun.power[one])
    AT(83, sun.spread.y)
    AT(90, offs[same(one)].rest.y)
    AT(97, pairs[one].b)
    AT(104, far.b)
    AT(112, many.all[one].x)
    AT(114, many.last)
    AT(116, nameless.inner)
    AT(122, flags.after)
    AT(148, named.after)
    AT(160, shadowing.last)
    AT(14, late)
    AT(6, early.y)
    AT(11, middle.w)
    AT(9, swapped[2][1])
    AT(18, kept[2][1])
    AT(24, retyped[1][0])
    AT(29, earlier.turn[1][0])
    AT(42, skin.bone[1][2])
    AT(45, generic.all[0][1][0])
    AT(3, own.rest.z)
    AT(7, loose)
    AT(5, placed.y)
    AT(9, tint.y)
    }
    return -1;
}

int3 bits() { return int3(flags.low, flags.middle, flags.high); }
