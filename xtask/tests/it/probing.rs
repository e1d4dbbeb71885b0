//! `check`: every kind of probe passes while its promise holds, and fails once it is broken.

use crate::support::{Outcome, Project};

const MANIFEST: &str = r#"
name = "tiny"
entry = "lib.hlsl"
capacities = ["TINY_MAX"]

[[part]]
name = "core"
committed = "core.glsl"

[[part]]
name = "extra"
files = ["extra.hlsl"]
needs = ["core"]
committed = "extra.glsl"
"#;

const LIBRARY: &str = r#"
#ifndef TINY_MAX
#define TINY_MAX 8
#endif
// Not an inout parameter.
float twice(float x) { return 2.0 * x; }
float first(float values[TINY_MAX]) { return values[0]; }
#include "extra.hlsl"
"#;

/// A package of two parts, each with a committed path.
pub fn tiny() -> Project {
    let project = Project::with_library(LIBRARY);
    project.write("extra.hlsl", "float four_times(float x) { return twice(twice(x)); }\n");
    project.write("shaderport.toml", MANIFEST);
    project
}

/// That package with one probe, whose name is on line 2.
fn with_probe(keys: &str) -> Project {
    let project = tiny();
    project.write("probes.toml", format!("[[probe]]\nname = 'promise'\ngroup = 'shape'\n{keys}\n"));
    project
}

/// Runs a command so that the files that a failure keeps go away with the project.
fn run(project: &Project, args: &[&str]) -> Outcome {
    project.write("kept é/.keep", "");
    Outcome::of(project.command(args).env("TMPDIR", project.path("kept é")))
}

#[track_caller]
fn check(project: &Project, passed: usize, failed: usize) -> Outcome {
    let outcome = run(project, &["check"]).exits(i32::from(failed > 0));
    let counts = format!("{passed} passed, {failed} failed");
    assert_eq!(outcome.stdout.lines().last(), Some(counts.as_str()), "{}", outcome.said);
    outcome.never_says("error: a check failed")
}

#[test]
fn a_consumer_fails_when_its_function_goes() {
    let project = with_probe("body = ['twice(1.0);', 'four_times(1.0);', 'twice(2.0);']");
    check(&project, 3, 0);
    project.edit("extra.hlsl", "four_times", "quadruple");
    let outcome = check(&project, 2, 1)
        .says("ok    shape: promise [body 1]\nFAIL  shape: promise [body 2]\nok    shape: promise [body 3]")
        .says("probes.toml:2: FAIL promise [body 2]")
        .says("'four_times' : no matching overloaded function");

    let command = outcome.stdout.lines().find_map(|line| line.trim().strip_prefix("reproduce: "));
    Outcome::of(std::process::Command::new("sh").args(["-c", command.unwrap()]))
        .exits(2)
        .says("'four_times' : no matching overloaded function");
}

#[test]
fn a_passing_run_keeps_no_files() {
    let project = with_probe("");
    check(&project, 1, 0);
    assert_eq!(std::fs::read_dir(project.path("kept é")).unwrap().count(), 1);
}

#[test]
fn a_vertex_consumer_fails_only_where_it_calls_a_derivative() {
    let project = with_probe("stage = ['fragment', 'vertex']\nbody = 'four_times(1.0);'");
    check(&project, 2, 0);
    project.edit("extra.hlsl", "twice(x)", "ddx(x)");
    check(&project, 1, 1).says("FAIL promise [vertex]").says("four_times");
    project.edit("probes.toml", "four_times", "twice");
    check(&project, 2, 0);
}

#[test]
fn one_probe_serves_both_targets_of_a_library_with_externs() {
    let project = with_probe("target = ['glsl', 'wgsl']");
    project.write(
        "extra.hlsl",
        "float gain; Texture2D map;\nfloat4 f() { return gain * map.Load(0); }",
    );
    project.edit("shaderport.toml", "entry =", "externs = ['gain', 'map']\nentry =");
    check(&project, 2, 0);
}

#[test]
fn a_value_that_a_switch_lacks_fails_only_its_probe() {
    let project = with_probe("target = ['glsl', 'wgsl']\ndefines = [['Q=2'], ['Q=7']]");
    project.write("extra.hlsl", "#ifndef Q\n#define Q 1\n#endif\nfloat f() { return Q; }");
    project.edit("shaderport.toml", "entry =", "switches = ['Q=1,2']\nentry =");
    check(&project, 2, 2).says("lacks 7").says("Q must be one of");
}

