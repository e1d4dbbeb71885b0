//! `--program`: what is written, what the registry says of it, and what is refused.

mod drawn;
mod refused;
mod verified;

use model::options::Language;
use registry::Library;
use serde_json::{Value, json};

use crate::support::Project;

const LIT: &str = "\
// Copyright the library's author.

float4x4 world;
float4 tint;
Texture2D albedo;
SamplerState smooth;

struct Input { float4 position : POSITION; uint bone : BLENDINDICES; float2 uv : TEXCOORD; };
struct Link { float4 position : SV_Position; float2 uv : TEXCOORD; float unread : FOG; };

float unused(float x) { return x; }

Link VS(Input v) { Link o = { mul(world, v.position), v.uv + v.bone, 0 }; return o; }

// The texture, tinted.
float4 PS(float4 at : SV_Position, float2 uv : TEXCOORD) : SV_Target { return tint * albedo.Sample(smooth, uv) * at.x; }
";

fn registry_of(project: &Project, folder: &str, language: Language) -> Library {
    let text = project.read(&format!("{folder}/registry.json"));
    Library::from_json(&text, driver::backends::of(language).dialect).unwrap()
}

#[test]
fn each_stage_holds_what_it_uses_and_the_registry_describes_the_program() {
    let project = Project::with_library(LIT);
    project
        .run(&["glsl", "out", "--entry", "lib.hlsl", "--program", "lit=VS,PS"])
        .exits(0)
        .says("lit.vert and lit.frag");
    let [vertex, pixel] = ["out/lit.vert", "out/lit.frag"].map(|file| project.read(file));
    for (text, has, lacks) in [
        (&vertex, ["uniform mat4 world;", "Link VS(Input v)"], ["tint", "albedo", "v_FOG"]),
        (
            &pixel,
            ["uniform vec4 tint;", "// The texture, tinted."],
            ["world", "Input", "hlsl_target_height"],
        ),
    ] {
        assert!(text.starts_with("#version 300 es\n") && text.contains("// Copyright"), "{text}");
        assert!(has.iter().all(|it| text.contains(it)), "{text}");
        assert!(lacks.iter().chain(&["unused", "#if"]).all(|it| !text.contains(it)), "{text}");
    }
    let registry: Value = serde_json::from_str(&project.read("out/registry.json")).unwrap();
    let program = &registry["programs"][0];
    let attribute = |name, semantic: &str, location, ty| json!({ "hlsl_name": name, "glsl_name": format!("in_{semantic}"), "semantic": semantic, "location": location, "type": ty });
    let attributes = [
        attribute("v.position", "POSITION0", 0, "vec4"),
        attribute("v.bone", "BLENDINDICES0", 1, "uint"),
        attribute("v.uv", "TEXCOORD0", 2, "vec2"),
    ];
    assert_eq!(program["attributes"], json!(attributes));
    assert_eq!(
        (&program["outputs"][0]["semantic"], &program["outputs"][0]["location"]),
        (&json!("SV_TARGET0"), &json!(0))
    );
    let read = |name, stage| json!({ "glsl_name": name, "stages": [stage] });
    assert_eq!(
        program["resources"],
        json!([read("world", "vertex"), read("tint", "pixel"), read("albedo", "pixel")])
    );

    // A later build clears away the shaders of a program that is no more, and `--only` keeps a program whole.
    project
        .run(&["glsl", "out", "--entry", "lib.hlsl", "--program", "new=VS,PS", "--only", "unused"])
        .exits(0);
    assert!(!project.path("out/lit.vert").exists());
    assert!(project.read("out/new.frag").contains("vec4 PS("));
}

#[test]
fn an_obvious_pair_gets_the_flag_that_draws_with_it() {
    let project = Project::with_library(LIT);
    project.run(&["wgsl", "out", "--entry", "lib.hlsl"]).exits(0).says("`--program lib=VS,PS`");
    project
        .run(&["wgsl", "out", "--entry", "lib.hlsl", "--program", "lib=VS,PS"])
        .exits(0)
        .never_says("--program");
    project.write("lib.hlsl", format!("{LIT}float4 Other() : SV_Target {{ return 1; }}"));
    project.run(&["wgsl", "out", "--entry", "lib.hlsl"]).exits(0).never_says("--program");
}

#[test]
fn a_pair_that_links_only_with_matrices_by_rows_is_obvious_there() {
    let project = Project::with_library(
        "struct V { float4 p : SV_Position; float4x2 m : TEXCOORD0; float2 uv : TEXCOORD2; };
         V VS(float4 p : POSITION) { V v = (V)0; v.p = p; return v; }
         float4 PS(V v) : SV_Target { return v.uv.xyxy + v.m[0].xyxy; }",
    );
    let build = ["glsl", "out", "--entry", "lib.hlsl", "--matrices", "rows"];
    project.run(&build).exits(0).says("`--program lib=VS,PS`");
    project.run(&[&build[..], &["--program", "lib=VS,PS"]].concat()).exits(0);
}

#[test]
fn shaders_are_blessed_and_checked_beside_their_part() {
    let project = Project::with_library(LIT);
    project.write(
        "shaderport.toml",
        "format = 2\nname = 'lib'\nentry = 'lib.hlsl'\nprograms = ['lit=VS,PS']\n\
         [[part]]\nname = 'lib'\ncommitted = 'web/lib.glsl'\n",
    );
    project.run(&["glsl", "--bless"]).exits(0);
    project.run(&["glsl", "--check"]).exits(0);
    project.edit("web/lit.frag", "tint *", "tint +");
    project.run(&["glsl", "--check"]).exits(1).says("web/lit.frag was edited");
}
