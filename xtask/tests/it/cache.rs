//! The build cache changes how long a build takes, and nothing else.

use std::fs;

use crate::support::{Outcome, Project};

const BUILD: [&str; 4] = ["glsl", "out", "--entry", "lib.hlsl"];

fn library() -> Project {
    let project = Project::with_library(
        "#include <tools.hlsli>\nstatic const int BASE = 3;\nstatic const int NEXT = twice(BASE);\nfloat top(float x) { float a[BASE]; a[0] = x; return max(a[0], OFFSET) + twice(x); }",
    );
    project.write(
        "late/tools.hlsli",
        "#ifndef OFFSET\n#define OFFSET 1.5\n#endif\nint twice(int x) { return x * 2; }\n",
    );
    fs::create_dir(project.path("early")).unwrap();
    project
}

/// Returns the GLSL, and how many shards were compiled.
fn build(project: &Project, flags: &[&str]) -> (String, usize) {
    // An idle core would compile a shard ahead of time, and perhaps in vain.
    let own = ["--verbose", "--jobs=1", "--macros=fold", "-I", "early", "-I", "late"];
    let mut command = project.command(&[&BUILD, &own[..], flags].concat());
    let said = Outcome::of(command.env("SHADERPORT_SHARD_TOKENS", "1")).exits(0).said;
    (project.read("out/lib.glsl"), said.matches("-Fo 1-dxc.spv").count())
}

