// Static members that are nested, defined later, or a template's.
struct Atlas { struct Tile { static const uint SIZE = 16; }; static const float WEIGHTS[2]; };
static const float Atlas::WEIGHTS[2] = { 1, 2 };
static const uint DOUBLE = Atlas::Tile::SIZE * 2;
float weight(uint i) { return Atlas::WEIGHTS[i & 1]; }
float labelled(uint i) { switch (i) { case Atlas::Tile::SIZE: return DOUBLE; } return 0; }
template<typename T, int N> struct Table { static const T half_n = N * 0.5; static const T row[2]; };
template<typename T, int N> static const T Table<T, N>::row[2] = { T(1), N };
float3 instances(uint i) { return float3(Table<float, 3>::row[i & 1], Table<int, 5>::row[i & 1], Table<float, 3>::half_n); }
