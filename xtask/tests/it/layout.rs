//! A WGSL buffer holds Direct3D's bytes. `tests/layout/lib.hlsl` has the words that dxc's DXIL reads.

use runners::gpu::{Bound, Resource};
use serde_json::{Value, json};

use crate::support::Project;
use crate::support::evaluate::EvaluateWgsl;

const BUFFERS: u32 = 7;
const WORDS: u32 = 256;

/// The text and the registry.
fn build(project: &Project, flags: &[&str]) -> (String, Value) {
    project.run(&[&["wgsl", "out", "--entry", "lib.hlsl"], flags].concat()).exits(0);
    let registry = serde_json::from_str(&project.read("out/registry.json")).unwrap();
    (project.read("out/lib.wgsl"), registry)
}

fn binding<'r>(registry: &'r Value, name: &str) -> &'r Value {
    let mut uniforms = registry["uniforms"].as_array().unwrap().iter();
    &uniforms.find(|uniform| uniform["hlsl_name"] == name).unwrap()["binding"]
}

fn bound(words: &[u32]) -> Vec<Bound> {
    let bind = |binding| Bound { group: 1, binding, resource: Resource::Uniforms(words.to_vec()) };
    (0..BUFFERS).map(bind).collect()
}

#[test]
fn each_value_is_read_from_the_word_that_the_dxil_reads() {
    let project = Project::copy_of("xtask/tests/layout");
    let source = project.read("lib.hlsl");
    let expectation = |(line, text): (usize, &str)| {
        Some((line, text.strip_prefix("    AT(")?.split_once(',')?.0.parse::<f32>().unwrap()))
    };
    let expected: Vec<(usize, f32)> = (1..).zip(source.lines()).filter_map(expectation).collect();
    assert!(expected.len() > 60);
    let checks = expected.iter().map(|(line, word)| {
        format!("got = pick({line}, 1); if got != {word:?} {{ wrong = vec4f({line}, {word}, got, 0); }}\n")
    });
    let setup = format!("var got: f32; var wrong = vec4f();\n{}", String::from_iter(checks));
    let numbered = bound(&Vec::from_iter((0..WORDS).map(|word| (word as f32).to_bits())));
    let mut gpu = crate::support::gpu();
    for matrices in ["columns", "rows"] {
        let (text, _) = build(&project, &["--group", "1", "--matrices", matrices]);
        let wrong = gpu.evaluate(&text, &setup, "wrong", &numbered).unwrap().unwrap();
        assert_eq!(wrong, [0.0; 4], "the line, the word that is due and the one read:\n{text}");

        // naga accepts some types that it aborts on when it writes SPIR-V.
        let (module, info) = wgsl::check(&text).unwrap();
        naga::back::spv::write_vec(&module, &info, &Default::default(), None).unwrap();
    }
    // 5 in the low four bits and -2 in the next twelve. `high` does not fit, and starts a word.
    let mut words = vec![0; WORDS as usize];
    (words[120], words[121]) = (0xffe5, 9);
    let (text, flags) = (project.read("out/lib.wgsl"), &bound(&words)[2..3]);
    let bits = gpu.evaluate(&text, "", "vec4f(vec3f(bits()), 0)", flags).unwrap().unwrap();
    assert_eq!(bits, [5.0, -2.0, 9.0, 0.0]);
}

#[test]
fn verify_finds_each_number_where_the_registry_says() {
    let project = Project::copy_of("xtask/tests/layout");
    project.write(
        "all.hlsl",
        "#include \"lib.hlsl\"
         void frame(out float a[6], out uint b, out float3 c, out float d[2][3]) { a = taps; b = tapCount; c = wind; d = grid; }
         void matrices(out float2x2 a[2], out int2x3 b, out float3x3 c, out float3 d) { a = turns; b = whole; c = basis; d = row; }
         void structs(out Lamp a[5], out int b, out Sun c, out Off d[2]) { a = lamps; b = lampCount; c = sun; d = offs; }",
    );
    let arguments =
        "verify frame matrices structs bits --entry all.hlsl --target wgsl --samples 16";
    project.run(&Vec::from_iter(arguments.split(' '))).exits(0).says("4 exact");
}

