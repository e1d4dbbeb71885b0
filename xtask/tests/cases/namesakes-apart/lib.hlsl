// Namespaces that reuse names do not share a failure.
namespace broken { static const float GAIN = 2; struct Params { double gain; }; float apply(Params p) { return (float)(p.gain * GAIN); } }
namespace warm { static const float GAIN = 3; struct Params { float gain; }; float apply(float x) { Params p = { x }; return p.gain * GAIN; } }
namespace cold { static float HUGE[100000]; struct Params { float gain[100000]; }; float apply(float x) { return HUGE[0]; } }
namespace soft { static const float HUGE = 5; float apply(float x) { return x * HUGE + warm::apply(x); } }
