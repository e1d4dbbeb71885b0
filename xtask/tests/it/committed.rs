//! `glsl --bless` and `glsl --check`.

use crate::probing::tiny;
use crate::support::{Outcome, Project};

fn blessed() -> Project {
    let project = tiny();
    project.run(&["glsl", "--bless"]).exits(0);
    project
}

/// As if another dxc had written the files: their text differs, and the lock knows it.
fn blessed_elsewhere() -> Project {
    use sha2::{Digest, Sha256};
    let project = blessed();
    let digest = || hex::encode(Sha256::digest(project.read("core.glsl")));
    let before = digest();
    project.edit("core.glsl", "2.0 * x", "x * 2.0");
    project.edit("shaderport.lock", &before, &digest());
    project.edit("shaderport.lock", "\ndxc = \"", "\ndxc = \"other ");
    project
}

fn check(project: &Project) -> Outcome {
    project.run(&["glsl", "--check"])
}

#[test]
fn blessed_files_pass_in_any_checkout() {
    for (project, method) in
        [(blessed(), "byte for byte"), (blessed_elsewhere(), "only the digests and the interface")]
    {
        check(&project).exits(0).says(method);
        let moved = Project::new();
        for file in [
            "lib.hlsl",
            "extra.hlsl",
            "core.glsl",
            "extra.glsl",
            "shaderport.toml",
            "shaderport.lock",
        ] {
            moved.write(file, format!("\u{feff}{}", project.read(file).replace('\n', "\r\n")));
        }
        check(&moved).exits(0).says(method);
    }
}

#[test]
fn an_edit_by_hand_fails_with_a_diff_and_is_left_in_place() {
    for project in [blessed(), blessed_elsewhere()] {
        project.edit("extra.glsl", "twice(twice(x))", "4.0 * x");
        check(&project)
            .exits(1)
            .says("extra.glsl was edited")
            .says("-    return 4.0 * x;\n+    return twice(twice(x));")
            .never_says("core.glsl was edited");
        assert!(project.read("extra.glsl").contains("4.0 * x"));
    }
}

#[test]
fn a_changed_source_fails_until_it_is_blessed() {
    for project in [blessed(), blessed_elsewhere()] {
        project.edit("lib.hlsl", "2.0 * x", "3.0 * x");
        check(&project).exits(1).says("lib.hlsl changed").says("+    return 3.0 * x;");
        project.run(&["glsl", "--bless"]).exits(0);
        check(&project).exits(0).says("byte for byte");
    }
}

#[test]
fn a_stale_lock_fails_even_where_the_glsl_is_the_same() {
    let project = blessed();
    project.edit("extra.hlsl", "return ", "return  ");
    check(&project).exits(1).says("extra.hlsl changed");
}

#[test]
fn other_text_from_the_same_toolchain_fails() {
    let project = blessed_elsewhere();
    project.edit("shaderport.lock", "\"other ", "\"");
    check(&project)
        .exits(1)
        .says("core.glsl is not what the build gives")
        .says("-    return x * 2.0;");
}

#[test]
fn another_toolchain_still_checks_options_and_interface() {
    let project = blessed_elsewhere();
    project.run(&["glsl", "--check", "--exact", "*"]).exits(1).says("the options changed");
    project.edit("shaderport.lock", "float twice(float x)", "float twice(inout float x)");
    check(&project).exits(1).says("the interface changed").says("+core: float twice(float x)");
}

#[test]
fn missing_and_damaged_files_are_named() {
    check(&tiny()).exits(1).says("there is no shaderport.lock");
    let project = blessed();
    std::fs::remove_file(project.path("extra.glsl")).unwrap();
    check(&project).exits(1).says("cannot read extra.glsl");
    project.write("shaderport.lock", "<<<<<<< HEAD\n");
    check(&project).exits(1).says("shaderport.lock is damaged");
    project.run(&["glsl", "--bless"]).exits(0);
    check(&project).exits(0);
}

#[test]
fn blessing_needs_a_place_that_is_not_a_source() {
    let project = tiny();
    project.run(&["glsl", "--bless", "--entry", "lib.hlsl"]).exits(2).says("`committed`");
    let source = project.read("extra.hlsl");
    project.edit("shaderport.toml", "extra.glsl", "./extra.hlsl");
    project.run(&["glsl", "--bless"]).exits(2).says("would overwrite");
    assert_eq!(project.read("extra.hlsl"), source);
    assert!(!project.path("core.glsl").exists());
}
