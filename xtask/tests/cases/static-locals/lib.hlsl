// Static locals: a counter, a table, one with no value, and one that takes its value from the first call.
int ticket() { static int next = 5; return next++; }
int other_ticket() { static int next = 50; return next++; }
float weight(int i) { static const float WEIGHTS[3] = { 0.5, 0.25, 0.125 }; return WEIGHTS[i]; }
float running(float x) { static float total; total += x; return total; }
float first_seen(float x) { static float first = x; return first; }
int2 in_order() { return int2(ticket(), ticket()); }
int difference() { return ticket() * 10 - ticket(); }
