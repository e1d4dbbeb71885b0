//! The author's comments, spellings and macros survive, each in its own place.

use crate::support::{Outcome, Project};

/// The text, and what the build said.
fn build(language: &str, hlsl: &str, flags: &[&str]) -> (String, Outcome, Project) {
    let project = Project::with_library(hlsl);
    let outcome =
        project.run(&[&[language, "out", "--entry", "lib.hlsl"], flags].concat()).exits(0);
    (project.read(&format!("out/lib.{language}")), outcome, project)
}

#[track_caller]
fn assert_holds(text: &str, expected: &str) {
    assert!(text.contains(expected), "expected:\n{expected}\nin:\n{text}");
}

const COMMENTED: &str = "float3 mixed(float4 c, // The colour.
    int mode)
{
    float weight; // Set below.

#if 0
    // Of code that is not there.
    weight = 2;
#endif
    if (mode == 0) // Plain.
        weight = .5f; // Half.
    // Or else:
    else if (mode == 0xA)
    {
        /* Two
           lines. */
        weight = 1.0 / 4.0;
        // At the end.
    }
    else
        weight = 1;
    float unused = 3; // Goes, but its comment stays.
    return weight * float3(
        c.b, // Blue.
        // The rest.
        c.gr);
}
";

#[test]
fn comments_and_blank_lines_keep_their_places_in_glsl() {
    let (text, ..) = build("glsl", COMMENTED, &[]);
    assert_holds(
        &text,
        "// The colour.
vec3 mixed(vec4 c, int mode)
{
    float weight; // Set below.

    if (mode == 0) // Plain.
        weight = .5; // Half.
    // Or else:
    else if (mode == 0xA)
    {
        // Two
        // lines.
        weight = 1.0 / 4.0;
        // At the end.
    }
    else
    {
        weight = 1.0;
    }
    // Goes, but its comment stays.
    return weight * vec3(
        c.b, // Blue.
        // The rest.
        c.gr);
}",
    );
}

#[test]
fn wgsl_has_the_same_words() {
    let (text, ..) = build("wgsl", COMMENTED, &[]);
    for line in [
        "var weight: f32; // Set below.\n\n",
        "{ // Plain.\n",
        "weight = .5; // Half.",
        "mode == 0xA",
        "1.0 / 4.0;\n        // At the end.",
        "c.b, // Blue.",
    ] {
        assert_holds(&text, line);
    }
}

#[test]
fn expressions_keep_their_form() {
    let lines = [
        (
            "float3 e = 2.718281828459045 * c.rgb * (1.0 / 256.0);",
            "vec3 e = 2.718281828459045 * c.rgb * (1.0 / 256.0);",
        ),
        ("e = k * k * e + 0.25 * (c.xyz - e);", "e = k * k * e + 0.25 * (c.xyz - e);"),
        ("e.xy += c.xy + float2(-1.0, -1.0);", "e.xy += c.xy + vec2(-1.0, -1.0);"),
        ("e.xz = 0;", "e.xz = vec2(0.0);"),
        ("e += length(c) - RADIUS;", "e += length(c) - float(RADIUS);"),
        ("e = e + mad(float3(k, k, k), c.a, 1e-3f);", "e = e + (vec3(k, k, k) * c.a + 1e-3);"),
    ];
    let body: String = lines.iter().map(|(hlsl, _)| format!("    {hlsl}\n")).collect();
    let (text, ..) = build(
        "glsl",
        &format!("#define RADIUS 6000\nfloat3 f(float4 c, float k)\n{{\n{body}    return e;\n}}"),
        &[],
    );
    assert_holds(&text, &lines.map(|(_, glsl)| format!("    {glsl}\n")).concat());
}

#[test]
fn tables_and_expanded_calls_keep_their_comments() {
    let hlsl = "static const float2x2 TURN = {
    0.10, 2, // X.
    3, 4.50 // Y.
};
void f(float x, out float s, out float c)
{
    s = 0;
    // Both.
    sincos(x * 2.50, s, c);
    clip(x - 0.50); // Out.
}";
    let (text, ..) = build("glsl", hlsl, &["--matrices", "rows"]);
    assert_holds(&text, "mat2(\n    vec2(0.10, 2.0), // X.\n    vec2(3.0, 4.50)); // Y.\n");
    assert_holds(&text, "    s = 0.0;\n    // Both.\n");
    assert_holds(&text, "    if (x - 0.50 < 0.0)\n        discard; // Out.\n");
    let (text, ..) = build("glsl", hlsl, &[]);
    assert_holds(
        &text,
        "// X.\nconst mat2 TURN = mat2(\n    vec2(0.10, 3.0),\n    vec2(2.0, 4.50)); // Y.\n",
    );
}

#[test]
fn lines_stay_whole_and_defaults_stay_out() {
    let long = ["x * 1000000.5"; 8].join(" + ");
    let body = format!(
        "    float a, b = 2.0;
    if (x > b) a = scaled(x);
    else a = scaled(x, 3.0);
    a += 1.0;      // One.
    b *= a + 20.0; // Two.
    x -= a;        // Three.
    return b + {long};"
    );
    let callee = "float scaled(float x, float by = 3.0) { return x * by; }";
    let (text, ..) = build(
        "glsl",
        &format!("{callee}\nfloat f(float x)\n{{\n    int gone = 1;\n\n{body}\n}}"),
        &[],
    );
    assert_holds(&text, &format!("float f(float x)\n{{\n{body}\n}}"));
}

