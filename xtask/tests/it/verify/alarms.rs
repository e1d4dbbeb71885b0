//! `verify` on ordinary code that it could leave unchecked or raise a false alarm on, and on faults that
//! it could miss.

use super::verify;
use crate::support::Project;

const ORDINARY: &str = "
Texture2D Data;
Texture2D<float> depths; SamplerState nearest; SamplerComparisonState comparing;
float3 signs(float3 g) { return g * (g < 0 ? 1 : -1); }
float4 fixed_place() { return Data[uint2(20, 22)]; }
float edge(float x) { return min(0.5 / fwidth(saturate(x)), 100); }
float hashed(float2 p) { return frac(sin(dot(fmod(p, 289.0), float2(12.9898, 78.233))) * 43758.5453); }
float golden(int i) { return sin(i * (3.14159265f * (3.0 - sqrt(5.0)))); }
float4 gathered(Texture2D t, SamplerState s, float2 p, int2 o) { return t.GatherRed(s, p, o & 3); }
int4 gathered_int(Texture2DArray<int4> t, SamplerState s, float3 p) { return t.GatherGreen(s, p); }
float both(float3 p) { return depths.SampleLevel(nearest, p.xy, 3 * p.z) + depths.SampleCmpLevelZero(comparing, p.xy, p.z); }
float unset(uint n) { float sum = 0; for (uint i; i < n % 4; i++) sum += 2; return sum; }
float4 nowhere(Texture2D t, SamplerState s, float2 p) { return t.SampleLevel(s, frac(1 / floor(p)), 0); }
bool early(float x, out float3 y) { if (x < 0.5) return false; y = x; return true; }
float3 shaded(float3 c, float3 dark) { float lit = saturate(2.0 * 1.0 - 1.0); return lerp(dark * frac(c), frac(c), lit); }
int third(int4 n) { return ((int3)n.xzwy).z; }
";

#[test]
fn ordinary_code_is_checked_and_only_the_dxil_is_blamed() {
    let project = Project::with_library(ORDINARY);
    for target in ["glsl", "wgsl"] {
        let flags = [
            "--entry",
            "lib.hlsl",
            "--hlsl-version",
            "2018",
            "--samples",
            "256",
            "--target",
            target,
        ];
        let (outcome, results) = verify(&project, &flags);
        outcome.exits(0).says("0 differ, 1 unchecked");
        results.explains("third", "unchecked", "the DXIL is at fault");
    }
}

#[test]
fn a_derivative_behind_a_short_circuit_and_a_wrong_fixed_place_are_caught() {
    let project = Project::with_library(
        "float lazy(float d) { return d > 0.5 || fwidth(d) > 0.1; }
         float eager(float d) { return d > 0.5 || fwidth(d) > 0.1; }
         float4 fixed_place(Texture2D t) { return t[uint2(20, 22)]; }",
    );
    project.write(
        "port.glsl",
        "float lazy(float d) { return float(d > 0.5 || fwidth(d) > 0.1); }
         float eager(float d) { float w = fwidth(d); return float(d > 0.5 || w > 0.1); }
         vec4 fixed_place(sampler2D t) { return vec4(0.0); }",
    );
    project.write(
        "port.wgsl",
        "@diagnostic(off, derivative_uniformity) fn lazy(d: f32) -> f32 { return f32(d > 0.5 || fwidth(d) > 0.1); }
         fn eager(d: f32) -> f32 { let w = fwidth(d); return f32(d > 0.5 || w > 0.1); }",
    );
    for (port, differing) in [("port.glsl", &["lazy", "fixed_place"][..]), ("port.wgsl", &["lazy"])]
    {
        let (_, results) =
            verify(&project, &["--entry", "lib.hlsl", "--hlsl-version", "2018", "--against", port]);
        results.explains("lazy", "differs", "take a derivative in only some");
        assert_eq!(results.with("differs"), differing);
        assert_eq!(results.with("exact"), ["eager"]);
    }
}

#[test]
fn a_crashing_initialiser_and_a_hang_of_dxc_cost_their_own_functions() {
    // dxc unrolls loops for the DXIL alone, and for this `dst` writes DXIL that cannot be converted.
    let project = Project::with_library(
        "static int4 crashing = dst(int4(1, 2, 3, 4), int4(1, 2, 3, 4));
         static int count = 1;
         int4 reads(int x) { return crashing + x; }
         int fine(int x) { return x + count; }
         float hangs(float x) {
             [unroll] for (int i = 0; i < 900; i++) [unroll] for (int j = 0; j < 900; j++)
                 [unroll] for (int k = 0; k < 900; k++) x = sin(x);
             return x;
         }",
    );
    let (outcome, results) = verify(&project, &["--entry", "lib.hlsl", "--time-limit", "10"]);
    outcome.exits(0);
    assert_eq!(results.with("exact"), ["fine"]);
    results.explains("reads", "unchecked", "cannot convert its DXIL");
    results.explains("hangs", "unchecked", "dxc timed out after 5 s");
}

#[test]
fn the_registry_says_which_samplers_must_not_filter() {
    let project = Project::with_library(
        "Texture2D<int4> counts; Texture2D picture; SamplerState gathering, blending;
         int4 reds(SamplerState s, float2 p) { return counts.GatherRed(s, p); }
         float4 both(float2 p) { return reds(gathering, p) + picture.Sample(blending, p); }",
    );
    project.run(&["wgsl", "out", "--entry", "lib.hlsl"]).exits(0);
    let registry: serde_json::Value =
        serde_json::from_str(&project.read("out/registry.json")).unwrap();
    let uniforms = registry["uniforms"].as_array().unwrap().iter();
    let marked = uniforms.filter(|uniform| uniform["sampler"]["non_filtering"] == true);
    assert_eq!(Vec::from_iter(marked.map(|uniform| &uniform["hlsl_name"])), ["gathering"]);
}
