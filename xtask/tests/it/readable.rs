//! The GLSL reads as if a person had ported it, and changes no more than its source did.

use crate::support::{self, Outcome, Project};

const BUILD: [&str; 4] = ["glsl", "out", "--entry", "lib.hlsl"];

fn glsl_of(hlsl: &str) -> String {
    let project = Project::with_library(hlsl);
    project.run(&BUILD).exits(0);
    project.read("out/lib.glsl")
}

#[track_caller]
fn assert_becomes(hlsl: &str, glsl: &str) {
    let text = glsl_of(hlsl);
    assert!(text.contains(glsl), "expected:\n{glsl}\nin:\n{text}");
}

#[test]
fn locals_constants_comments_and_choices_survive() {
    assert_becomes(
        "static const float SETTLE_RATE = 0.35;

// Fades toward the nearer bound.
float settle(float x, float low, float high)
{
    float middle = 0.5 * (low + high);
    float bound = x < middle ? low : high;
    return lerp(x, bound, SETTLE_RATE);
}",
        "const float SETTLE_RATE = 0.35;

// Fades toward the nearer bound.
float settle(float x, float low, float high)
{
    float middle = 0.5 * (low + high);
    float bound = x < middle ? low : high;
    return mix(x, bound, SETTLE_RATE);
}",
    );
}

#[test]
fn loops_logic_swizzles_and_assigned_parameters_keep_their_shape() {
    assert_becomes(
        "static const int STEPS = 4;
float cost(float x) { return x; }
void turn(inout float2 v) { v = v.yx; }
float3 walk(float3 p, uint bits)
{
    // Half as far.
    const float scale = 0.5;
    for (int i = 0; i < STEPS && cost(p.x) > 0.0; i++)
    {
        if (i == 2 || cost(p.y) < 0.0) continue;
        p.zx = p.xy * scale;
        turn(p.yz);
    }
    int2 side = p.x > p.y ? int2(1, 0) : int2(0, 1);
    return p / 3 + ((bits >> 8) & 0xff) + side.x;
}",
        "vec3 walk(vec3 p, uint bits)
{
    // Half as far.
    const float scale = 0.5;
    for (int i = 0; i < STEPS && cost(p.x) > 0.0; i++)
    {
        if (i == 2 || cost(p.y) < 0.0) continue;
        p.zx = p.xy * scale;
        turn(p.yz);
    }
    ivec2 side = p.x > p.y ? ivec2(1, 0) : ivec2(0, 1);
    return p / 3.0 + float((bits >> 8u) & 0xffu) + float(side.x);
}",
    );
}

#[test]
fn an_increment_inside_a_call_needs_no_temporary() {
    assert_becomes(
        "int id(int x) { return x; }\nint f(int seed) { int a = id(seed++); return a + seed; }",
        "    int a = id(seed);\n    seed++;\n    return a + seed;",
    );
}

#[test]
fn the_order_of_floating_point_operations_is_kept() {
    assert_becomes(
        "float f(float a, float b, float c) { return ((a + b) + c) * (a + (b + c)) / (a * (b * c)); }",
        "return (a + b + c) * (a + (b + c)) / (a * (b * c));",
    );
}

#[test]
fn numbers_that_were_macros_keep_their_names() {
    let text = glsl_of(
        "#define MODE_OFF 0\n#define MODE_ON 1\n#define SHAPE_DOT 0\n#define GAIN 2.5\n
        float f(int mode, int shape)\n{\n switch (mode)\n{\n case MODE_OFF: return shape == SHAPE_DOT ? 3.0 : 4.0;\n case MODE_ON: return GAIN;\n }\n return 5.0;\n}",
    );
    for line in [
        "const int MODE_ON = 1;",
        "case MODE_OFF:",
        "return shape == SHAPE_DOT ? 3.0 : 4.0;",
        "case MODE_ON:",
        "return GAIN;",
    ] {
        assert!(text.contains(line), "{line} is not in:\n{text}");
    }
}

#[test]
fn a_licence_outlives_the_function_that_it_stands_above() {
    let project = Project::with_library(
        "/* Copyright Somebody. */\ndouble wide(double x) { return x; }\nfloat kept() { return 1; }",
    );
    project.write(
        "other.hlsli",
        "// Another licence.\n\n// Twice.\nfloat twice(float x) { return 2 * x; }\n",
    );
    project.edit("lib.hlsl", "float kept", "#include \"other.hlsli\"\nfloat kept");
    project.run(&[&BUILD[..], &["--keep-going"]].concat()).exits(0);
    let text = project.read("out/lib.glsl");
    assert!(
        text.contains("// Copyright Somebody.\n\n// Another licence.\n\n// Twice.\nfloat twice"),
        "{text}"
    );
}

