//! `wgsl`: what it has beyond the conformance cases, which give the values.

use runners::gpu::{Bound, Resource};
use serde_json::{Value, json};

use crate::support::evaluate::EvaluateWgsl;
use crate::support::{Outcome, Project};

/// The text and the registry of `lib.hlsl`.
fn build(project: &Project, flags: &[&str]) -> (String, Value) {
    project.run(&[&["wgsl", "out", "--entry", "lib.hlsl"], flags].concat()).exits(0);
    (
        project.read("out/lib.wgsl"),
        serde_json::from_str(&project.read("out/registry.json")).unwrap(),
    )
}

fn value(library: &str, expression: &str, bindings: &[Bound]) -> [f32; 4] {
    wgsl::check(library).unwrap_or_else(|rejection| panic!("{rejection}\n{library}"));
    let value = crate::support::gpu().evaluate(library, "", expression, bindings).unwrap();
    value.unwrap_or_else(|log| panic!("{log}\n{library}"))
}

#[test]
fn it_reads_as_its_users_write() {
    let project = Project::with_library(
        "static const float SETTLE_RATE = 0.25;
         // Fades toward the nearer bound.
         float3 settle(float3 x, float3 low, float3 high, out bool rising)
         {
             float3 middle = (low + high) / 2.0;
             rising = x.y > middle.y;
             return lerp(x, rising ? high : low, saturate(SETTLE_RATE));
         }",
    );
    let (text, registry) = build(&project, &[]);
    let signature =
        "fn settle(x: vec3f, low: vec3f, high: vec3f, rising: ptr<function, bool>) -> vec3f";
    let wanted = format!(
        "// Fades toward the nearer bound.
{signature} {{
    let middle = (low + high) / 2.0;
    *rising = x.y > middle.y;
    return mix(x, select(low, high, *rising), saturate(SETTLE_RATE));
}}
"
    );
    assert!(text.ends_with(&wanted), "{text}");
    let function = &registry["functions"][0];
    let facts = ["wgsl_name", "wgsl_signature", "return_type"].map(|key| function[key].clone());
    assert_eq!(facts, [json!("settle"), json!(signature), json!("vec3f")]);
    assert!(!registry.to_string().contains("glsl_"));
}

#[test]
fn an_overload_s_name_depends_on_no_other() {
    let names = |hlsl: &[&str]| {
        let (_, registry) = build(&Project::with_library(&hlsl.join("\n")), &["--keep-going"]);
        let functions = registry["functions"].as_array().unwrap().iter();
        Vec::from_iter(
            functions.filter_map(|function| Some(function["wgsl_name"].as_str()?.to_owned())),
        )
    };
    let scalar = "float size(float x) { return x; }";
    let matrix = "float size(float2x3 m, uint i[2]) { return m[i[0]][i[1]]; }";
    let ray = "struct Ray { float t; }; float size(Ray r, bool b) { return r.t; }";
    assert_eq!(names(&[scalar]), ["size"]);
    assert_eq!(names(&[scalar, matrix]), ["size_f", "size_f2x3ua2"]);
    assert_eq!(names(&[ray, matrix, scalar]), ["size_Ray_b", "size_f2x3ua2", "size_f"]);
    assert_eq!(names(&[scalar, "double size(double x) { return x; }"]), ["size_f"]);
}

#[test]
fn parts_that_do_not_know_each_other_can_be_concatenated() {
    let project = Project::with_library(
        "#include \"a.hlsl\"\n#include \"b.hlsl\"\nfloat both(float x) { return a(x) + b(x) + pow(x, 2); }",
    );
    project.write("a.hlsl", "float a(float x) { return pow(x, 2); }");
    project.write("b.hlsl", "float b(float x) { return pow(x + 1, 2); }");
    project.write(
        "shaderport.toml",
        "name = 'p'\nentry = 'lib.hlsl'\npart = [
           { name = 'a', files = ['a.hlsl'] }, { name = 'b', files = ['b.hlsl'] }, { name = 'all', needs = ['a', 'b'] },
         ]",
    );
    project.run(&["wgsl"]).exits(0);
    let [a, b, all] =
        ["a", "b", "all"].map(|part| project.read(&format!("target/wgsl/{part}.wgsl")));
    wgsl::check(&a).unwrap();
    wgsl::check(&b).unwrap();
    assert_eq!(value(&format!("{b}{a}{all}"), "vec4f(both(-3.0))", &[])[0], 22.0);
}

