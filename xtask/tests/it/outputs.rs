//! Writing results loses nothing of the user's, whatever is in the way.

use std::fs;

use crate::probing::tiny;
use crate::support::{Outcome, Project};

const LIBRARY: &str = "float f() { return 1.5; }\n";
const BY_HAND: &str = "float f() { return 1.5; } // an evening's work\n";
const HERE: [&str; 4] = ["glsl", ".", "--entry", "lib.hlsl"];

fn listing(project: &Project, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(project.path(folder)).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn files_that_we_did_not_write_are_kept_and_ours_are_not() {
    let project = Project::with_library(LIBRARY);
    project.write("lib.glsl", BY_HAND);
    project.write("lib.glsl.bak", "older");
    project.write("registry.json", r#"{"name": "mine"}"#);
    project.run(&HERE).exits(0).says("lib.glsl.bak2").says("registry.json.bak");
    assert_eq!(project.read("lib.glsl.bak2"), BY_HAND);
    assert_eq!(project.read("lib.glsl.bak"), "older");
    assert_eq!(project.read("registry.json.bak"), r#"{"name": "mine"}"#);

    // Line ends that git converted are no edit.
    project.write("lib.glsl", project.read("lib.glsl").replace('\n', "\r\n"));
    project.edit("lib.hlsl", "1.5", "2.5");
    project.run(&HERE).exits(0).never_says(".bak");

    project.edit("lib.glsl", "2.5", "2.75");
    project.run(&[&HERE[..], &["--quiet"]].concat()).exits(0).says("lib.glsl.bak3");
    assert!(project.read("lib.glsl.bak3").contains("2.75"));
    assert!(project.read("lib.glsl").contains("2.5"));
}

#[test]
fn bless_keeps_a_port_by_hand_and_an_edit_by_hand() {
    let project = tiny();
    project.write("core.glsl", BY_HAND);
    project.run(&["glsl", "--bless"]).exits(0).says("core.glsl.bak");
    assert_eq!(project.read("core.glsl.bak"), BY_HAND);

    project.edit("lib.hlsl", "2.0 * x", "3.0 * x");
    project.edit("extra.glsl", "twice(twice(x))", "4.0 * x");
    project.run(&["glsl", "--bless"]).exits(0).says("extra.glsl.bak").never_says("core.glsl.bak");
    assert!(project.read("extra.glsl.bak").contains("4.0 * x"));
}

#[test]
fn an_input_is_never_overwritten() {
    let project = Project::with_library("#include \"lib.glsl\"\n");
    project.write("lib.glsl", LIBRARY);
    project.run(&HERE).exits(2).says("lib.glsl would overwrite");
    assert_eq!(project.read("lib.glsl"), LIBRARY);
    assert!(!project.path("registry.json").exists());
}

#[test]
fn a_report_replaces_only_a_report() {
    let project = tiny();
    project.write("probes.toml", "[[probe]]\nname = 'compiles'\ngroup = 'consumers'\n");
    project.run(&["check", "--junit", "lib.hlsl"]).exits(2).says("would overwrite");
    project.write("notes", BY_HAND);
    project.run(&["check", "--junit", "notes"]).exits(0).says("notes.bak");
    project.run(&["check", "--junit", "notes"]).exits(0).never_says(".bak");
    assert_eq!(project.read("notes.bak"), BY_HAND);
}

#[test]
fn a_renamed_part_s_file_goes_unless_it_was_edited() {
    let project = tiny();
    project.run(&["glsl", "out"]).exits(0);
    project.write("out/mine.glsl", BY_HAND);
    project.edit("shaderport.toml", "\"extra\"", "\"more\"");
    project.run(&["glsl", "out"]).exits(0).says("Removed");
    assert_eq!(listing(&project, "out"), ["core.glsl", "mine.glsl", "more.glsl", "registry.json"]);

    project.edit("out/more.glsl", "twice(twice(x))", "4.0 * x");
    project.edit("shaderport.toml", "\"more\"", "\"most\"");
    project.run(&["glsl", "out"]).exits(0).never_says("Removed");
    assert!(project.read("out/more.glsl").contains("4.0 * x"));
}

#[test]
fn libraries_can_share_a_folder() {
    let project = Project::new();
    for (name, value) in [("a", 1), ("b", 2), ("a", 3)] {
        let entry = format!("{name}.hlsl");
        project.write(&entry, format!("float {name}() {{ return {value}; }}"));
        project.run(&["glsl", "out", "--entry", &entry]).exits(0);
    }
    assert_eq!(listing(&project, "out"), ["a.glsl", "b.glsl", "registry.json"]);
}

#[test]
fn an_edit_is_kept_when_the_record_of_its_file_is_gone() {
    let project = tiny();
    let builds = [["glsl", "out"], ["wgsl", "out"], ["glsl", "--bless"]];
    for factor in ["3.0", "4.0"] {
        project.write("extra.hlsl", format!("float scaled(float x) {{ return {factor} * x; }}"));
        for build in builds {
            project.run(&build).exits(0).never_says(".bak");
        }
        project.write("shaderport.lock", "<<<<<<< HEAD");
    }
    for (build, file) in builds.iter().zip(["out/core.glsl", "out/core.wgsl", "core.glsl"]) {
        let edited = project.read(file) + BY_HAND;
        project.write(file, &edited);
        project.run(build).exits(0).says(".bak");
        assert_eq!(project.read(&format!("{file}.bak")), edited);
    }
}

#[test]
fn site_keeps_a_page_by_hand_and_replaces_its_own() {
    let project = Project::with_library(LIBRARY);
    project.write("index.html", "<h1>Mine</h1>");
    let site = ["site", ".", "--entry", "lib.hlsl", "--name", "mine"];
    project.run(&site).exits(0).says("index.html.bak");
    project.run(&[&site[..], &["--target", "wgsl"]].concat()).exits(0).never_says(".bak");
    assert_eq!(project.read("index.html.bak"), "<h1>Mine</h1>");
    assert!(project.read("index.html").contains("fn f() -"));
}

#[test]
fn an_outdir_that_looks_like_a_file_is_warned_of() {
    let project = Project::with_library(LIBRARY);
    let build = |outdir| project.run(&["glsl", outdir, "--entry", "lib.hlsl"]).exits(0);
    build("out.glsl").says("warning: OUTDIR is a folder");
    build("out").never_says("warning");
}

#[test]
fn the_manifest_is_found_from_a_subfolder() {
    let project = tiny();
    fs::create_dir_all(project.path("deep/er")).unwrap();
    Outcome::of(project.command(&["glsl", "--bless"]).current_dir(project.path("deep/er")))
        .exits(0);
    assert!(project.read("core.glsl").contains("twice"));
}

#[cfg(unix)]
#[test]
fn bless_writes_through_symbolic_links() {
    let project = tiny();
    project.write("web/core.glsl", "");
    fs::create_dir(project.path("links")).unwrap();
    for (link, target) in [
        ("core.glsl", "links/core"),
        ("links/core", "../web/core.glsl"),
        ("extra.glsl", "web/not-yet.glsl"),
    ] {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
    }
    project.run(&["glsl", "--bless"]).exits(0).never_says(".bak");
    assert!(project.path("core.glsl").is_symlink() && project.path("extra.glsl").is_symlink());
    assert!(project.read("web/core.glsl").contains("float twice("));
    assert!(project.read("web/not-yet.glsl").contains("float four_times("));
}

#[test]
fn a_closed_output_changes_neither_the_files_nor_the_status() {
    let project = tiny();
    let unread = |arguments: &[&str]| {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = project.command(arguments);
        Outcome::of(command.stderr(closed.try_clone().unwrap()).stdout(closed))
    };
    unread(&["glsl", "--bless", "--verbose"]).exits(0);
    unread(&["glsl", "--check"]).exits(0);
    project.edit("core.glsl", "2.0", "2.5");
    unread(&["glsl", "--check"]).exits(1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_output_is_an_error() {
    let project = Project::with_library(LIBRARY);
    for arguments in [&HERE[..], &["tools", "dxc"], &["completions", "bash"], &["--help"]] {
        let full = fs::File::create("/dev/full").unwrap();
        Outcome::of(project.command(arguments).stdout(full))
            .exits(1)
            .says("error: cannot write to standard output: No space left");
    }
}

/// The packages `one` and `two`, which have one entry and each a part of that name.
fn two_packages(parts: [&str; 2]) -> Project {
    let project = Project::with_library("float f() { return VALUE; }\n");
    for (value, (name, part)) in ["one", "two"].into_iter().zip(parts).enumerate() {
        let keys = format!("name = '{name}'\nentry = '../lib.hlsl'\ndefines = ['VALUE={value}']");
        project.write(
            &format!("{name}/shaderport.toml"),
            format!("{keys}\n[[part]]\nname = '{part}'"),
        );
    }
    project
}

#[test]
fn two_packages_with_one_entry_are_two_libraries() {
    for cache in ["--jobs=1", "--no-cache"] {
        let project = two_packages(["a", "b"]);
        project.run(&["glsl", "out", "--package", "one", cache]).exits(0);
        project
            .run(&["glsl", "out", "--package", "two", cache])
            .exits(0)
            .says("described another library, `one`");
        assert_eq!(listing(&project, "out"), ["a.glsl", "b.glsl", "registry.json"]);
    }
}

#[test]
fn another_library_s_part_or_archive_of_the_same_name_is_kept() {
    let project = two_packages(["core", "core"]);
    for (command, ending) in [(&["glsl"][..], ".glsl"), (&["package", "--name", "shared"], ".tgz")]
    {
        let run =
            |package| project.run(&[command, &["out", "--package", package]].concat()).exits(0);
        run("one");
        project.write("lib.hlsl", project.read("lib.hlsl").replace("return", "return 2 *"));
        run("one").never_says(".bak");
        let file = listing(&project, "out").into_iter().find(|it| it.ends_with(ending)).unwrap();
        let first = fs::read(project.path(&format!("out/{file}"))).unwrap();
        run("two").says("belongs to another library");
        assert_eq!(fs::read(project.path(&format!("out/{file}.bak"))).unwrap(), first);
    }
}

#[cfg(unix)]
#[test]
fn a_build_waits_for_another_that_writes_into_its_folder() {
    use std::io::{BufRead, BufReader};
    let project = Project::with_library(LIBRARY);
    let other = fs::File::open(project.path("")).unwrap();
    other.lock().unwrap();
    let mut build = project.command(&HERE).stdout(std::process::Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(build.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.starts_with("Waiting for another build")));
    assert!(!project.path("lib.glsl").exists());
    drop(other);
    assert!(build.wait().unwrap().success() && project.path("lib.glsl").exists());
}

#[test]
fn bless_removes_a_part_s_old_file_unless_it_was_edited() {
    let project = tiny();
    project.run(&["glsl", "--bless"]).exits(0);
    project.write("core.glsl", project.read("core.glsl") + BY_HAND);
    project.edit("shaderport.toml", ".glsl", ".new.glsl");
    project.run(&["glsl", "--bless"]).exits(0).says("Removed");
    assert!(project.path("core.glsl").exists() && !project.path("extra.glsl").exists());
}
