//! Bad input gets a clear error and loses nothing; files as people save them just work.

use crate::support::{Outcome, Project};

const BUILD: [&str; 4] = ["glsl", "out", "--entry", "lib.hlsl"];
const GOOD: &str = "float one() { return 1.0; }\n";

/// Builds a good library, then the bad one over it. The first output must survive.
fn refusal(prepare: impl FnOnce(&Project), flags: &[&str]) -> Outcome {
    let project = Project::with_library(GOOD);
    project.run(&BUILD).exits(0);
    let output = || {
        (
            project.read("out/lib.glsl"),
            project.read("out/registry.json"),
            std::fs::read_dir(project.path("out")).unwrap().count(),
        )
    };
    let before = output();
    prepare(&project);
    let outcome = project
        .run(&[&BUILD, flags].concat())
        .exits(1)
        .never_says("panicked")
        .never_says("spx_")
        .never_says("shaderport-");
    assert_eq!(output(), before);
    outcome
}

fn refusal_of(hlsl: &str) -> Outcome {
    refusal(|project| project.write("lib.hlsl", hlsl), &[])
}

#[test]
fn a_syntax_error_points_at_the_users_line() {
    let write = |project: &Project| {
        project.write("lib.hlsl", format!("{GOOD}float two()\n{{\n    return missing + 1;\n}}\n"))
    };
    let outcome =
        refusal(write, &[]).says("--> lib.hlsl:4:12").says("undeclared identifier 'missing'");
    assert!(outcome.said.contains("4 |     return missing + 1;"), "{}", outcome.said);
    refusal_of("float f() { return 1;\n").says("lib.hlsl:1").says("expected '}'");
    refusal_of("float f() { return 1; }\nnonsense here;\n")
        .says("lib.hlsl:2")
        .says("unknown type name 'nonsense'");
    refusal_of("float f() { return 1; }\ntypedef Unknown Other;\n")
        .says("lib.hlsl:2")
        .says("unknown type name 'Unknown'");
}

#[test]
fn a_missing_include_and_an_include_cycle_say_what_to_do() {
    refusal_of("#include \"nowhere.hlsli\"\n")
        .says("--> lib.hlsl:1")
        .says("'nowhere.hlsli' file not found")
        .says("-I DIR");
    let cycle = |project: &Project| {
        project.write("lib.hlsl", "#include \"other.hlsli\"\n");
        project.write("other.hlsli", "#include \"lib.hlsl\"\n");
    };
    refusal(cycle, &[]).says("include cycle");
    // This one branches, so dxc never gets to the end of it.
    let project = Project::with_library(&"#include \"lib.hlsl\"\n".repeat(2));
    Outcome::of(project.command(&BUILD).env("SHADERPORT_TOOL_TIMEOUT", "2"))
        .exits(1)
        .says("limit")
        .says("include cycle");
}

#[test]
fn recursion_is_named() {
    refusal_of("int down(int n) { return n > 0 ? down(n - 1) : 0; }")
        .says("lib.hlsl:1")
        .says("recursi");
}

#[test]
fn an_empty_library_is_an_error() {
    refusal_of("").says("the library is empty");
    refusal_of("// float f() { return 1; }\n#if 0\nfloat g() { return 1; }\n#endif\n")
        .says("the library is empty");
}

#[test]
fn a_library_of_hlsl_2018_is_recognised() {
    refusal_of("float2 low(float2 a, float2 b) { return a < b ? a : b; }")
        .says("--hlsl-version 2018");
}

#[test]
fn limits_are_stated() {
    let huge =
        |project: &Project| project.write("lib.hlsl", GOOD.to_owned() + &" ".repeat(33 << 20));
    refusal(huge, &[]).says("limit of 32 MiB");
    refusal_of(&format!("float f() {{ return {}1{}; }}", "(".repeat(5000), ")".repeat(5000)))
        .says("lib.hlsl:1")
        .says("limit of 200");
    let chain: String = (1..300)
        .map(|index| format!("float f{index}() {{ return f{}(); }}\n", index - 1))
        .collect();
    refusal_of(&format!("float f0() {{ return 1; }}\n{chain}"))
        .says("`f255`: its calls nest deeper than WebGL's limit")
        .never_says("`f254`:");
    refusal_of(
        "int spin() { int n = 1; while (n > 0) n |= 2; return n; }\nstatic const int N = spin();",
    )
    .says("lib.hlsl:2")
    .says("limit of 2000000 steps");
}

#[test]
fn an_unwritable_folder_is_named() {
    let project = Project::with_library(GOOD);
    project.write("out", "a file in the folder's place");
    project.run(&BUILD).exits(1).says("cannot write into out");
    assert_eq!(project.read("out"), "a file in the folder's place");
}

#[test]
fn utf16_without_a_bom_is_named() {
    let bytes: Vec<u8> = GOOD.encode_utf16().flat_map(u16::to_le_bytes).collect();
    refusal(|project| project.write("lib.hlsl", bytes), &[]).says("UTF-16");
}

#[test]
fn latin1_comments_and_backslashes_in_includes_work() {
    let project = Project::new();
    project.write("lib.hlsl", b"// caf\xe9\r\n#include \"sub dir\\inner\\tools.hlsli\"\r\nfloat\ttwo() { return one() * 2.0; }");
    project.write(
        "sub dir/inner/tools.hlsli",
        [&b"/* \xa9 somebody */\n"[..], GOOD.as_bytes()].concat(),
    );
    project.run(&BUILD).exits(0);
    assert!(project.read("out/lib.glsl").contains("return one() * 2.0;"));
    assert!(project.read("out/registry.json").contains("\"file\": \"sub dir/inner/tools.hlsli\""));
}

