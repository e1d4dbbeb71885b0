// Every kind of write keeps a bit field within its width, and a signed one keeps its sign.
struct Bits { uint a : 3; int b : 4; uint c : 25; };
int4 updated(int3 v) { Bits s = (Bits)0; s.a = v.x; s.b = v.y; s.c = v.z; s.a += 5; int old = s.b++; return int4(s.a, s.b, s.c >> 20, old); }