#[test]
fn long_expressions_wrap_and_stay_shallow_enough_for_webgl() {
    let terms: Vec<String> = (0..400).map(|index| format!("sin(x * {index}.5)")).collect();
    let text = glsl_of(&format!("float f(float x) {{ return {}; }}", terms.join(" + ")));
    assert!(text.lines().all(|line| line.len() <= 110), "{text}");
    assert_eq!(text.matches("sin(").count(), 400);
    let shader = format!("#version 300 es\nprecision highp float;\n{text}void main() {{}}");
    support::gl().compile(model::program::Stage::Pixel, &shader).unwrap().unwrap();
}

/// The lines that only the first text has, and those that only the second has.
fn changes(old: &str, new: &str) -> (String, String) {
    let diff = similar::TextDiff::from_lines(old, new);
    let lines = |tag| {
        diff.iter_all_changes()
            .filter(|change| change.tag() == tag)
            .map(|change| change.value().trim())
            .filter(|line| !line.is_empty())
            .collect::<Vec<_>>()
            .join("|")
    };
    (lines(similar::ChangeTag::Delete), lines(similar::ChangeTag::Insert))
}

fn core_of(project: &Project) -> String {
    project.run(&["glsl", "out"]).exits(0);
    project.read("out/core.glsl")
}

#[test]
fn adding_editing_or_removing_a_function_changes_no_line_of_another() {
    let (project, file, place) =
        (Project::copy_of("packages/cultmath"), "shaders/CultMath.hlsl", "// Integer hashes");
    let original = core_of(&project);
    let function =
        "float2 added(float2 v) { return (v * 1.5).yx + float2(v.x > 0 ? 1 : 2, 3); }\n\n";
    project.edit(file, place, &format!("{function}{place}"));
    let added = core_of(&project);
    let (gone, new) = changes(&original, &added);
    assert!(
        gone.is_empty() && new.matches('|').count() == 3 && new.contains("vec2 added(vec2 v)"),
        "{gone}\n{new}"
    );

    project.edit(file, "(v * 1.5)", "(v * 2.5)");
    let (gone, new) = changes(&added, &core_of(&project));
    assert!(
        !gone.contains('|') && gone.replace("1.5", "2.5") == new && gone != new,
        "{gone}\n{new}"
    );

    project.edit(file, &function.replace("1.5", "2.5"), "");
    assert_eq!(core_of(&project), original);
}

#[test]
fn output_is_the_same_in_any_folder_locale_split_and_line_ending() {
    let outputs = |project: &Project, arguments: &[&str], variable: (&str, &str)| {
        Outcome::of(
            project
                .command(&[&["glsl", "out", "--no-cache"], arguments].concat())
                .env(variable.0, variable.1),
        )
        .exits(0);
        ["core.glsl", "cycles.glsl", "phacelle.glsl", "registry.json"]
            .map(|name| project.read(&format!("out/{name}")))
    };
    let plain = Project::copy_of("packages/cultmath");
    let expected = outputs(&plain, &["--jobs", "1"], ("LC_ALL", "C"));
    assert!(outputs(&plain, &["--jobs", "5"], ("SHADERPORT_SHARD_TOKENS", "300")) == expected);
    assert!(outputs(&plain, &[], ("SHADERPORT_SHARD_TOKENS", "1000000")) == expected);

    let saved = Project::new();
    saved.write("caf\u{e9} cr\u{e8}me/shaderport.toml", plain.read("shaderport.toml"));
    for entry in std::fs::read_dir(plain.path("shaders")).unwrap() {
        let name = format!("shaders/{}", entry.unwrap().file_name().display());
        saved.write(
            &format!("caf\u{e9} cr\u{e8}me/{name}"),
            format!("\u{feff}{}", plain.read(&name).replace('\n', "\r\n")),
        );
    }
    assert!(
        outputs(&saved, &["--package", "caf\u{e9} cr\u{e8}me"], ("LC_ALL", "de_DE.UTF-8"))
            == expected
    );
}

#[test]
fn keep_temps_shows_the_code_after_each_pass() {
    let project = Project::with_library("float wrap(float x) { return x < 0 ? -x : x % 2; }");
    let mut command = project.command(&["glsl", "out", "--entry", "lib.hlsl", "--keep-temps"]);
    let said = crate::support::Outcome::of(command.env("TMPDIR", project.path(""))).exits(0).said;
    let kept = said.lines().find_map(|line| line.strip_prefix("The files of every stage are in "));
    let dump = project.read(&format!("{}/passes.txt", kept.unwrap()));
    let after = |pass: &str| dump.split("// after ").find(|code| code.starts_with(pass)).unwrap();
    assert!(after("lift").contains("if (x < 0.0)"), "{dump}");
    assert!(after("branches").contains("x < 0.0 ? -x : fmod(x, 2.0)"), "{dump}");
    assert!(after("lower").contains("hlsl_fmod(x, 2.0)"), "{dump}");
}