#[test]
fn two_prefixed_libraries_can_be_concatenated() {
    let project = Project::with_library(
        "#ifndef MAX\n#define MAX 2\n#endif
         float gain;
         float first(float values[MAX]) { return gain * pow(values[0], 2); }",
    );
    let (one, _) = build(&project, &["--capacity", "MAX", "--prefix", "one_"]);
    let (two, _) =
        build(&project, &["--capacity", "MAX", "--prefix", "two_", "-D", "MAX=1", "--group", "1"]);
    let gain = |group, gain: f32| Bound {
        group,
        binding: 0,
        resource: Resource::Uniforms(vec![gain.to_bits()]),
    };
    let calls = "vec4f(one_first(array(-3.0, 0.0)), two_first(array(2.0)), one_MAX, two_MAX)";
    assert_eq!(value(&(one + &two), calls, &[gain(0, 2.0), gain(1, 10.0)]), [18.0, 40.0, 2.0, 1.0]);
}

#[test]
fn the_registry_gives_each_uniform_s_place() {
    let project = Project::with_library(
        "struct Lamp { bool lit; float power[2]; };
         struct Pair { float a; float b; };
         cbuffer PerFrame { float time; float3 wind; float last; Pair pair; float weights[3]; Lamp lamps[2]; bool flip; };
         float gain;
         float sum(float all[3]) { return all[0] + all[1] + all[2]; }
         float shine(Lamp lamp) { return lamp.lit ? lamp.power[1] : -1; }
         float4 seen(int i) {
             return float4(time + wind.z + last + pair.b, weights[i] + sum(weights), shine(lamps[i]) + lamps[0].lit, flip ? gain : 0);
         }",
    );
    let (text, registry) = build(&project, &["--group", "2"]);
    assert!(
        text.contains("var<uniform> perFrame: PerFrame;") && text.contains("struct Lamp_padded"),
        "{text}"
    );
    let place = |uniform: &Value| {
        let (binding, placement) = (&uniform["binding"], &uniform["binding"]["placement"]);
        json!([
            binding["group"],
            binding["binding"],
            placement["path"],
            placement["offset"],
            placement["buffer_size"]
        ])
    };
    let uniforms = registry["uniforms"].as_array().unwrap();
    let places = json!([
        [2, 0, "perFrame.time", 0, 192],
        [2, 0, "perFrame.wind_x", 4, 192],
        [2, 0, "perFrame.last", 16, 192],
        [2, 0, "perFrame.pair", 32, 192],
        [2, 0, "perFrame.weights", 48, 192],
        [2, 0, "perFrame.lamps", 96, 192],
        [2, 0, "perFrame.lamps[1].power[1]", 180, 192],
        [2, 1, "uniforms.gain", 0, 16],
    ]);
    assert_eq!(Value::from_iter(uniforms.iter().map(place)), places);
    assert_eq!(uniforms[5]["binding"]["placement"]["members"], json!({ "lit": 96, "power": 112 }));

    let mut words = vec![0; 192 / 4];
    let floats = [
        (0, 1.0),
        (12, 2.0),
        (16, 4.0),
        (36, 8.0),
        (48, 1.0),
        (64, 10.0),
        (80, 100.0),
        (176, 7.0f32),
    ];
    floats.into_iter().for_each(|(offset, number)| words[offset / 4] = number.to_bits());
    [144, 180].into_iter().for_each(|offset| words[offset / 4] = 1);
    let bind = |binding, words| Bound { group: 2, binding, resource: Resource::Uniforms(words) };
    let bindings = [bind(0, words), bind(1, vec![5f32.to_bits()])];
    assert_eq!(value(&text, "seen(1)", &bindings), [15.0, 121.0, 7.0, 5.0]);
}

#[test]
fn each_language_is_blessed_and_checked_by_itself() {
    let project = crate::probing::tiny();
    project.run(&["glsl", "--bless"]).exits(0);
    project
        .run(&["wgsl", "--check"])
        .exits(1)
        .says("shaderport.wgsl.lock")
        .says("`shaderport wgsl --bless`");
    project.run(&["wgsl", "--bless"]).exits(0).says("core.wgsl, extra.wgsl");
    project.run(&["wgsl", "--check"]).exits(0).says("the committed WGSL is current");
    project.edit("core.wgsl", "2.0 * x", "3.0 * x");
    project.run(&["wgsl", "--check"]).exits(1).says("core.wgsl was edited");
    project.run(&["glsl", "--check"]).exits(0);
}

