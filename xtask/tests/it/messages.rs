//! What a build says about what it leaves out, and what invalid HLSL costs.

use crate::support::{Outcome, Project};

fn build(project: &Project, flags: &[&str]) -> Outcome {
    project.run(&[&["glsl", "out", "--entry", "lib.hlsl"], flags].concat())
}

#[test]
fn many_skips_are_told_by_their_root_causes() {
    let mut hlsl =
        "float fine() { return 1; }\nfloat lanes(float x) { return WaveActiveSum(x); }\n\
                    float f0() { return lanes(1); }\n"
            .to_owned();
    for number in 1..30 {
        hlsl += &format!("float f{number}() {{ return f{}(); }}\n", number - 1);
    }
    hlsl += "double wide(double x) { return x; }\ndouble wider(double x) { return 2 * x; }\n";
    let project = Project::with_library(&hlsl);
    for (flags, status, verb) in
        [(&[][..], 1, "cannot translate"), (&["--keep-going"], 0, "skipped")]
    {
        let brief = build(&project, flags)
            .exits(status)
            .says(&format!("{verb} `lanes`"))
            .says("--> lib.hlsl:2:")
            .says("costs 31 declarations, with `f0`, `f1`")
            .says("costs 2 declarations, with `wider`");
        assert_eq!(brief.said.matches("-->").count(), 2, "{}", brief.said);
        let full =
            build(&project, &[flags, &["--verbose"]].concat()).says(&format!("{verb} `f29`"));
        assert_eq!(full.said.matches("-->").count(), 33);
    }
}

#[test]
fn keep_going_loses_only_an_invalid_declaration_and_its_users() {
    let project = Project::with_library(
        "DECLARE_THING(thing)\n\
         float first(float x) { return x + 1; }\n\
         Unknown table;\n\
         typedef Missing Alias;\n\
         float reads() { return table.x; }\n\
         struct Pair { float a; float good() { return a; } float bad() { return nowhere; } };\n\
         float tone(float x) { return x + absent; }\n\
         float tone(int x) { return x; }\n\
         float toned() { return tone(1.5); }\n\
         float2 low(float2 a) { return a < 1 ? a : 1; }\n\
         float last(Pair p) { return first(p.good()) + tone(1); }\n",
    );
    // The second run is served by the cache, and the third must not be.
    for _ in 0..2 {
        build(&project, &["--keep-going", "--verbose"])
            .exits(0)
            .says("lib.hlsl:1:")
            .says("unknown type name 'Missing'")
            .says("skipped `tone`: use of undeclared identifier 'absent'")
            .says("--hlsl-version 2018");
    }
    let registry: serde_json::Value =
        serde_json::from_str(&project.read("out/registry.json")).unwrap();
    let functions = registry["functions"].as_array().unwrap().iter();
    let skipped = functions.filter(|function| function["status"] == "skipped");
    let lines: Vec<_> = skipped.map(|function| function["line"].as_u64().unwrap()).collect();
    assert_eq!(lines, [5, 6, 7, 9, 10]);
    assert!(project.read("out/lib.glsl").contains("float last(Pair p)"));
    build(&project, &[]).exits(1).says("lib.hlsl:1:");
}

#[test]
fn the_hint_about_2018_survives_a_flood_of_other_errors() {
    let others: String =
        (0..30).map(|n| format!("float f{n}() {{ return unknown{n}; }}\n")).collect();
    let project =
        Project::with_library(&(others + "float2 low(float2 a) { return a < 1 ? a : 1; }"));
    build(&project, &[]).exits(1).says("--hlsl-version 2018").says("and 10 more");
}

#[test]
fn dxcs_warnings_about_unset_variables_are_shown() {
    let project = Project::with_library(
        "void partly(bool c, out float x)\n{\n    if (c) x = 1;\n}\nfloat unset()\n{\n    float y;\n    return y;\n}\n\
         void whole(out float2 z) { z = 1; }\n",
    );
    for _ in 0..2 {
        let outcome = build(&project, &[])
            .exits(0)
            .says("parameter 'x' is used uninitialized")
            .says("--> lib.hlsl:3:")
            .says("variable 'y' is uninitialized")
            .says("--> lib.hlsl:8:12");
        assert_eq!(outcome.said.matches("warning:").count(), 2, "{}", outcome.said);
    }
}

#[test]
fn a_missing_include_gets_the_nearest_name_or_the_flag_that_finds_it() {
    let project = Project::with_library("#include \"noise/Simplx.hlsl\"\n");
    let build = || project.run(&["glsl", "out", "--entry", "lib.hlsl"]).exits(1);
    project.write("noise/Simplex.hlsl", "");
    build().says("did you mean 'noise/Simplex.hlsl'?");
    project.write("third party/noise/Simplx.hlsl", "");
    build().says("pass `-I 'third party'`");
}

#[test]
fn a_flag_that_does_nothing_is_named() {
    let project =
        Project::with_library("#define AT(x) LEVEL_##x\nfloat f() { return QUALITY + AT(2); }\n");
    let build = |more: &[&str]| {
        project
            .run(&[&["glsl", "--entry", "lib.hlsl", "-DQUALITY=1", "-DLEVEL_2=3"], more].concat())
    };
    build(&["-o", "out"]).exits(2).says("OUTDIR is positional");
    let outcome =
        build(&["-DQUALTY=2"]).exits(0).says("nothing reads `-D QUALTY`; did you mean `QUALITY`?");
    assert_eq!(outcome.said.matches("nothing reads").count(), 1);
}

#[test]
fn a_note_is_printed_when_its_cause_is_new() {
    let project = Project::with_library(
        "float idle, gain;\nfloat f() { return gain; }\nfloat g() { return 1; }\n",
    );
    let build = |target, more: &[&str]| {
        project.run(&[&[target, "out", "--entry", "lib.hlsl"], more].concat()).exits(0)
    };
    build("glsl", &["-q"]).never_says("note:");
    build("glsl", &[]).says("not declared (1): `idle`");
    build("glsl", &[]).never_says("note:");
    build("glsl", &["-v"]).says("not declared (1): `idle`");
    project.edit("lib.hlsl", "idle", "spare");
    build("glsl", &[]).says("not declared (1): `spare`");
    // A buffer declares all its members, and `--only` leaves out what others use.
    build("wgsl", &[]).never_says("not declared");
    build("glsl", &["--only", "g"]).never_says("not declared");
}
