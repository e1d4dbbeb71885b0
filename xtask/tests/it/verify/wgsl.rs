//! `verify` on WGSL.

use super::resources::TEXTURES;
use super::{EVERY_TYPE, verify};
use crate::support::Project;

#[test]
fn every_kind_of_parameter_and_texture_is_checked() {
    let project = Project::with_library(&format!("{EVERY_TYPE}{TEXTURES}"));
    let (outcome, results) =
        verify(&project, &["--entry", "lib.hlsl", "--capacity", "MAX_ITEMS", "--target", "wgsl"]);
    outcome.exits(0).says("lib in WGSL:").says("0 differ, 0 unchecked");
    assert_eq!(results.all().len(), 31);
}

#[test]
fn each_declared_target_is_checked_and_measured() {
    let project = Project::with_library("int f(int x) { return max(x, x) + 3; }");
    project
        .write("shaderport.toml", "name = 'lib'\nentry = 'lib.hlsl'\ntargets = ['glsl', 'wgsl']");
    let (outcome, results) = verify(&project, &[]);
    outcome.exits(0).says("lib: 1 exact").says("lib in WGSL: 1 exact");
    assert_eq!([&results.0["target"], &results.0["others"][0]["target"]], ["glsl", "wgsl"]);
    project
        .run(&["verify", "--target", "wgsl", "--mutants", "9"])
        .exits(0)
        .says("caught 2 of 2 mutants in WGSL");
}

#[test]
fn a_port_is_matched_and_its_faults_are_caught() {
    let project = Project::with_library(
        "float3 scaled(float3 v, inout float by) { by += 1; return v * by; }
         float sum(float terms[2]) { return terms[0] + terms[1]; }
         float whole(float x) { return trunc(x); }
         float broken(float x) { return x; }
         float absent(float x) { return x; }",
    );
    project.write(
        "port.wgsl",
        "\u{feff}fn scaled(v: vec3<f32>, by: ptr<function, f32>,) -> vec3f { *by += 1; return v * *by; }\r
         fn sum(terms: array<f32, 2>) -> f32 { return terms[0] + terms[1]; }\r
         fn whole(x: f32) -> f32 { return floor(x); }\r
         fn broken(x: f32) -> f32 {\r
             return x + 1u; }\r
         @fragment fn main() -> @location(0) vec4f { return vec4f(); }",
    );
    let (outcome, results) = verify(&project, &["--entry", "lib.hlsl", "--against", "port.wgsl"]);
    outcome.exits(1).says("WGSL   return = ");
    assert_eq!(results.with("exact"), ["scaled", "sum"]);
    assert_eq!(results.with("differs"), ["whole", "broken"]);
    results.explains("broken", "differs", "WebGPU rejects the WGSL: port.wgsl:5:");
    assert_eq!(results.of("absent")["missing"], true);
}
