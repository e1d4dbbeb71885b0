//! Libraries of several parts.

use crate::support::{self, Project};

fn two_siblings() -> Project {
    let project = Project::with_library(
        "#include \"base.hlsli\"\n#include \"left/a.hlsli\"\n#include \"right.hlsli\"\n",
    );
    project.write(
        "base.hlsli",
        "template <typename T> T same(T x) { return x; }\nfloat one() { return 1; }",
    );
    project.write(
        "left/a.hlsli",
        "struct Own { float v; };\nfloat left(Own o) { return fmod(same(o).v, 2.0) + one(); }",
    );
    project.write("right.hlsli", "float right(float x) { return fmod(ddx(x), 3.0); }");
    project.write(
        "shaderport.toml",
        r#"name = "demo"
entry = "lib.hlsl"
[[part]]
name = "left"
files = ["left"]
needs = ["base"]
banner = "Left's licence */ \\\n#error two lines"
[[part]]
name = "right"
files = ["right.hlsli"]
needs = ["base"]
[[part]]
name = "base"
files = ["base.hlsli"]
"#,
    );
    project
}

#[test]
fn siblings_compile_alone_and_together() {
    let project = two_siblings();
    project.run(&["glsl", "out"]).exits(0).says("spirv-opt 20");
    let mut gl = support::gl();
    for (stage, parts) in [
        (model::program::Stage::Vertex, "base left left"),
        (model::program::Stage::Pixel, "base right"),
        (model::program::Stage::Pixel, "base right left"),
    ] {
        let texts: String =
            parts.split(' ').map(|part| project.read(&format!("out/{part}.glsl"))).collect();
        gl.compile(
            stage,
            &format!("#version 300 es\nprecision highp float;\n{texts}void main() {{}}"),
        )
        .unwrap()
        .unwrap();
    }
    assert!(
        project
            .read("out/left.glsl")
            .starts_with("// Left's licence */ \\ //\n// #error two lines\n")
    );
    assert!(
        project.read("out/left.glsl").contains("Own same(Own x)"),
        "an instance goes where its type is known"
    );
    let registry: serde_json::Value =
        serde_json::from_str(&project.read("out/registry.json")).unwrap();
    let fragment_only: Vec<_> = registry["parts"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|part| part["fragment_only"] == true)
        .map(|part| &part["name"])
        .collect();
    assert_eq!(fragment_only, ["right"]);
}

#[test]
fn a_file_that_no_part_owns_is_refused() {
    let project = two_siblings();
    project.edit("lib.hlsl", "#include \"right", "float stray() { return 1; }\n#include \"right");
    project
        .run(&["glsl", "out", "--keep-going"])
        .exits(1)
        .says("no part owns lib.hlsl")
        .says("lib.hlsl:3");
}

#[test]
fn two_libraries_can_share_a_shader_and_a_helper() {
    let project = Project::new();
    let mut shader = String::from("#version 300 es\nprecision highp float;\n");
    for name in ["first", "second"] {
        project.write(
            &format!("{name}.hlsl"),
            format!("float {name}(float x) {{ return fmod(x, 2.0); }}"),
        );
        project.run(&["glsl", "out", "--entry", &format!("{name}.hlsl")]).exits(0);
        shader += &project.read(&format!("out/{name}.glsl"));
    }
    support::gl()
        .compile(
            model::program::Stage::Vertex,
            &(shader + "void main() { gl_PointSize = first(1.0) + second(1.0); }"),
        )
        .unwrap()
        .unwrap();
}