#[test]
fn a_macro_that_reads_a_uniform_keeps_its_name() {
    let hlsl = format!(
        "float4 size;\n#define METRICS (1.0 / size)\n{}float f() {{ return METRICS.x * ASPECT; }}",
        guarded("ASPECT", "(size.x / size.y)")
    );
    let (text, outcome, _) = build("glsl", &hlsl, &["--macros", "keep"]);
    assert_holds(&text, "return METRICS().x * ASPECT();");
    outcome.says("`ASPECT` cannot stay open: it is computed from a uniform");
}

#[test]
fn editing_a_comment_compiles_no_shard() {
    let (_, _, project) = build("glsl", COMMENTED, &[]);
    project.edit("lib.hlsl", "    return", "\n    // New.\n    return");
    project
        .run(&["glsl", "out", "--entry", "lib.hlsl", "--verbose"])
        .exits(0)
        .never_says("spirv-opt --");
    assert_holds(&project.read("out/lib.glsl"), "stays.\n\n    // New.\n    return");
}

fn guarded(name: &str, value: &str) -> String {
    format!("#ifndef {name}\n#define {name} {value}\n#endif\n")
}

#[test]
fn a_macro_that_cannot_stay_open_is_a_constant_and_the_build_says_why() {
    let cases = [
        (
            "TESTED",
            "2",
            "#if TESTED > 1\nint a() { return TESTED; }\n#endif",
            "this condition tests it",
        ),
        (
            "LENGTH",
            "2",
            "static const int N = LENGTH + 1;\nint b(int i) { int v[N] = {1, 2, 3}; return v[i]; }",
            "it is used where only a constant",
        ),
        (
            "LABEL",
            "2",
            "int c(int i) { switch (i) { case LABEL: return 1; } return 0; }",
            "it is used where only a constant",
        ),
        ("LOOSE", "1 + 2", "int d(int i) { return i * LOOSE; }", "it is not one operand here"),
        ("BITS", "31", "float e() { return 1 << BITS; }", "this needs more range"),
        (
            "RUN",
            "2",
            "int twice(int i) { return 2 * i; }\nstatic const int M = twice(RUN);",
            "this is worked out from it at build time",
        ),
        ("GONE", "2", "int g() { return GONE; }\n#undef GONE", "it is undefined or defined again"),
        (
            "PASTED",
            "2",
            "#define J_(a, b) a##b\n#define J(a, b) J_(a, b)\nJ(int, PASTED) h() { return 1; }",
            "`#` or `##` is applied",
        ),
        (
            "PICKS",
            "2.0",
            "half i(half x) { return 1; }\nfloat i(float x) { return 2; }\nfloat j(half x) { return i(x * PICKS); }",
            "its type would choose",
        ),
    ];
    let hlsl: String = cases
        .iter()
        .map(|(name, value, code, _)| format!("{}{code}\n", guarded(name, value)))
        .collect();
    let (text, mut outcome, project) = build("glsl", &hlsl, &["--macros", "keep"]);
    for (name, _, _, why) in cases {
        outcome = outcome.says(&format!("`{name}` cannot stay open: {why}"));
        assert_holds(&text, &format!(" {name} = "));
    }
    outcome.says("note: lib.hlsl:4: `TESTED`");
    assert!(!project.read("out/registry.json").contains("\"macros\""));
}

#[test]
fn the_registry_lists_open_macros_and_a_define_gives_another_default() {
    let hlsl = format!(
        "#ifndef LIB_H\n#define LIB_H 1\n// How bright.\n{}{}#define BROKEN float3(1, 2)\n#define RIM (SIZE * 0.5)\n\
         float2 f() {{ return GAIN * STEPS * SIZE; }}\n#endif\n",
        guarded("GAIN", "-1.5"),
        guarded("STEPS", "4")
    );
    let (text, _, project) =
        build("glsl", &hlsl, &["--macros", "keep", "-D", "STEPS=6", "-D", "SIZE=float2(2, 4)"]);
    assert_holds(&text, "// How bright.\n#ifndef GAIN\n#define GAIN (-1.5)\n#endif\n");
    assert_holds(&text, "const vec2 RIM = SIZE * 0.5;");
    assert_holds(&text, "return GAIN * float(STEPS) * SIZE;");
    assert!(!text.contains("BROKEN") && !text.contains(" LIB_H"), "{text}");
    let registry: serde_json::Value =
        serde_json::from_str(&project.read("out/registry.json")).unwrap();
    assert_eq!(
        registry["macros"],
        serde_json::json!([
            {"name": "GAIN", "type": "float", "default": [-1.5], "part": "lib", "comment": "How bright."},
            {"name": "STEPS", "type": "int", "default": [6.0], "part": "lib", "comment": ""},
        ])
    );
}

#[test]
fn folding_adds_no_name_and_gives_one_note() {
    let hlsl = format!(
        "{}{}{}#define HALF (A / 2)\nfloat f() {{ return HALF + B; }}",
        guarded("A", "3.0"),
        guarded("B", "1"),
        guarded("IDLE", "1")
    );
    let (text, outcome, _) = build("glsl", &hlsl, &["--macros", "fold"]);
    assert_holds(&text, "GLSL\n\nfloat f()\n{\n    return 3.0 / 2.0 + 1.0;");
    assert_eq!(outcome.said.matches("`--macros keep`: A, B\n").count(), 1, "{}", outcome.said);
}

#[test]
fn verify_takes_no_macro_for_a_constant_of_the_hlsl() {
    let project = Project::with_library(
        "#define GAIN 2.0\n#define HALF (GAIN / 4)\nfloat f(float x) { return x * GAIN + HALF; }\n",
    );
    for mode in ["fold", "keep"] {
        let outcome = project.run(&["verify", "--entry", "lib.hlsl", "--macros", mode]);
        outcome.exits(0).says("1 exact").never_says("unchecked:");
    }
}