#[test]
fn toml_may_be_utf_16() {
    let project = with_probe("");
    for file in ["shaderport.toml", "probes.toml"] {
        let text = format!("\u{feff}{}", project.read(file));
        project.write(file, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    }
    check(&project, 1, 0);
}

#[test]
fn parts_are_included_exactly_as_listed() {
    let project = with_probe("subject = 'committed'\nparts = [['core', 'core'], ['extra']]");
    project.write("core.glsl", "\u{feff}#ifndef G\r\n#define G\r\nvoid f() {}\r\n#endif");
    project.write("extra.glsl", "void g() { f(); }");
    check(&project, 1, 1).says("FAIL promise [extra]");
    project.write("core.glsl", "void f() {}");
    check(&project, 0, 2).says("already has a body");
}

#[test]
fn a_capacity_probe_tells_built_from_committed() {
    let keys = "subject = ['built', 'committed']\ndefines = ['TINY_MAX=2']\nbody = 'float v[2]; first(v);'";
    let project = with_probe(keys);
    check(&project, 1, 1).says("FAIL promise [committed]").says("glsl --bless");
    project.run(&["glsl", "--bless"]).exits(0);
    check(&project, 2, 0);
    project.edit("core.glsl", "[TINY_MAX]", "[8]");
    check(&project, 1, 1).says("FAIL promise [committed]");
    project.edit("shaderport.toml", "capacities = [\"TINY_MAX\"]", "");
    check(&project, 0, 2);
}

#[test]
fn an_expected_error_must_come_and_be_the_named_one() {
    let project =
        with_probe("body = 'float v[2]; first(v);'\nexpect.error = 'no matching overloaded'");
    check(&project, 1, 0);
    project.edit("lib.hlsl", "TINY_MAX 8", "TINY_MAX 2");
    check(&project, 0, 1).says("it compiled, but must fail");
    project.edit("probes.toml", "first(v);", "first(v)");
    check(&project, 0, 1).says("no error says \"no matching overloaded\"").says("syntax error");
}

#[test]
fn an_hlsl_probe_fails_without_the_guard() {
    let project = with_probe(
        "subject = 'hlsl'\ndefines = ['TINY_MAX=2']\nbody = 'float v[2] = {1, 2}; first(v);'",
    );
    check(&project, 1, 0);
    project.edit("lib.hlsl", "#ifndef TINY_MAX", "#undef TINY_MAX\n#if 1");
    check(&project, 0, 1).says("no matching function for call to 'first'");
}

#[test]
fn an_hlsl_error_is_not_found_in_quoted_source_or_beside_another() {
    let keys = "subject = 'hlsl'\nexpect.error = 'no matching function'\n\
                body = ['twice();', 'nothing; // no matching function', 'twice(); nothing;']";
    check(&with_probe(keys), 1, 2).says("ok    shape: promise [body 1]").says("a further error");
}

#[test]
fn a_refusal_must_come_and_be_the_named_one() {
    let project = with_probe(
        "subject = 'variant:v'\nexpect.refusal = 'outside its guard'\n\
         [variant.v]\nappend = 'int past(int i) { return i + TINY_MAX; }'",
    );
    check(&project, 1, 0);
    assert_eq!(project.read("lib.hlsl"), LIBRARY);
    project.edit("probes.toml", "TINY_MAX", "8");
    check(&project, 0, 1).says("it built, but must be refused");
    project.edit("probes.toml", "8; }", "nothing; } // outside its guard");
    check(&project, 0, 1).says("no error says").says("undeclared identifier");
}

#[test]
fn the_package_s_own_refusal_is_not_a_variant_s() {
    let project = with_probe(
        "subject = 'variant:v'\nexpect.refusal = 'outside its guard'\n[variant.v]\nappend = ''",
    );
    project.edit("lib.hlsl", "2.0 * x", "TINY_MAX * x");
    check(&project, 0, 1).says("the package does not build").says("outside its guard");
}

#[test]
fn a_sentinel_is_refused_only_where_it_is_pinned() {
    let project = with_probe(
        "subject = 'variant:v'\nexpect.refusal = 'also used by opcode'\n[variant.v]\n\
         sentinels.TINY_MAX = 77\nappend = 'uint offset(uint i) { return i + ${TINY_MAX:hex}u; }'",
    );
    check(&project, 1, 0);
    project.edit("probes.toml", "${TINY_MAX:hex}", "0x4d");
    project.edit("probes.toml", "sentinels.TINY_MAX = 77", "");
    check(&project, 0, 1).says("it built, but must be refused");
}

#[test]
fn a_variant_copies_sources_from_outside_the_package() {
    let project = Project::new();
    project.write("shared é/base.hlsl", "float base(float x) { return x; } // no line end");
    project.write("include/more.hlsl", "float more(float x) { return x; }");
    project.write("pack/lib.hlsl", "#include \"../shared é/base.hlsl\"\n#include \"more.hlsl\"\n");
    project.write("pack/shaderport.toml", "name = 'pack'\nentry = 'lib.hlsl'");
    project.write(
        "pack/probes.toml",
        "[variant.v]\nfile = '../shared é/base.hlsl'\nappend = 'float added() { return base(1.0); }'\n\
         [[probe]]\nname = 'added'\ngroup = 'consumers'\nsubject = 'variant:v'\nbody = 'more(added());'",
    );
    let args = ["check", "--package", "pack", "-I", "include"];
    run(&project, &args).exits(0).says("1 passed, 0 failed");
    assert!(!project.read("shared é/base.hlsl").contains("added"));
    project.edit("pack/probes.toml", "../shared é/base.hlsl", "probes.toml");
    run(&project, &args)
        .exits(2)
        .says("probes.toml:2: probes.toml is not a file that the library includes");
}

#[test]
fn patterns_see_code_and_not_comments() {
    let project = with_probe("expect.absent = '\\binout\\b'\nexpect.present = 'four_times'");
    check(&project, 1, 0);
    project.write("extra.hlsl", "// four_times\nvoid bump(inout float x) { x += 1.0; }");
    check(&project, 0, 1).says("nothing matches `four_times`").says("void bump(inout float x)");
}

#[test]
fn a_missing_tool_is_no_expected_error() {
    let project = with_probe("subject = 'committed'\nparts = ['core']\nexpect.error = 'glslang'");
    project.write("core.glsl", "");
    let mut command = project.command(&["check"]);
    command.env("GLSL_TOOLS_SOURCE", "system").env("PATH", project.path("empty"));
    Outcome::of(command.env("GLSL_TOOLS", project.path("tools")))
        .exits(3)
        .says("glslang")
        .never_says("passed");
}

#[test]
fn selection_listing_and_junit() {
    let project = with_probe(
        "subject = 'committed'\nparts = ['core']\nexpect.absent = 'a<b'\n\
         [[probe]]\nname = 'other'\ngroup = 'capacity'\nstage = ['fragment', 'vertex']",
    );
    project.write("core.glsl", "bool less(int a, int b) { return a<b; }");
    let listed = |args: &[&str]| project.run(args).exits(0).stdout;
    assert_eq!(listed(&["check-shape", "--list"]), "shape: promise\n");
    assert_eq!(listed(&["check", "--list", "--filter", "vert"]), "capacity: other [vertex]\n");
    project.run(&["check-refusals"]).exits(2).says("no probe in the group `refusals`");
    project.run(&["check-shape", "--filter", "other"]).exits(2).says("contains \"other\"");

    run(&project, &["check-shape", "--junit", "out/junit.xml"]).exits(1).says("0 passed, 1 failed");
    let xml = project.read("out/junit.xml");
    assert!(xml.contains("tests=\"1\" failures=\"1\"") && xml.contains("a&lt;b"), "{xml}");

    project.edit("probes.toml", "stage", "stages");
    project.run(&["check"]).exits(2).says("probes.toml:10: unknown field `stages`");
}

#[test]
fn each_of_cultmath_s_shape_patterns_catches_its_fault() {
    let project = Project::example();
    let faults = [
        ("void f(inout float x) {}", "no inout parameter"),
        ("void shaderport_entry() {}", "no build-only code"),
        ("float spx1;", "no build-only code"),
        ("#define SPIRV_CROSS_CONSTANT_ID_0 128u", "no build-only code"),
        ("export float f();", "no build-only code"),
        ("float _123;", "no machine-made name"),
        ("float param_var_x;", "no machine-made name"),
        ("float temp_var_ternary;", "no machine-made name"),
        ("float _cos;", "no machine-made name"),
        ("float _sin;", "no machine-made name"),
        ("float cultmath_lerp_1();", "no numbered overload"),
        ("x = mix(mix(min(a, b), b, isnan(a)), a, isnan(b));", "no NaN expansion"),
    ];
    let args = ["check-shape", "--filter", "[committed]"];
    for (fault, probe) in faults {
        project.write("shaders/CultMath.Cycles.glsl", fault);
        run(&project, &args).exits(1).says(&format!("FAIL {probe}")).says(", 1 failed");
    }
    let harmless =
        "x = mix(mix(a, b, s), mix(c, d, s), t); bool b = isnan(x); float half_cos; // inout";
    project.write("shaders/CultMath.Cycles.glsl", harmless);
    run(&project, &args).exits(0);
}

#[test]
fn cultmath_s_nan_probe_catches_an_exact_build() {
    let project = Project::example();
    run(&project, &["check", "--filter", "no NaN expansion [built]", "--exact", "*"])
        .exits(1)
        .says("isnan")
        .says("0 passed, 1 failed");
}
