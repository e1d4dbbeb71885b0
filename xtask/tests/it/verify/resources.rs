//! `verify` on what a pixel shader and a host bring: textures, derivatives, `discard` and uniforms.

use super::verify;
use crate::support::Project;

pub const TEXTURES: &str = "
float4 blended(Texture2D a, Texture2D b, SamplerState s, float2 p) { return a.Sample(s, p) - b.Sample(s, p); }
float4 at_level(Texture2D t, SamplerState s, float2 p, float level) { return t.SampleLevel(s, p, level, int2(1, -2)); }
float4 deep(Texture3D t, SamplerState s, float3 p) { return t.SampleBias(s, p, 0.5); }
float4 around(TextureCube t, SamplerState s, float3 p) { return t.Sample(s, p); }
float4 layered(Texture2DArray t, SamplerState s, float3 p, float2 d) { return t.SampleGrad(s, p, d, d.yx); }
uint4 counted(Texture2D<uint4> t, int2 p) { return t.Load(int3(p, 1)); }
float shadowed(Texture2D<float> t, SamplerComparisonState s, float3 p) { return t.SampleCmpLevelZero(s, p.xy, p.z); }
float searched(Texture2D t, SamplerState s, float2 p) { while (p.x < 1 && t.SampleLevel(s, p, 0).g > 0.2) p.x += 0.1; return p.x; }
float slope(float2 p) { return ddx(p.x * p.y) + 2 * ddy(p.x); }
float sometimes(float x) { if (x > 0.5) return fwidth(x); return 1; }
float cut(float x) { clip(x - 0.5); return x; }
";

#[test]
fn textures_derivatives_and_discard_are_run() {
    let project = Project::with_library(TEXTURES);
    let (outcome, results) = verify(&project, &["--entry", "lib.hlsl"]);
    outcome.exits(0).says("0 differ, 0 unchecked");
    assert_eq!(results.all().len(), 11);
}

#[test]
fn a_fault_in_a_coordinate_a_level_or_a_derivative_is_caught() {
    let functions = [
        (
            "coordinate",
            "t.SampleLevel(s, p, 0)",
            "textureLod(t, p, 0.0)",
            "textureLod(t, p + vec2(0.001, 0), 0.0)",
        ),
        ("level", "t.SampleLevel(s, p, 2)", "textureLod(t, p, 2.0)", "textureLod(t, p, 2.1)"),
        ("implicit_level", "t.Sample(s, p)", "texture(t, p)", "textureLod(t, p, 0.0)"),
        ("derivative", "ddx(p).xyxy", "dFdx(p).xyxy", "dFdy(p).xyxy"),
        ("discarded", "(clip(p.x), p.xyxy)", "keep(p.x >= 0.0, p)", "keep(p.x > 0.0, p)"),
    ];
    let (mut hlsl, mut right, mut wrong) = (String::new(), String::new(), String::new());
    for (name, in_hlsl, in_right, in_wrong) in functions {
        hlsl += &format!(
            "float4 {name}(Texture2D t, SamplerState s, float2 p) {{ return {in_hlsl}; }}\n"
        );
        right += &format!("vec4 {name}(sampler2D t, vec2 p) {{ return {in_right}; }}\n");
        wrong += &format!("vec4 {name}(sampler2D t, vec2 p) {{ return {in_wrong}; }}\n");
    }
    let project = Project::with_library(&hlsl);
    let names = functions.map(|(name, ..)| name);
    for (port, verdict) in [(right, "exact"), (wrong, "differs")] {
        let keep = "vec4 keep(bool is_kept, vec2 p) { if (!is_kept) discard; return p.xyxy; }";
        project.write("port.glsl", format!("{keep}\n{port}"));
        let (_, results) = verify(&project, &["--entry", "lib.hlsl", "--against", "port.glsl"]);
        assert_eq!(results.with(verdict), names);
    }
}

pub const HOSTED: &str = "
struct Light { float3 colour; bool is_on; float weights[2]; };
struct Picture { Texture2D image; SamplerState state; float4 texel; };
cbuffer Frame : register(b1) { float gain; float2x3 turn; int counts[6]; bool2 flips; };
ConstantBuffer<Light> light;
namespace sky { float4 tint = float4(1, 0, 0, 1); Texture2D clouds; SamplerState state; }
float clock;
sampler2D legacy;
Texture1D ramp;
static const float DOUBLED = 2 * gain;
float height(float2 at, out int band);
float2 turned(float3 v) { return mul(turn, v) * DOUBLED + flips; }
float3 lit_by(int i) { return light.is_on ? light.colour * light.weights[1] : counts[i]; }
float4 cloudy(float2 p) { return sky::clouds.Sample(sky::state, p + clock) * sky::tint; }
float4 old(sampler2D given, float2 p) { return tex2D(legacy, p) - tex2Dlod(given, float4(p, 0, 1)); }
float4 ramped(float x) { return ramp.SampleLevel(sky::state, x, 1); }
float4 framed(Picture picture, float2 p) { return picture.image.SampleLevel(picture.state, p, 0) + picture.texel; }
float rise(float2 p) { int band; float top = height(p + 0.5, band); return top + band; }
";
pub const HOST: [&str; 6] = ["--entry", "lib.hlsl", "--extern", "height", "--extern", "clock"];

#[test]
fn a_hosts_uniforms_textures_and_functions_are_supplied() {
    let project = Project::with_library(HOSTED);
    let (outcome, results) =
        verify(&project, &[&HOST[..], &["--matrices", "columns", "--prefix", "my_"]].concat());
    outcome.exits(0).says("0 differ, 0 unchecked");
    assert_eq!(results.all().len(), 7);

    project.run(&[&["glsl", "out"], &HOST[..]].concat()).exits(0);
    project.write("port.glsl", project.read("out/lib.glsl"));
    project.edit("port.glsl", "weights[1]", "weights[0]");
    project.edit("port.glsl", "p + 0.5", "p + 0.25");
    let (outcome, results) = verify(&project, &[&HOST[..], &["--against", "port.glsl"]].concat());
    outcome.says("0 unchecked").says("light = {colour: ");
    assert_eq!(results.with("differs"), ["lit_by", "rise"]);
}