#[test]
fn a_probe_can_make_promises_about_the_wgsl() {
    let project = crate::probing::tiny();
    let probe = |name: &str, keys: &str| {
        format!("[[probe]]\nname = '{name}'\ngroup = 'shape'\ntarget = 'wgsl'\n{keys}\n")
    };
    let two = "body = '_ = first(array<f32, 2>());'";
    let probes = [
        probe("resized", &format!("defines = ['TINY_MAX=2']\n{two}")),
        probe("default", &format!("{two}\nexpect.error = 'match the type'")),
        probe("broken", "stage = 'vertex'\nbody = '_ = thrice(1.0);'"),
    ];
    project.write("probes.toml", probes.concat());
    project.write("kept/.keep", "");
    let outcome = Outcome::of(project.command(&["check"]).env("TMPDIR", project.path("kept")));
    outcome
        .exits(1)
        .says("FAIL broken")
        .says("naga rejects it")
        .says("`thrice`")
        .says("2 passed, 1 failed");
}

#[test]
fn both_languages_share_their_shards() {
    let project = Project::with_library("float twice(float x) { return 2 * x; }");
    let compiles = |target| {
        project
            .run(&[target, "--entry", "lib.hlsl", "--verbose", "--jobs=1"])
            .exits(0)
            .said
            .contains("1-dxc.spv")
    };
    assert_eq!([compiles("glsl"), compiles("wgsl")], [true, false]);
}

#[test]
fn what_only_tint_rejects_is_refused() {
    let chain = |length: usize| {
        let arms = (0..length).map(|n| format!("if (n == {n}) x += {n}.5; else "));
        Project::with_library(&format!(
            "float pick(int n, float x) {{ {} x = 0; return x; }}",
            String::from_iter(arms)
        ))
    };
    let (longest, _) = build(&chain(124), &[]);
    assert_eq!(crate::support::gpu().compile(&longest).unwrap(), Ok(()));
    chain(125).run(&["wgsl", "--entry", "lib.hlsl"]).exits(1).says("WGSL's limit of 127");
}

#[test]
fn what_wgsl_cannot_declare_is_refused() {
    let project = Project::with_library(
        "static float best = 1.#INF;
         float4 colour(Texture2D t, int3 p) { return t.Load(p); }
         float both(Texture2D t, SamplerComparisonState s) { return t.SampleCmp(s, 0, 0) + colour(t, 0).x; }",
    );
    let outcome = project.run(&["wgsl", "--entry", "lib.hlsl"]).exits(1);
    outcome.says("its first value is infinite or NaN").says("also used in a comparison");
    assert!(!project.path("target/wgsl").exists());
}

#[test]
fn the_registry_keeps_the_users_own_words_and_reads_back() {
    let project = Project::with_library(
        "struct ivec2 { float glsl_x; float state; float3x2 turn; };
         cbuffer Frame { ivec2 glsl_name; };
         Texture2D<uint> ids;
         // \"{language}_name\": \"{type}\": 1
         float pick(ivec2 pair[2]) { return glsl_name.glsl_x + pair[1].state + ids[uint2(0, 0)]; }",
    );
    let (_, registry) = build(&project, &[]);
    let members = &registry["uniforms"][0]["binding"]["placement"]["members"];
    assert_eq!([&members["glsl_x"], &members["state"]], [0, 4], "{members}");
    let function = &registry["functions"][0];
    assert_eq!(function["parameters"][0]["type"], "array<ivec2_, 2>");
    assert_eq!(function["comment"], r#""{language}_name": "{type}": 1"#);

    let text = project.read("out/registry.json");
    let read = registry::Library::from_json(&text, wgsl::DIALECT).unwrap();
    assert_eq!(read.to_json(wgsl::DIALECT), text);
}

#[test]
fn an_array_counts_toward_the_budget_when_its_capacity_gets_a_prefix() {
    let project = Project::with_library(
        "#ifndef N\n#define N 1024\n#endif\nstatic float4 big[N];\n\
         float4 f(int i, float4 v) { big[i] = v; return big[i / 2]; }\n",
    );
    let build = ["wgsl", "out", "--entry", "lib.hlsl", "--capacity", "N", "--prefix", "my_"];
    project.run(&build).exits(0).says("variables take 16384 bytes");
}
