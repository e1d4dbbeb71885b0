//! `verify --against`, which is also how bugs are planted in GLSL.

use crate::support::Project;
use crate::verify::verify;

const AGAINST: [&str; 4] = ["--entry", "lib.hlsl", "--against", "port.glsl"];

const LIBRARY: &str = "\
struct Span { float low; float high; };
static const float WEIGHTS[2] = { 0.25, 0.75 };
float3 transformed(float3x3 m, float3 v) { return mul(m, v); }
float whole(float x) { return trunc(x); }
float split(float x, out float rest) { rest = frac(x); return floor(x); }
float weighted(float2 v) { return v.x * WEIGHTS[0] + v.y * WEIGHTS[1]; }
uint mixed(uint x) { return x ^ (x >> 15); }
float top(Span s) { return s.high; }
float luma(float3 c) { return dot(c, float3(0.2126, 0.7152, 0.0722)); }
float nearest(float x) { return round(x); }
float noise(float x) { return frac(sin(x) * 43758.5453); }
float innocent(float x) { return x * x; }
";

const PORT: &str = "\
struct Span { float low; float high; };
float WEIGHTS[2] = float[](0.25, 0.75);
vec3 transformed(mat3 m, vec3 v) { return m * v; }
float whole(float x) { return trunc(x); }
float split(float x, out float rest) { rest = fract(x); return floor(x); }
float weighted(vec2 v) { return v.x * WEIGHTS[0] + v.y * WEIGHTS[1]; }
uint mixed(uint x) { return x ^ (x >> 15); }
float top(Span s) { return s.high; }
float luma(vec3 c) { return dot(c, vec3(0.2126, 0.7152, 0.0722)); }
float nearest(float x) { return roundEven(x); }
float noise(float x) { return fract(sin(x) * 43758.5453); }
float innocent(float x) { return x * x; }
";

const BUGS: [(&str, &str, &str); 9] = [
    ("transformed", "m * v", "v * m"),
    ("whole", "trunc(x)", "floor(x)"),
    ("split", "rest = fract(x); ", ""),
    ("weighted", " = float[](0.25, 0.75)", ""),
    ("mixed", ">> 15", ">> 16"),
    ("top", "s.high", "s.low"),
    ("luma", "0.7152", "0.7153"),
    ("nearest", "roundEven(x)", "floor(x + 0.5)"),
    ("noise", "43758.5453", "43768.5453"),
];

#[test]
fn planted_bugs_are_caught_and_named() {
    let project = Project::with_library(LIBRARY);
    project.write("port.glsl", PORT);
    verify(&project, &AGAINST).0.exits(0).says("0 differ, 0 unchecked");

    for (_, right, wrong) in BUGS {
        project.edit("port.glsl", right, wrong);
    }
    let (outcome, results) = verify(&project, &AGAINST);
    assert_eq!(results.with("differs"), BUGS.map(|(name, ..)| name));
    assert_eq!(results.with("exact"), ["innocent"]);
    outcome.exits(1).says("differs: lib.hlsl:4: float whole(float x)").never_says("NaN handling");
    let example = &results.of("top")["example"];
    let low_first = example["input"][0] == "s = {low: 1.0, high: 0.0}";
    assert!(low_first || example["input"][0] == "s = {low: 0.0, high: 1.0}", "{example}");
    assert_eq!(example["hlsl"][0], if low_first { "return = 0.0" } else { "return = 1.0" });
    assert_eq!(example["glsl"][0], if low_first { "return = 1.0" } else { "return = 0.0" });
}

#[test]
fn an_edit_of_the_generated_file_is_caught_and_the_seed_decides_the_inputs() {
    let project = Project::with_library(LIBRARY);
    project.run(&["glsl", "out", "--entry", "lib.hlsl"]).exits(0);
    project.write("port.glsl", project.read("out/lib.glsl"));
    project.edit("port.glsl", "trunc(", "floor(");
    let with_seed = |seed| verify(&project, &[&AGAINST[..], &["--seed", seed]].concat()).1;
    let (first, again, other) = (with_seed("1"), with_seed("1"), with_seed("2"));
    assert_eq!((first.with("differs"), first.with("unchecked")), (vec!["whole"], vec![]));
    assert_eq!(first, again);
    assert_ne!(first.all(), other.all());
}