#[test]
fn keep_going_accounts_for_every_function() {
    let project = Project::with_library(
        "float fine() { return 1; }\nfloat lanes(float x)\n{\n    return WaveActiveSum(x);\n}\nfloat caller() { return lanes(1); }\ntemplate <typename T> T idle(T x) { return x; }",
    );
    project
        .run(&BUILD)
        .exits(1)
        .says("--> lib.hlsl:4:12")
        .says("`WaveActiveSum`")
        .says("`caller`: it calls `lanes`")
        .says("help:");
    project
        .run(&[&BUILD[..], &["--keep-going"]].concat())
        .exits(0)
        .says("skipped `lanes`")
        .says("skipped `caller`")
        .says("skipped `idle`");
    let registry: serde_json::Value =
        serde_json::from_str(&project.read("out/registry.json")).unwrap();
    let describe = |function: &serde_json::Value| {
        format!(
            "{} {} {} {}",
            function["hlsl_name"],
            function["line"],
            function["status"],
            function["reason"].is_string()
        )
    };
    let functions: Vec<String> =
        registry["functions"].as_array().unwrap().iter().map(describe).collect();
    assert_eq!(
        functions.join("; ").replace('"', ""),
        "fine 1 translated false; lanes 2 skipped true; caller 6 skipped true; idle 7 skipped true"
    );
    assert_eq!(registry["format"], 1);
}

#[test]
fn a_capacity_needs_a_guard_and_stays_an_array_length() {
    let with = |hlsl: &'static str| {
        refusal(move |project| project.write("lib.hlsl", hlsl), &["--capacity", "MAX"])
    };
    with("float f(float a[4]) { return a[0]; }").says("`MAX` has no guard");
    with("#define MAX 4\nfloat f(float a[MAX]) { return a[0]; }")
        .says("lib.hlsl:1")
        .says("outside its guard");
    with("#ifndef MAX\n#define MAX 4\n#endif\nint f(float a[MAX]) { return sizeof(a); }")
        .says("lib.hlsl:4")
        .says("`sizeof`");
    with("#ifndef MAX\n#define MAX 2\n#endif\nstatic const int T[MAX] = { 1, 2 };")
        .says("expected MAX elements");
}

#[test]
fn a_wrong_manifest_or_flag_is_exit_2() {
    let project = Project::with_library(GOOD);
    let start = "name = \"demo\"\nentry = \"lib.hlsl\"\n";
    for (rest, complaint) in [
        ("colour = 1", "line 3"),
        ("format = 3", "not format 3"),
        ("format = 2\nnan = \"exact\"", "unknown field `nan`"),
        ("include_dirs = []", "did you mean `include-dirs`?"),
        ("matrices = \"colums\"", "did you mean `columns`?"),
        ("[[part]]\nname = \"a\"\ncomitted = \"a.glsl\"", "did you mean `committed`?"),
        ("[[part]]\nname = \"a\"\nprefix = \"my_\"", "`prefix` is a key of the whole package"),
        (
            "[[part]]\nname = \"a\"\ncommitted = \"g/a.glsl\"\n[[part]]\nname = \"b\"\nfiles = [\"lib.hlsl\"]\ncommitted = \"./g/../g/a.glsl\"",
            "the same file",
        ),
        ("hlsl-version = 2016", "expected 2018 or 2021"),
        ("instances = [\"none<int>\"]", "names no template"),
        ("[[part]]\nname = \"../up\"", "cannot be a name"),
        ("[[part]]\nname = \"a\"\nneeds = [\"b\"]", "which is not a part"),
        ("[[part]]\nname = \"a\"\nfiles = [\"gone.hlsl\"]", "gone.hlsl"),
        (
            "[[part]]\nname = \"a\"\nneeds = [\"b\"]\n[[part]]\nname = \"b\"\nneeds = [\"a\"]\nfiles = [\"lib.hlsl\"]",
            "form a cycle",
        ),
    ] {
        project.write("shaderport.toml", format!("{start}{rest}"));
        project.run(&["glsl"]).exits(2).says(complaint);
    }
    project.run(&["glsl", "lib.hlsl"]).exits(2).says("--entry lib.hlsl");
    project.run(&["glsl", "--entry", "absent.hlsl"]).exits(2).says("absent.hlsl");
    project.write("shaderport.toml", format!("\u{feff}{}", start.replace('\n', "\r\n")));
    project.run(&["glsl"]).exits(0).says("demo.glsl");
}

#[test]
fn the_order_of_arguments_is_warned_of_where_the_callee_has_an_intrinsics_name() {
    let project = Project::with_library(
        "float max(float a, float b) { return a * 10 + b; }\n\
         float f(float i) { return max(i++, i); }\n",
    );
    let outcome = project.run(&BUILD).exits(0).never_says("spx_");
    outcome.says("the order of the arguments of `max` matters").says("lib.hlsl:2:27");
}

#[test]
fn a_samplers_state_with_an_unclosed_texture_is_passed_on_as_text() {
    let project = Project::with_library(
        "SamplerState s { Texture = <; };\nTexture2D t;\nfloat4 f(float2 p) { return t.Sample(s, p); }",
    );
    project.run(&BUILD).exits(0);
    assert!(project.read("out/registry.json").contains(r#""Texture": "<""#));
}

#[test]
fn an_array_of_very_many_dimensions_reaches_the_registry() {
    let project =
        Project::with_library(&format!("float f(float a{}) {{ return 1; }}", "[1]".repeat(64)));
    project.run(&["wgsl", "out", "--entry", "lib.hlsl", "--keep-going"]).exits(0);
    assert!(project.read("out/registry.json").contains(&"array<".repeat(64)));
}
