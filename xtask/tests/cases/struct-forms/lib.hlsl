// Inheritance, static members, operators, methods defined outside, nested, unnamed and local structs, enums.
struct Shape { float size; float doubled() { return size * 2; } void grow(float by = 1.5) { size += by; } };
struct Box : Shape { float depth; float volume() { return doubled() * depth; } void swell() { grow(); } };
struct Money
{
    static const int CENTS = 100;
    struct Parts { int whole; int cents; };
    int amount;
    static Money of(int whole) { Money m = { whole * CENTS }; return m; }
    Money operator+(Money other) { other.amount += amount; return other; }
    Parts parts();
};
Money::Parts Money::parts() { Parts p = { amount / CENTS, amount % CENTS }; return p; }
typedef struct { float x; } Plain;
struct Nothing { float seven() { return 7; } };
enum Mode { SLOW, FAST = 4 };
enum class Side : uint { Left = 1, Right };
float swollen() { Box b = (Box)0; b.depth = 2; b.swell(); b.grow(1); return b.volume(); }
int paid() { Money tip = { 25 }; Money::Parts p = (Money::of(3) + tip).parts(); return p.whole * 1000 + p.cents; }
float local_struct(Plain p) { struct Local { float v; }; Local l = { p.x }; Nothing n; return l.v + n.seven(); }
int speed(Mode mode, Side side) { return (mode == FAST ? 10 : 0) + (side == Side::Right ? 1 : 0); }
