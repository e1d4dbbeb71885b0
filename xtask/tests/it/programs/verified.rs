//! `verify` finds that the drawing cases agree with their DXIL.

use crate::support::Project;

/// These cases have Direct3D 9's semantics, aggregates, clip distances and Unity's conventions.
#[test]
fn the_reference_draws_what_the_cases_do() {
    let conventions: &[&str] = &["whole", "--program=whole=VS,PS", "--engine=unity"];
    for (case, entry, flags) in [
        ("draw-direct3d-9", "lib.hlsl", &conventions[..2]),
        ("draw-aggregates", "lib.hlsl", &conventions[..2]),
        ("draw-clip-and-instances", "lib.hlsl", &conventions[..2]),
        ("draw-unity-conventions", "lib.hlsl", conventions),
        ("draw-unity-shader", "lib.shader", &["lib"]),
    ] {
        let project = Project::copy_of(&format!("xtask/tests/stages/{case}"));
        let outcome = project.run(&[&["verify", "--entry", entry], flags].concat()).exits(0);
        let summary = outcome.stdout.lines().find(|line| line.starts_with("programs of lib:"));
        assert!(
            summary.is_some_and(|line| line.ends_with("0 differ, 0 unchecked")),
            "{}",
            outcome.said
        );
    }
}

#[test]
fn a_program_that_usual_uniforms_push_out_of_view_is_still_checked() {
    let project = Project::with_library(
        "float2 screen;
        float4 place(float3 p : POSITION) : SV_Position { return float4(p.xy + 4 / screen, p.z, 1); }
        float4 shade(float4 p : SV_Position) : SV_Target { return p / 64; }",
    );
    let outcome =
        project.run(&["verify", "whole", "--entry", "lib.hlsl", "--program=whole=place,shade"]);
    outcome.exits(0).never_says("only");
}
