// Dot products of the four bytes of a word.
uint unsigned_dot(uint a, uint b, uint sum) { return dot4add_u8packed(a, b, sum); }
int signed_dot(uint a, uint b, int sum) { return dot4add_i8packed(a, b, sum); }
