//! Uniforms, textures and externs: what is declared, and what the registry tells the host.

use serde_json::{Value, json};

use crate::support::{Outcome, Project};

fn build(project: &Project, flags: &[&str]) -> Outcome {
    project.run(&[&["glsl", "out", "--entry", "lib.hlsl"], flags].concat())
}

/// The values of some keys in each entry of one of the registry's lists.
fn listed(project: &Project, list: &str, keys: &[&str]) -> Value {
    let registry: Value = serde_json::from_str(&project.read("out/registry.json")).unwrap();
    let entries = registry[list].as_array().unwrap().iter();
    entries.map(|entry| keys.iter().map(|key| entry[key].clone()).collect::<Value>()).collect()
}

#[test]
fn the_registry_says_what_to_bind() {
    let project = Project::with_library(
        "struct Light { float3 colour; };\n\
         cbuffer Frame { float4x4 view; float idle; }\nConstantBuffer<Light> sun;\n\
         float2 scale = float2(0.1, 2);\n\
         Texture2D map;\nSamplerState Blocky { Filter = MIN_MAG_MIP_POINT; };\nSamplerState sampler_map;\n\
         float3 lit_by() { return sun.colour * view[0].x; }\n\
         float4 sharp(float2 p) { return map.Sample(Blocky, p * scale); }\n\
         float4 both(float2 p) { return sharp(p) + map.Sample(sampler_map, p); }\n",
    );
    build(&project, &[])
        .exits(0)
        .says("not declared (1): `idle`")
        .says("zero until the host sets it");
    let blocky = json!({ "hlsl_name": "Blocky", "state": { "Filter": "MIN_MAG_MIP_POINT" } });
    assert_eq!(
        listed(&project, "uniforms", &["glsl_name", "type", "cbuffer", "default", "sampler"]),
        json!([
            ["view", "mat4", "Frame", null, null],
            ["sun", "Light", "sun", null, null],
            ["scale", "vec2", null, [0.1, 2.0], null],
            ["map", "sampler2D", null, null, { "hlsl_name": "sampler_map" }],
            ["map_Blocky", "sampler2D", null, null, blocky],
        ])
    );
    assert_eq!(
        listed(&project, "functions", &["uniforms"]),
        json!([[["view", "sun"]], [["scale", "map_Blocky"]], [["scale", "map", "map_Blocky"]]])
    );
    let glsl = project.read("out/lib.glsl");
    assert!(
        glsl.contains("uniform Light sun;")
            && glsl.contains("return texture(map_Blocky, p * scale);"),
        "{glsl}"
    );
}

#[test]
fn keep_going_declares_uniforms_too() {
    let project =
        Project::with_library("float gain;\nfloat louder(float x) { return x * gain; }\n");
    build(&project, &["--keep-going"]).exits(0).never_says("skipped");
    assert!(project.read("out/lib.glsl").contains("uniform float gain;"));
}

#[test]
fn what_the_consumer_supplies_is_marked_and_keeps_its_name() {
    let project = Project::with_library(
        "float4x4 modelMatrix;\nfloat gain;\nfloat height(float2 p);\nfloat spare(float x);\n\
         float lifted(float4 p) { return gain * height(mul(modelMatrix, p).xz); }\n",
    );
    build(&project, &[]).exits(1).says("--extern");
    build(
        &project,
        &["--extern", "model*", "--extern", "height", "--extern", "typo", "--prefix", "my_"],
    )
    .exits(0)
    .says("`typo` matches no uniform");
    let keys = ["glsl_name", "extern"];
    assert_eq!(listed(&project, "uniforms", &keys), json!([["modelMatrix", true], ["gain", null]]));
    assert_eq!(
        listed(&project, "functions", &keys),
        json!([["height", true], ["my_lifted", null]])
    );
    let glsl = project.read("out/lib.glsl");
    assert!(glsl.contains("float height(vec2 p);") && !glsl.contains("mat4 modelMatrix"), "{glsl}");
}

#[test]
fn a_shader_graph_texture_becomes_a_struct_and_a_sampler() {
    let project = Project::with_library(
        "void Tint_float(UnityTexture2D Tex, UnitySamplerState SS, float2 UV, out float4 Out)\n\
         { Out = SAMPLE_TEXTURE2D(Tex, SS, UV + Tex.texelSize.xy); }\n",
    );
    build(&project, &[]).exits(1).says("--engine unity");
    build(&project, &["--engine", "unity"]).exits(0);
    let glsl = project.read("out/lib.glsl");
    assert!(
        glsl.contains(
            "void Tint_float(UnityTexture2D Tex, highp sampler2D Tex_tex, vec2 UV, out vec4 Out)"
        ),
        "{glsl}"
    );
    assert!(!glsl.contains("SampleLevel") && !glsl.contains("UnitySamplerState"), "{glsl}");
    let functions = listed(&project, "functions", &["parameters"]);
    let parameters = &functions.as_array().unwrap().last().unwrap()[0];
    assert_eq!(
        parameters[0]["resources"],
        json!([{ "hlsl_path": "tex", "glsl_name": "Tex_tex", "type": "sampler2D" }])
    );
}

#[test]
fn probes_see_the_engine_and_the_externs() {
    let project = Project::with_library("fixed now() { return _Time.y; }\n");
    project.write(
        "shaderport.toml",
        "name = \"clock\"\nentry = \"lib.hlsl\"\nengine = \"unity\"\nexterns = [\"_Time\"]\n",
    );
    project.write(
        "probes.toml",
        "format = 1\n[[probe]]\nname = \"now\"\ngroup = \"consumers\"\nsubject = [\"built\", \"hlsl\"]\nbody = \"float t = now();\"\n",
    );
    project.run(&["check"]).exits(0);
}

#[test]
fn a_skipped_function_costs_verify_no_global_that_holds_a_texture() {
    let project = Project::with_library(
        "struct View { Texture2D noise; SamplerState state; float time; };\nView view;\n\
         float4 f(float2 uv) { return view.noise.SampleLevel(view.state, uv, 0) * view.time; }\n\
         float lanes(float x) { return WaveActiveSum(x); }\n",
    );
    let flags = ["--entry", "lib.hlsl", "--keep-going", "--uniforms", "declare", "--samples", "64"];
    project.run(&[&["verify"], &flags[..]].concat()).exits(0).says("0 differ, 1 unchecked");
}
