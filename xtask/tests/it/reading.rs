//! How the source is read: the search for includes, encodings, and what a host declares.

use crate::support::{Outcome, Project};

fn build(project: &Project, flags: &[&str]) -> Outcome {
    project.run(&[&["glsl", "out", "--entry", "lib.hlsl"], flags].concat())
}

#[track_caller]
fn glsl(project: &Project, flags: &[&str]) -> String {
    build(project, flags).exits(0);
    project.read("out/lib.glsl")
}

#[test]
fn pragma_once_knows_a_file_under_any_spelling() {
    let project = Project::with_library(
        "#include \"parts/one.h\"\n#include \"PARTS\\One.h\"\n#include \"parts/../parts/one.h\"\n\
         #include \"/Game/one.h\"\n#include <one.h>\nfloat two() { return 2 * one(); }",
    );
    project.write("parts/one.h", "#pragma once\nfloat one() { return 1; }");
    let glsl = glsl(&project, &["-I", "parts", "--include-map", "/Game=parts"]);
    assert_eq!(glsl.matches("float one()").count(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn the_exact_case_wins_and_two_others_are_refused() {
    let project = Project::with_library("#include \"One.h\"\n");
    project.write("one.h", "float lower() { return 1; }");
    project.write("ONE.h", "float upper() { return 1; }");
    build(&project, &[]).exits(1).says("lib.hlsl:1").says("could be ONE.h or one.h");
    project.write("far/One.h", "float exact() { return 1; }");
    assert!(glsl(&project, &["-I", "far"]).contains("float exact()"));
}

#[test]
fn an_include_is_sought_beside_each_file_that_led_to_it() {
    let project = Project::with_library("#include \"a/top.h\"\n#include \"b/top.h\"\n");
    project.write("common/body.h", "#include \"config.h\"\n");
    for (folder, value) in [("a", 1), ("b", 2)] {
        project.write(&format!("{folder}/top.h"), "#include \"../common/body.h\"\n");
        project
            .write(&format!("{folder}/config.h"), format!("int {folder}() {{ return {value}; }}"));
    }
    let glsl = glsl(&project, &[]);
    assert!(glsl.contains("int a()") && glsl.contains("int b()"), "{glsl}");
}

#[test]
fn a_macro_may_name_another_file_each_time() {
    let project = Project::with_library(
        "#define NEXT \"sub\\A.h\"\n#include \"each.h\"\n#undef NEXT\n#define NEXT <b.h>\n#include \"each.h\"\n\
         #if __has_include(\"sub/a.h\") && !__has_include(\"none.h\")\nint both() { return a() + b(); }\n#endif\n\
         #if 0\n#include \"none.h\"\n#include \"binary.h\"\n#endif\n",
    );
    project.write("each.h", "#include NEXT // whichever\n");
    project.write("sub/a.h", "int a() { return 1; }");
    project.write("sub/b.h", "int b() { return 2; }");
    project.write("binary.h", [0, 1, 2]);
    assert!(glsl(&project, &["-I", "sub"]).contains("return a() + b();"));
}

#[test]
fn utf16_gives_the_same_files_as_utf8() {
    let texts = [
        ("lib.hlsl", "#include \"été.h\"\r\n// Doublé.\r\nfloat two() { return 2 * one(); }\r\n"),
        ("été.h", "float one() { return 1; }\r\n"),
    ];
    let outputs = |encode: fn(&str) -> Vec<u8>| {
        let project = Project::new();
        for (name, text) in texts {
            project.write(name, encode(&format!("\u{feff}{text}")));
        }
        (glsl(&project, &[]), project.read("out/registry.json"))
    };
    let expected = outputs(|text| text.into());
    assert!(expected.0.contains("// Doublé."));
    assert_eq!(outputs(|text| text.encode_utf16().flat_map(u16::to_le_bytes).collect()), expected);
    assert_eq!(outputs(|text| text.encode_utf16().flat_map(u16::to_be_bytes).collect()), expected);
}

#[test]
fn a_shift_jis_comment_is_refused_only_where_it_swallows_code() {
    let project = Project::new();
    project.write("lib.hlsl", b"// \x95\\\r\n\r\nfloat one() { return 1; } // \x95\\ x\r\n");
    assert!(glsl(&project, &[]).contains("float one()"));
    project
        .write("lib.hlsl", b"float one() { return 1; }\r\n// \x95\\\r\nfloat two() { return 2; }");
    build(&project, &[]).exits(1).says("lib.hlsl:2").says("save the file as UTF-8");
}

#[test]
fn lines_are_true_after_the_users_own_line_directive() {
    let project = Project::with_library(
        "#line 500 \"other.hlsl\"\n\n// Where.\nint line_number() { return __LINE__; }\n",
    );
    project.write("other.hlsl", "");
    assert!(glsl(&project, &[]).contains("// Where.\nint line_number()\n{\n    return 502;"));
    assert!(project.read("out/registry.json").contains("\"line\": 4,"));
    project.edit("lib.hlsl", "__LINE__", "missing");
    build(&project, &[]).exits(1).says("--> lib.hlsl:4:28");
}

#[test]
fn a_missing_engine_path_suggests_its_prefix() {
    for (include, prefix) in [
        ("/Plugin/Sky/Private/a.ush", "/Plugin/Sky"),
        ("/Engine/Private/Common.ush", "/Engine"),
        ("Packages/com.example.sky/a.hlsl", "Packages/com.example.sky"),
    ] {
        build(&Project::with_library(&format!("#include \"{include}\"\n")), &[])
            .exits(1)
            .says(&format!("--include-map {prefix}=DIR"));
    }
}

#[test]
fn the_longest_prefix_is_tried_first() {
    let project =
        Project::with_library("#include \"Packages/sky/a.h\"\n#include \"Packages/skyline/a.h\"\n");
    project.write("all/sky/a.h", "int wrong() { return 0; }");
    project.write("all/skyline/a.h", "int skyline() { return 2; }");
    project.write("own/a.h", "int sky() { return 1; }");
    let glsl =
        glsl(&project, &["--include-map", "Packages/sky=own", "--include-map", "Packages/=all"]);
    assert!(glsl.contains("int sky()") && glsl.contains("int skyline()"), "{glsl}");
}

#[test]
fn what_the_library_does_not_use_of_a_prelude_may_be_anything() {
    let project = Project::with_library("float four() { return twice(2); }");
    project.write(
        "host.h",
        "float unit() { return 1; }\nfloat twice(float x) { return 2 * x * unit(); }\n\
         double spare() { return unknown; }",
    );
    let glsl = glsl(&project, &["--prelude", "host.h"]);
    assert!(glsl.contains("float unit()") && !glsl.contains("spare"), "{glsl}");
}

#[test]
fn unitys_declarations_give_way_to_the_librarys_own() {
    let project = Project::with_library(
        "static const float PI = 3;\nfloat3 SafeNormalize(float3 v) { return v; }\n\
         fixed3 f(real3 v) { return SafeNormalize(v) * PI * TWO_PI; }",
    );
    build(&project, &[]).exits(1).says("Unity declares `fixed3`: pass `--engine unity`");
    let glsl = glsl(&project, &["--engine", "unity"]);
    assert!(glsl.contains("PI = 3.0;") && glsl.contains("return v;"), "{glsl}");
    assert!(glsl.contains("TWO_PI = 6.28318") && !glsl.contains("HALF_PI"), "{glsl}");
}

#[test]
fn unitys_declarations_stand_in_for_a_missing_header_aloud() {
    let project =
        Project::with_library("#include \"UnityCG.cginc\"\nfloat f() { return UNITY_PI; }");
    build(&project, &[]).exits(1).says("`--engine unity`");
    build(&project, &["--engine", "unity"]).exits(0).says("'UnityCG.cginc' was not found");
    project.write("real/UnityCG.cginc", "#define UNITY_PI 3.0\n");
    build(&project, &["--engine", "unity", "-I", "real"]).exits(0).never_says("not found");
    assert!(!project.read("out/lib.glsl").contains("3.14"));
}
