//! After an edit, functions may keep their text from the last build. The output is still a cold build's.

use crate::support::Project;

const LIBRARY: &str = "
#define GAIN 2.0
struct Pair { float low; float high; };
static float total;
float limited(float x) { return clamp(x, 0.0, 1.0); }
float ratio(float a, float b) { return a * b; }
float shade(float a, float b) { return limited(a * b); }
float fade(float a, float b) { return min(ratio(a, b), 1.0); }
float logarithm(float x) { return log2(x); }
float level(float x) { return logarithm(x) + 1.0; }
float first_wrap(float x) { return fmod(x, 3.0); }
float second_wrap(float x) { return fmod(x, 5.0); }
float spread(Pair pair, float sqrt) { return (pair.high - pair.low) * GAIN + sqrt; }
float half_of(float x) { return x * 0.5; }
static const float THIRD = half_of(0.66);
float third() { return THIRD; }
void add(float x) { total += x; }
float capped_total() { return min(total, 9.0); }
";

/// How many further functions the library has, which no edit touches.
const BYSTANDERS: usize = 24;

/// Each edit, some text that it must bring into the GLSL, and whether the bystanders keep their text.
const EDITS: [(&str, &str, &str, bool); 13] = [
    ("x * 0.5", "x * 0.25", "THIRD = 0.165", false),
    ("x, 5.0", "x, 7.0", "hlsl_fmod(x, 7.0)", true),
    ("{ return (pair", "{\n    // Wide.\n    return (pair", "    // Wide.\n", true),
    ("float level", "// In stops.\nfloat level", "// In stops.\nfloat level", true),
    // A caller's edit reaches its callee, a callee's its caller, and a static's its other users.
    ("limited(a * b)", "limited(a / b)", "hlsl_saturate(x)", false),
    ("limited(a / b)", "limited(b / a)", "hlsl_saturate(x)", true),
    ("return a * b", "return a / b", "hlsl_min(ratio(a, b), 1.0)", false),
    ("total += x", "total += x / x", "hlsl_min(total, 9.0)", false),
    ("logarithm(x) + 1.0", "max(logarithm(x), 1.0)", "hlsl_nan_log2(x)", false),
    // The helper loses its first user, and must stay for the other.
    ("fmod(x, 3.0)", "x", "hlsl_fmod(x, 7.0)", false),
    ("return THIRD", "return bystander_3(1.0 / THIRD)", "bystander_3(1.0 / THIRD)", false),
    ("GAIN 2.0", "GAIN 4.0", "GAIN = 4.0", false),
    ("x + 5.5", "x + 5.25", "x + 5.25", true),
];

#[test]
fn a_build_after_an_edit_is_the_cold_build() {
    let bystander = |n| format!("float bystander_{n}(float x) {{ return max(x + {n}.5, 0.0); }}\n");
    let bystanders: String = (0..BYSTANDERS).map(bystander).collect();
    let project = Project::with_library(&(bystanders + LIBRARY));
    let build = |target: &str, folder: &str, flag: &str| {
        let said = project.run(&[target, folder, "--entry", "lib.hlsl", flag]).exits(0).said;
        let files = [format!("lib.{target}"), "registry.json".to_owned()];
        let kept = said.lines().find_map(|line| line.split_once(" functions keep their text"));
        let kept: usize = kept.map_or(0, |(count, _)| count.parse().unwrap());
        (files.map(|file| project.read(&format!("{folder}/{file}"))), kept)
    };
    for target in ["glsl", "wgsl"] {
        assert_eq!(build(target, target, "--verbose").1, 0);
    }
    for (old, new, expected, are_kept) in EDITS {
        project.edit("lib.hlsl", old, new);
        for target in ["glsl", "wgsl"] {
            let (warm, kept) = build(target, target, "--verbose");
            let (cold, _) = build(target, &format!("cold-{target}"), "--no-cache");
            assert_eq!(warm, cold, "{target} after `{new}`");
            if target == "glsl" {
                assert!(warm[0].contains(expected), "`{expected}` is not in:\n{}", warm[0]);
                assert_eq!(kept >= BYSTANDERS - 1, are_kept, "{kept} are kept after `{new}`");
            }
        }
    }
}

/// No declaration changes in these edits, so only the record's own rules can carry them.
#[test]
fn an_edit_reaches_a_function_whose_helper_is_already_in_use() {
    let filler: String =
        (0..BYSTANDERS).map(|n| format!("int filler_{n}() {{ return {n}; }}\n")).collect();
    let project = Project::with_library(&format!(
        "{filler}float first(float a, float b) {{ return min(a / b, 1.0); }}
        float ratio(float a, float b) {{ return a * b; }}
        float caller(float a, float b) {{ return min(ratio(a, b), 2.0) + min(a / b, 3.0); }}
        float callee(float a, float b) {{ return min(a, 4.0) + min(a / b, 5.0) + 6.0; }}
        float giver(float a, float b) {{ return callee(a * a, b); }}"
    ));
    for (old, new, expected) in [
        ("filler_0", "filler", "return min(ratio(a, b), 2.0)"),
        ("a * b", "a / b", "return hlsl_min(ratio(a, b), 2.0)"),
        ("a * a", "a / a", "return hlsl_min(a, 4.0)"),
        // The caller that gives the NaN is not edited, but must be heard again.
        ("6.0", "7.0", "return hlsl_min(a, 4.0)"),
        ("a / a", "a + a", "return min(a, 4.0)"),
    ] {
        project.edit("lib.hlsl", old, new);
        let run = project.run(&["glsl", "out", "--entry", "lib.hlsl", "--verbose"]).exits(0);
        assert_eq!(run.said.contains("keep their text"), new != "filler", "{}", run.said);
        let glsl = project.read("out/lib.glsl");
        assert!(glsl.contains(expected), "`{expected}` is not in:\n{glsl}");
    }
}

#[test]
fn a_technique_that_is_added_gets_the_bodies_of_its_functions() {
    let functions = "void place(float4 p : POSITION, out float4 o : SV_Position) { o = p * 2; }
        void paint(out float4 c : SV_Target) { c = 0.75; }\n";
    let technique = "technique T { pass P { VertexShader = compile vs_4_0 place(); PixelShader = compile ps_4_0 paint(); } }";
    let project = Project::new();
    for text in [functions.to_owned(), format!("{functions}{technique}")] {
        project.write("lib.fx", text);
        project.run(&["glsl", "out", "--entry", "lib.fx"]).exits(0);
    }
    assert!(project.read("out/T.vert").contains("o = p * 2.0;"));
    assert!(project.read("out/T.frag").contains("0.75"));
}
