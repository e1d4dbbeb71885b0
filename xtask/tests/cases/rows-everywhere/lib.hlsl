// Arrays of arrays as constants, members, parameters and out arguments, three deep and of structs.
struct Cell { int id; };
struct Board { Cell cells[2][2]; };
static const int CUBE[2][2][2] = { 1, 2, 3, 4, 5, 6, 7, 8 };
void fill(out float row[2], float x) { row[0] = x; row[1] = x + 1; }
float corner(float grid[2][2]) { return grid[1][1]; }
float filled(int i) { float grid[2][2] = (float[2][2])0; fill(grid[i], 4); return corner(grid); }
int deep(int i) { Board b = { 1, 2, 3, 4 }; b.cells[i][0].id += CUBE[i][0][i]; return b.cells[1][0].id; }