#[test]
fn editing_a_body_moves_no_offset_and_no_binding() {
    let project = Project::new();
    project.write(
        "host.hlsl",
        "cbuffer Host { float4 spare; float clock; }; Texture2D idle; float early;",
    );
    let declarations = "Texture2D<float> first; cbuffer Other { float other; }; float before; bool2 on;
        struct Lamp { float power[2]; }; cbuffer Frame { float a; Lamp lamps[3]; }; Texture2D<float> map;";
    let kept = "clock + on.y + lamps[1].power[1] + map.Load(0)";
    for more in ["0", "spare.x + idle.Load(0).x + early + first.Load(0) + other + before + a"] {
        project
            .write("lib.hlsl", format!("{declarations}\nfloat f() {{ return {kept} + {more}; }}"));
        let (text, registry) = build(&project, &["--prelude", "host.hlsl"]);
        let place = |name| {
            let binding = binding(&registry, name);
            json!([
                binding["binding"],
                binding["placement"]["offset"],
                binding["placement"]["buffer_size"]
            ])
        };
        let places = Value::from_iter(["clock", "on", "lamps", "map"].map(place));
        assert_eq!(places, json!([[0, 16, 32], [2, 8, 16], [5, 16, 112], [6, null, null]]));
        assert_eq!(
            binding(&registry, "lamps")["placement"]["numbers"],
            json!([{ "path": "power", "type": "f32", "offset": 16, "axes": [[3, 32], [2, 16]] }])
        );
        assert!(text.contains("    before: f32,\n"), "{text}");
    }
}

#[test]
fn the_lock_has_each_offset_and_binding() {
    let project =
        Project::with_library("cbuffer Frame { float a; float3 b; };\nfloat f() { return b.x; }\n");
    let manifest = "format = 2\nname = 'lib'\nentry = 'lib.hlsl'\n[[part]]\nname = 'lib'\ncommitted = 'lib.wgsl'";
    project.write("shaderport.toml", manifest);
    project.run(&["wgsl", "--bless"]).exits(0);
    project.edit(
        "shaderport.wgsl.lock",
        "b: vec3f at group 0, binding 0, offset 4",
        "b: vec3f at group 0, binding 0, offset 16",
    );
    project.run(&["wgsl", "--check"]).exits(1).says("the interface changed");
}

#[test]
fn an_offset_that_cannot_be_worked_out_is_refused() {
    let hlsl = "cbuffer Frame { float first; float odd[sizeof(float)]; float last; };
        float f() { return first; }\nfloat g() { return last; }\n";
    let project = Project::with_library(hlsl);
    let build = || project.run(&["wgsl", "out", "--entry", "lib.hlsl"]);
    build().exits(1).says("depends on the size of `odd`").says("lib.hlsl:1").never_says("`f`");
    // Once code mentions it, dxc tells its length.
    project.edit("lib.hlsl", "return first", "return odd[0]");
    build().exits(0);
}

#[test]
fn a_length_is_the_constant_that_is_in_scope() {
    let project = Project::with_library(
        "static const int N = 4;
         namespace few { static const int N = 1; static const int M = 3; }
         struct Base { static const int N = 2; float4 b; };
         struct Inherits : Base { float4 a[N]; };
         typedef struct Tag { float4 a[few::N]; } Aliased;
         namespace all { using namespace few; struct Uses { float4 a[M]; }; }
         namespace one { using few::N; struct Uses { float4 a[N]; }; }
         struct Hides { struct Inner { Base b; }; Inner i; float4 Base; float4 one; one::Uses u; };
         cbuffer D { Hides e; uniform ::Base g; float v; };
         cbuffer C { Inherits a; float w; Tag b; float x; all::Uses c; float y; one::Uses d; float z; };
         float f() { return v + w + x + y + z; }",
    );
    let (_, registry) = build(&project, &[]);
    // The offsets are those that dxc lists for its DXIL.
    let offsets = ["v", "w", "x", "y", "z"]
        .map(|name| binding(&registry, name)["placement"]["offset"].clone());
    assert_eq!(offsets, [80, 48, 80, 144, 176]);
}
