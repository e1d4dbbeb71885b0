static const float ORDER = 3;
cbuffer Material { float2 _Shift; float _Scale; };

float2 powers(float x) { const int FOLDS = -1; return float2(pow(x, ORDER), pow(x, (FOLDS))); }
// FXC spends more products on a vector than on a scalar.
float3 wide(float3 x) { return pow(x, 7) + pow(x.x, float3(0, 0, 0)); }

void doubled(inout float2 x) { x *= 2; }
float hidden(float _Scale) { _Scale += 1; return _Scale; }
float2 shifted() { doubled(_Shift); return _Shift * _Scale + hidden(0); }

struct Pixel { float gain; };
float summed(Pixel i) { float sum = i.gain; [unroll] for (int i = 1; i < 4; i++) sum += i; return sum * i.gain; }
float counted(Pixel i)
{
    float sum = 0;
    for (int j = 10, i = 0; i < 2; i++) if (i > 0) sum += j; else sum += 1;
    for (unsigned int i = 0; i < 3; i++) sum += i;
    return sum * i.gain;
}

// A method's outputs write to a uniform too.
Texture2D _Image;
uint _Width, _Height;
float area() { _Image.GetDimensions(_Width, _Height); return _Width * _Height; }

// Unity has a `tex2D` for its own struct, and a plain sampler still gets its kind.
sampler _Plain;
float4 plain(float2 uv) { return tex2D(_Plain, uv); }
