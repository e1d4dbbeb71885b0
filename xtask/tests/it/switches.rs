//! `--switch`, beyond what the conformance cases show.

use crate::support::{self, Outcome, Project};

const LIBRARY: &str = "\
#ifndef QUALITY
#define QUALITY 3
#endif
float shade(float x)
{
#if QUALITY > 1
    x *= 10;
#endif
    return x + 1;
}
#ifdef FOG
float fog(float x) { return x / 2; }
#endif
";

fn build(project: &Project, flags: &[&str]) -> Outcome {
    project.run(&[&["glsl", "out", "--entry", "lib.hlsl"], flags].concat())
}

#[test]
fn the_registry_lists_switches_and_conditions() {
    let project = Project::with_library(LIBRARY);
    build(&project, &["--switch", "QUALITY=1,2,3", "--switch", "FOG"])
        .exits(0)
        .never_says("frozen");
    let registry: serde_json::Value =
        serde_json::from_str(&project.read("out/registry.json")).unwrap();
    let due = serde_json::json!([
        { "name": "QUALITY", "values": [1, 2, 3], "default": 3 },
        { "name": "FOG", "values": [], "default": null },
    ]);
    assert_eq!(registry["switches"], due);
    assert!(registry["functions"][0]["condition"].is_null());
    assert_eq!(registry["functions"][1]["condition"], "defined(FOG)");
}

#[test]
fn a_value_that_was_not_translated_is_an_error() {
    let project = Project::with_library(&LIBRARY.replace("#ifdef FOG", "#if FOG"));
    build(&project, &["--switch", "QUALITY=1,3", "--switch", "FOG"]).exits(0);
    let mut gl = support::gl();
    let mut compile = |defines: &str| {
        let text = format!(
            "{}{defines}\n{}void main() {{}}",
            runners::PRECISION,
            project.read("out/lib.glsl")
        );
        gl.compile(model::program::Stage::Pixel, &text).unwrap()
    };
    assert!(compile("#define QUALITY 2").unwrap_err().contains("QUALITY must be one of 1, 3"));
    assert!(compile("#define FOG 0").unwrap_err().contains("do not define it as 0"));
    compile("#define FOG\n#define QUALITY 1").unwrap();
}

#[test]
fn a_switch_that_cannot_work_is_named() {
    let project = Project::with_library(LIBRARY);
    build(&project, &["--switch", "QUALITY=LOW,HIGH"]).exits(2).says("whole numbers");
    build(&project, &["--switch", "QUALITY=1,2", "-D", "QUALITY=5"]).exits(2).says("lacks 5");
    let many: Vec<String> = (0..7).map(|n| format!("--switch=S{n}")).collect();
    build(&project, &many.iter().map(String::as_str).collect::<Vec<_>>())
        .exits(2)
        .says("limit of 64");
    build(&project, &["--switch", "FGO"]).exits(0).says("`FGO` chooses no code");
    project.edit("lib.hlsl", "x / 2", "WaveActiveSum(x)");
    build(&project, &["--switch", "FOG"]).exits(1).says("with FOG defined").says("lib.hlsl:12");
}

#[test]
fn verify_runs_every_setting() {
    // A product that overflows is the one difference that needs `--exact`.
    let overflowing = "max(0.25, x * 1e30 * 1e30 - x * 1e30 * 1e30 * x)";
    let project = Project::with_library(&LIBRARY.replace("x / 2", overflowing));
    let verify = |flags: &[&str]| {
        project.run(&[&["verify", "--entry", "lib.hlsl", "--switch", "FOG"], flags].concat())
    };
    verify(&[]).exits(1).says("(with FOG defined)").says("1 exact, 0 close, 1 differ");
    verify(&["fog", "--exact", "*"]).exits(0).says("1 exact");
}

#[test]
fn the_registry_has_each_form_of_a_uniform_and_a_note_says_where_it_holds() {
    let project = Project::with_library(
        "float mist;\n#ifdef FOG\nfloat taps[16];\nfloat f() { return taps[1] * mist; }\n\
         #else\nfloat taps[4];\nfloat f() { return taps[1]; }\n#endif\n",
    );
    build(&project, &["--switch", "FOG"]).exits(0).says("Where !defined(FOG):\nnote: uniforms");
    let registry: serde_json::Value =
        serde_json::from_str(&project.read("out/registry.json")).unwrap();
    let forms = registry["uniforms"].as_array().unwrap().iter();
    let forms: Vec<_> = forms.map(|form| [&form["type"], &form["condition"]]).collect();
    let due =
        [["float[4]", "!defined(FOG)"], ["float", "defined(FOG)"], ["float[16]", "defined(FOG)"]];
    assert_eq!(forms, due);
}