#[test]
fn a_port_is_read_as_people_write_it() {
    let project = Project::with_library(
        "float twice(float x) { return 2.0 * x; }
         float2 twice(float2 x) { return 2.0 * x; }
         float third(float x) { return x / 3.0; }
         float sum(float terms[3], float bias = 0.0) { return terms[0] + terms[1] + terms[2] + bias; }
         float absent(float x) { return x; }
         float broken(float x) { return x; }
         float caller(float x) { return broken(x); }
         float garbled(float x) { return x; }
         float last(float x) { return -x; }",
    );
    project.write(
        "port.glsl",
        "\u{feff}#version 300 es\r\nprecision mediump float;\r\nout vec4 colour;\r\n\
         #include \"sub földer/a.glsl\"\r\n#include \"sub földer/a.glsl\"\r\n\
         #ifdef NEVER\r\n#include \"gone.glsl\"\r\n#endif\r\n\
         float broken(float x);\r\n\
         float caller(float x) { return broken(x); }\r\n\
         float broken(float x) { return x * 1; }\r\n\
         float garbled(float x) { return x +; }\r\n\
         float last(float x) { return -x; }\r\n\
         void main() { colour = vec4(1.0); }",
    );
    project.write(
        "sub földer/a.glsl",
        "\u{feff}#pragma once\n#include \"../b.glsl\"\n// Doubles — twice.\nTWICE(float)\n\
         float third(const in mediump float x) { return x - x * (2.0 / 3.0); }\n\
         float sum(float[3] t, float bias) { return t[0] + t[1] + t[2] + bias; }\n",
    );
    project.write("b.glsl", "#define TWICE(T) T twice(T x) { \\\n return x + x; }");
    let (outcome, results) = verify(&project, &AGAINST);
    outcome.exits(1).says("missing: lib.hlsl:2: float2 twice").says("of which 2 missing");
    assert_eq!(results.with("exact"), ["twice", "sum", "last"]);
    assert_eq!(results.with("close"), ["third"]);
    assert_eq!(results.of("absent")["missing"], true);
    results.explains("broken", "differs", "port.glsl:11:");
    results.explains("caller", "differs", "'broken'");
    results.explains("garbled", "differs", "port.glsl:12:");

    project.write("port.glsl", "\n#include \"gone.glsl\"");
    let run = || project.run(&[&["verify"], &AGAINST[..]].concat());
    run().exits(1).says("port.glsl:2").says("gone.glsl");
    project.write("port.glsl", "");
    run().exits(1).says("nothing was checked");
    let onto_port = [&["verify", "--json", "./port.glsl"], &AGAINST[..]].concat();
    project.run(&onto_port).exits(2).says("would overwrite the port");
    std::fs::remove_file(project.path("port.glsl")).unwrap();
    run().exits(2).says("port.glsl is not a file");
}

#[test]
fn a_port_may_keep_its_matrices_transposed() {
    let project = Project::with_library(
        "struct Pose { float2x2 turn; };
         float2 applied(float2x3 m, float3 v) { return mul(m, v); }
         Pose sheared(float x) { Pose pose = { float2x2(1, x, 0, 1) }; return pose; }
         float2x2 as_translated(float x) { return float2x2(1, x, 0, 1); }",
    );
    project.write(
        "port.glsl",
        "struct Pose { mat2 turn; };
         vec2 applied(mat3x2 m, vec3 v) { return m * v; }
         Pose sheared(float x) { return Pose(mat2(1, 0, x, 1)); }
         mat2 as_translated(float x) { return mat2(1, x, 0, 1); }",
    );
    let (_, results) = verify(&project, &[&AGAINST[..], &["--transposed"]].concat());
    assert_eq!(results.with("exact"), ["applied", "sheared"]);
    assert_eq!(results.with("differs"), ["as_translated"]);
}

#[test]
fn an_endless_loop_costs_one_function() {
    let functions = |body| {
        format!(
            "float before(float x) {{ return x; }}
             float stuck(float x) {{ {body} return x; }}
             float after(float x) {{ return -x; }}"
        )
    };
    let project = Project::with_library(&functions(""));
    project.write("port.glsl", functions("while (x < 1e30) x = sin(x);"));
    let (outcome, results) = verify(&project, &[&AGAINST[..], &["--time-limit", "10"]].concat());
    outcome.exits(0);
    results.explains("stuck", "unchecked", "the GLSL timed out");
    assert_eq!(results.with("exact"), ["before", "after"]);
}

#[test]
fn a_ports_statics_are_compared_and_what_is_not_compared_is_said() {
    let project = Project::with_library(
        "static uint seed = 7;
         uint next() { seed = seed * 5u + 1u; return seed; }
         float scaled(float x, float by = 2) { return x * by; }
         namespace a { float len(float x) { return x; } }
         namespace b { float len(float x) { return -x; } }",
    );
    project.write(
        "port.glsl",
        "uint seed = 7u;
         uint next() { return seed * 5u + 1u; }
         float scaled(float x, float by) { return x * by; }
         float len(float x) { return x; }",
    );
    let (outcome, results) = verify(&project, &AGAINST);
    outcome.exits(1).says("lacks an overload of `float scaled");
    assert_eq!(results.with("differs"), ["next"]);
    assert_eq!(results.with("unchecked"), ["a::len", "b::len"]);

    project.edit("port.glsl", "seed", "state");
    let outcome = verify(&project, &[&AGAINST[..], &["next", "nothing"]].concat()).0;
    outcome.exits(0).says("no global `seed`").says("`nothing` matches no function");
}

#[test]
fn what_direct3d_defines_is_named_as_the_cause_and_nothing_else_is() {
    let project = Project::with_library(
        "uint whole(float x) { return (uint)x; }
         float edge(float at, float x) { return smoothstep(at, at, x); }
         uint also_wrong(float x) { return (uint)x; }",
    );
    project.write(
        "port.glsl",
        "uint whole(float x) { return uint(int(x)); }
         float edge(float at, float x) { return step(at, x); }
         uint also_wrong(float x) { return uint(int(x + 0.5)); }",
    );
    let (_, results) = verify(&project, &AGAINST);
    results.explains("whole", "differs", "the cause is a negative float made unsigned");
    results.explains("edge", "differs", "smoothstep with equal edges");
    let also_wrong = results.of("also_wrong");
    assert!(also_wrong["verdict"] == "differs" && !also_wrong.to_string().contains("the cause"));
}
