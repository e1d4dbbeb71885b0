// Each read is of the texture that was put into the struct, however far it travels.
struct Layer { float gain; Texture2D image; SamplerState state; float4 at(float2 p) { return gain * image.SampleLevel(state, p, 0); } };
struct Layers { Layer under; float between; Layer over; };
Texture2D ramp;
Texture2D unbound;
SamplerState nearest;
Layer layer(Texture2D image, float gain) { Layer made; made.gain = gain; made.image = image; made.state = nearest; return made; }
static const Layer BLANK = layer(unbound, 100);
float4 blend(Layers layers, float2 p) { return layers.under.at(p) + layers.between + layers.over.at(p); }
float4 blended(float2 p)
{
    Layers layers = { layer(ramp, 2), 0.5, BLANK };
    return blend(layers, p);
}