fn entries(project: &Project) -> Vec<std::path::PathBuf> {
    fs::read_dir(project.path(".cache")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn an_unchanged_library_compiles_and_rewrites_nothing() {
    let project = library();
    let (first, shards) = build(&project, &[]);
    let written = || {
        ["out/lib.glsl", "out/registry.json"]
            .map(|name| project.path(name).metadata().unwrap().modified().unwrap())
    };
    let before = written();
    assert_eq!((shards, build(&project, &[]), written()), (4, (first.clone(), 0), before));
    assert_eq!(build(&project, &["--no-cache"]), (first, 4));
}

#[test]
fn the_registry_comes_back_from_the_cache_digit_for_digit() {
    let project = Project::with_library(
        "#ifndef TINT\n#define TINT 0.988\n#endif\nfloat f() { return TINT; }",
    );
    for folder in ["cold", "warm"] {
        project.run(&["glsl", folder, "--entry", "lib.hlsl"]).exits(0);
        // This is the double that equals the float nearest to 0.988.
        assert!(project.read(&format!("{folder}/registry.json")).contains("0.9879999756813049"));
    }
}

#[test]
fn each_input_invalidates_what_it_affects() {
    let project = library();
    build(&project, &[]);
    let expect = |flags: &[&str], text: &str, shards: usize| {
        let (glsl, compiled) = build(&project, flags);
        assert!(glsl.contains(text), "{text} is not in:\n{glsl}");
        assert_eq!(compiled, shards, "for {text}");
    };
    expect(&["-D", "OFFSET=2.5"], "max(a[0], 2.5)", 1);
    expect(&["--exact", "*"], "hlsl_max(a[0], 1.5)", 0);
    expect(&["--hlsl-version", "2018"], "max(a[0], 1.5)", 4);
    project.edit("late/tools.hlsli", "x * 2", "x * 5");
    expect(&[], "const int NEXT = 15;", 1);
    project.edit("late/tools.hlsli", "int twice(int x)", "int twice(float x)");
    expect(&[], "float(twice(x))", 3);
    project.edit("lib.hlsl", "BASE = 3", "BASE = 4");
    expect(&[], "float a[4];", 3);
    project.edit("lib.hlsl", "float top", "// Only a comment.\nfloat top");
    expect(&[], "// Only a comment.\nfloat top", 0);
    project.write("early/tools.hlsli", project.read("late/tools.hlsli").replace("1.5", "7.5"));
    expect(&[], "max(a[0], 7.5)", 1);
}

#[test]
fn the_preprocessor_is_skipped_only_while_its_files_stand() {
    let project = library();
    let preprocesses = || {
        project
            .run(&[&BUILD[..], &["--verbose", "-I", "early", "-I", "late"]].concat())
            .exits(0)
            .said
            .contains(" -P ")
    };
    assert_eq!([preprocesses(), preprocesses()], [true, false]);
    project.edit("late/tools.hlsli", "1.5", "2.5");
    assert_eq!([preprocesses(), preprocesses()], [true, false]);
    project.write("early/tools.hlsli", project.read("late/tools.hlsli").replace("2.5", "7.5"));
    assert_eq!([preprocesses(), preprocesses()], [true, false]);
    assert!(project.read("out/lib.glsl").contains("7.5"));
    project.edit("lib.hlsl", "#include <tools.hlsli>", "#define NAME <tools.hlsli>\n#include NAME");
    assert_eq!([preprocesses(), preprocesses()], [true, false]);
}

#[test]
fn a_damaged_entry_is_rebuilt() {
    let project = library();
    let expected = build(&project, &[]);
    let damages: [fn(Vec<u8>) -> Vec<u8>; 3] = [
        |_| Vec::new(),
        |bytes| bytes[..bytes.len() / 2].to_vec(),
        |bytes| {
            [
                &bytes[..32],
                String::from_utf8_lossy(&bytes[32..])
                    .replace("1.5", "9.5")
                    .replace("2;", "9;")
                    .replace("spx", "spy")
                    .as_bytes(),
            ]
            .concat()
        },
    ];
    for damage in damages {
        entries(&project)
            .iter()
            .for_each(|path| fs::write(path, damage(fs::read(path).unwrap())).unwrap());
        assert_eq!(build(&project, &[]), expected);
    }
}

#[test]
fn the_cache_keeps_to_its_limit_and_deletes_only_its_own_files() {
    let project = Project::new();
    project.write(".cache/notes.txt", "x".repeat(50_000));
    for number in 0..12 {
        project.write("lib.hlsl", format!("float f() {{ return {number}; }}"));
        Outcome::of(project.command(&BUILD).env("SHADERPORT_CACHE_MIB", "0.005")).exits(0);
    }
    let size: u64 = entries(&project).iter().map(|path| path.metadata().unwrap().len()).sum();
    assert!((50_001..=50_000 + 5243).contains(&size), "{size}");
}

#[test]
fn runs_at_once_share_a_cache() {
    let project = Project::copy_of("packages/cultmath");
    std::thread::scope(|scope| {
        ["a", "b", "c"]
            .map(|out| scope.spawn(|| project.run(&["glsl", out]).exits(0)))
            .map(|run| run.join().unwrap())
    });
    project.run(&["glsl", "fresh", "--no-cache"]).exits(0);
    for out in ["a", "b", "c"] {
        assert_eq!(
            project.read(&format!("{out}/registry.json")),
            project.read("fresh/registry.json")
        );
    }
}

#[test]
fn cached_and_uncached_builds_agree_after_random_edits() {
    let mut state = 0x2545_f491_4f6c_dd1d_u64;
    let mut random = |below: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % below
    };
    // For each function: its number, its type, its factor, and whether it writes its argument.
    let mut functions: Vec<(usize, &str, usize, bool)> =
        (0..10).map(|number| (number, "float", 2, false)).collect();
    let (project, mut constant, mut seen) = (Project::new(), 1, std::collections::HashSet::new());
    for step in 0..20 {
        let index = random(functions.len());
        match random(6) {
            0 => functions.insert(index, (10 + step, "float", 3, false)),
            1 => drop(functions.drain(index..=index)),
            2 => functions[index].1 = if functions[index].1 == "int" { "float" } else { "int" },
            3 => functions[index].2 += 1,
            4 => functions[index].3 ^= true,
            _ => constant += 1,
        }
        let mut hlsl = format!("static const int K = {constant};\nstatic float g_sum;\n");
        for (position, (number, ty, factor, writes)) in functions.iter().enumerate() {
            let inner = if position == 0 {
                "x".to_owned()
            } else {
                format!("f{}(x)", functions[position / 2].0)
            };
            let (direction, effect) = if *writes { ("inout ", "g_sum += x++; ") } else { ("", "") };
            hlsl += &format!(
                "{ty} f{number}({direction}{ty} x) {{ {ty} a[K]; a[0] = {factor}; {effect}return x + g_sum + {inner} * a[0]; }}\n"
            );
        }
        project.write("lib.hlsl", hlsl);
        Outcome::of(project.command(&BUILD).env("SHADERPORT_SHARD_TOKENS", "120")).exits(0);
        project.run(&["glsl", "fresh", "--entry", "lib.hlsl", "--no-cache"]).exits(0);
        for name in ["lib.glsl", "registry.json"] {
            assert_eq!(
                project.read(&format!("out/{name}")),
                project.read(&format!("fresh/{name}")),
                "step {step}"
            );
        }
        seen.insert(project.read("out/lib.glsl"));
    }
    assert!(seen.len() > 15, "the edits changed too little");
}
