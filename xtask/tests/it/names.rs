//! `--prefix` and `--rename`.

use crate::support::evaluate::{EvaluateGlsl, Expression};
use crate::support::{self, Project};

const LIBRARY: &str = "#define PI 3.0
struct Ray { float3 origin; float reach; };
namespace sdf { float ball(float3 p) { return length(p) - 1; } }
template <int N> float times(float x) { return x * N; }
float mix(float x) { static float calls = 0; calls += 1; return fmod(x, calls); }
float height(Ray ray, float gain = 2) { float lift = times<2>(gain); return ray.origin.y * PI + lift + sdf::ball(lift); }
";

fn translated(flags: &[&str]) -> String {
    let project = Project::with_library(LIBRARY);
    project.run(&[&["glsl", "out", "--entry", "lib.hlsl"], flags].concat()).exits(0);
    project.read("out/lib.glsl")
}

#[test]
fn two_prefixed_copies_share_a_shader_with_the_hosts_names() {
    let host = "#define PI 4.0\n#define Ray 1\n#define height 2\n";
    let both = [host, &translated(&["--prefix", "a_"]), &translated(&["--prefix", "b_"])].concat();
    let glsl = "vec3(a_height(a_Ray(vec3(1.0), 0.0), 0.0), a_mix(0.5) + a_mix(3.5), b_mix(3.5))";
    let expression = Expression { defines: "", setup: "", glsl };
    let values = support::gl().evaluate(&both, expression).unwrap().unwrap();
    assert_eq!(values[..3], [2.0, 2.0, 0.5]);
}

#[test]
fn a_rename_reaches_every_scope_and_wins_over_the_prefix() {
    let renames =
        ["sdf::ball=orb", "times=scale", "Ray::origin=start", "gain=k", "lift=up", "calls=count"];
    let flags =
        renames.into_iter().flat_map(|rename| ["--rename", rename]).chain(["--prefix", "my_"]);
    let text = translated(&Vec::from_iter(flags));
    for expected in [
        "float my_height(my_Ray ray, float k)",
        "float up = scale_2(k);",
        "ray.start.y * my_PI + up + orb(vec3(up))",
        "float my_mix_count = 0.0;",
    ] {
        assert!(text.contains(expected), "{expected} is not in\n{text}");
    }
}

#[test]
fn what_the_consumer_supplies_takes_no_prefix() {
    let project = Project::with_library(
        "#ifndef GAIN\n#define GAIN 2.0\n#endif\nfloat time;\nfloat scene(float x);\nfloat shade(float x) { return scene(x) * GAIN + time; }",
    );
    let flags = ["--prefix", "my_", "--macros", "keep", "--extern", "scene"];
    project.run(&[&["glsl", "out", "--entry", "lib.hlsl"][..], &flags].concat()).exits(0);
    let text = project.read("out/lib.glsl");
    assert!(
        text.contains("float my_shade(float x)\n{\n    return scene(x) * GAIN + time;"),
        "{text}"
    );
}

#[test]
fn a_name_that_cannot_be_given_is_an_error() {
    let project = Project::with_library(LIBRARY);
    for (flag, value, reason) in [
        ("--rename", "heigth=h", "matches no name of this library; did you mean `height`?"),
        ("--rename", "height=Ray", "makes a clash with `Ray`"),
        ("--rename", "reach=origin", "makes a clash with `origin` in `Ray`"),
        ("--rename", "lift=gain", "makes a clash with `gain` in `height`"),
        ("--rename", "lift=PI", "makes a clash with `PI`, which `height` uses"),
        ("--rename", "height=smoothstep", "no name that the target allows"),
        ("--rename", "lift=x;y", "no name that the target allows"),
        ("--prefix", "gl_", "cannot start a name"),
        ("--prefix", "2d", "cannot start a name"),
    ] {
        project.run(&["glsl", "out", "--entry", "lib.hlsl", flag, value]).exits(2).says(reason);
    }
    assert!(!project.path("out").exists());
}

#[test]
fn probes_follow_the_names_and_hide_fragment_functions_from_a_vertex_shader() {
    let project =
        Project::with_library(&format!("{LIBRARY}float edge(float x) {{ return fwidth(x); }}"));
    project.write("shaderport.toml", "name = \"lib\"\nentry = \"lib.hlsl\"\nprefix = \"my_\"\n");
    project.write(
        "probes.toml",
        r#"[[probe]]
name = "either name will do"
group = "consumers"
stage = ["fragment", "vertex"]
declarations = "float sdf_ball(vec3 p) { return 0.0; }"
body = "float h = height(Ray(vec3(PI), 1.0)) + my_mix(sdf_ball(vec3(0.0)));"

[[probe]]
name = "hidden"
group = "consumers"
stage = "vertex"
body = "edge(1.0);"
expect.error = "'my_edge' : no matching"
"#,
    );
    project.run(&["glsl", "out"]).exits(0).says("Only a fragment shader may hold 1 of them");
    project.run(&["check"]).exits(0);
}
