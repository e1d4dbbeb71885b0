//! Functions that make no program.

use model::options::Language;
use registry::Status;

use super::registry_of;
use crate::support::Project;

const SOUND: &str = "\
Texture2D image; SamplerState state;
float4 VS(float4 p : POSITION, out float2 uv : TEXCOORD) : SV_Position { uv = p.xy; return p; }
float4 PS() : SV_Target { return 1; }
";

/// A function that stands in for `VS` or `PS` by its first letter, and what the refusal says.
#[rustfmt::skip]
const UNSOUND: [(&str, &str); 14] = [
    ("float4 V0(float4 p) : SV_Position { return p; }", "`p` has no semantic"),
    ("float4 V1() : NORMAL { return 0; }", "no output with the semantic SV_Position"),
    ("float3 V2() : SV_Position { return 0; }", "it must be a `float4`"),
    ("float4 V3(float4 p : P) : SV_Position { return ddx(p); }", "as only a pixel can"),
    ("float4 V4(float2 p : P) : SV_Position { return image.Sample(state, p); }", "as only a pixel can"),
    ("float4 V5(out uint n : SV_RenderTargetArrayIndex) : SV_Position { n = 0; return 0; }", "SV_RENDERTARGETARRAYINDEX"),
    ("float4 V6(out float a : A, out float b : a0) : SV_Position { a = b = 0; return 0; }", "an earlier output has too"),
    ("float4 V7(int2x2 m : M) : SV_Position { return m[0].xyxy; }", "is a `int2x2`"),
    ("float4 P8(float3 uv : TEXCOORD) : SV_Target { return uv.z; }", "the vertex function writes a `float2`"),
    ("float4 P9(uint2 uv : TEXCOORD) : SV_Target { return uv.x; }", "is read as a `uint2`"),
    ("float4 P10(uint id : SV_PrimitiveID) : SV_Target { return id; }", "SV_PRIMITIVEID"),
    ("float4 P11() : SV_Target8 { return 0; }", "SV_TARGET8"),
    ("float4 P12(sample float2 uv : TEXCOORD) : SV_Target { return uv.x; }", "interpolation at each sample"),
    ("float4 P13(float4 many[1000] : TEXCOORD) : SV_Target { return many[0]; }", "past the limit"),
];

#[test]
fn each_fault_is_refused_at_its_line_and_costs_only_its_program() {
    let project =
        Project::with_library(&(SOUND.to_owned() + &UNSOUND.map(|(hlsl, _)| hlsl).join("\n")));
    let mut flags = vec!["--program=sound=VS,PS".to_owned()];
    for (index, (hlsl, _)) in UNSOUND.iter().enumerate() {
        let pair =
            if hlsl.contains(" V") { format!("V{index},PS") } else { format!("VS,P{index}") };
        flags.push(format!("--program=p{index}={pair}"));
    }
    let mut command = vec!["glsl", "out", "--entry", "lib.hlsl", "--verbose"];
    command.extend(flags.iter().map(String::as_str));
    let mut outcome = project.run(&command).exits(1);
    assert!(!project.path("out").exists());
    for index in 0..UNSOUND.len() {
        outcome = outcome.says(&format!("lib.hlsl:{}:", SOUND.lines().count() + 1 + index));
    }

    command.push("--keep-going");
    project.run(&command).exits(0);
    let programs = registry_of(&project, "out", Language::Glsl).programs;
    assert_eq!(programs.len(), 1 + UNSOUND.len());
    assert_eq!(programs[0].status, Status::Translated);
    for (program, (_, said)) in programs[1..].iter().zip(UNSOUND) {
        assert!(program.reason.as_ref().is_some_and(|reason| reason.contains(said)), "{program:?}");
        assert!(!project.path(&format!("out/{}.vert", program.name)).exists());
    }
}

#[test]
fn a_wrong_flag_is_a_usage_error() {
    let project = Project::with_library(SOUND);
    for (flag, said) in [
        ("main=VS", "expected NAME=VERTEX,PIXEL"),
        ("main=vs,PS", "did you mean `VS`?"),
        ("../main=VS,PS", "names become file names"),
    ] {
        project.run(&["glsl", "out", "--entry", "lib.hlsl", "--program", flag]).exits(2).says(said);
    }
}
