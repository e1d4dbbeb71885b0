// Two capacities, with structs, integers, rows and zeroed values, beside lengths that equal a sentinel by chance.
#ifndef MAX_BALLS
#define MAX_BALLS 4
#endif
#if !defined(MAX_TAGS)
#define MAX_TAGS (2 * 3)
#endif
struct Ball { float radius; int tags[MAX_TAGS]; };
struct Bag { Ball balls[MAX_BALLS]; int count; };
static float g_weights[MAX_BALLS];
Bag empty_bag() { return (Bag)0; }
void put(inout Bag bag, float radius) { bag.balls[bag.count].radius = radius; bag.balls[bag.count++].tags[1] = 3; }
float total(Ball balls[MAX_BALLS], int count) { float s = 0; for (int i = 0; i < count; i++) s += balls[i].radius + balls[i].tags[0] + balls[i].tags[1]; return s; }
float copied(float values[MAX_BALLS]) { float grid[2][MAX_BALLS]; grid[1] = values; g_weights = grid[1]; return g_weights[1]; }
float by_chance(float values[MAX_BALLS]) { float wide[250 + 1], wider[256 + 1]; wide[250] = values[0]; wider[256] = 2; return wide[250] + wider[256] + (250 + 13); }
