template <typename T> T other(T a, T b, bool first) { return first ? a : b; }
enum Mode { Add, Multiply, Screen };
namespace tools
{
    enum class Side { Left, Right };
    template <typename T> bool same(T a, T b) { return other(a, b, true) == b; }
}
template <typename T, int N> struct Choice { T value; T get() { return value; } int weight() { return N * (int)value; } };
template <Mode M> float blend(float a, float b) { return M == Add ? a + b : a * b; }

// The overload is the enum's, and not that of the int that it becomes.
int describe(int n) { return 100; }
int describe(Mode mode) { return 10; }
template <typename T> int described(T value) { return describe(value); }

int picked(int n) { return (int)other((Mode)n, Screen, n > 0) + described(Screen); }
int compared(int n) { return tools::same((tools::Side)n, tools::Side::Right); }
int boxed(int n) { Choice<Mode, 3> choice; choice.value = (Mode)n; return (int)choice.get() + choice.weight(); }
float blended(float x) { return blend<Add>(x, 3) + blend<Multiply>(x, 3); }
