// Only a static can change.
float gain;
void halve(inout float x) { x /= 2; }
void quieter() { halve(gain); }
