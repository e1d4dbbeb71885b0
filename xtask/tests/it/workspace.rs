//! `ci` and `dist`, in a small workspace that is shaped like this one, and `completions`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

use crate::support::{Outcome, Project, workspace};

const WORKFLOW: &str =
    "on: push\njobs:\n  a:\n    runs-on: ubuntu-24.04\n    steps:\n      - run: cargo xtask ci\n";
const MAIN: &str = "fn main() {\n    println!(\"shaderport 9.8.7\");\n}\n";

fn checkout() -> Project {
    let project = Project::new();
    project.write(
        "Cargo.toml",
        "[workspace]\nmembers = ['xtask']\nresolver = '3'\nmetadata.shaderport.default-package = 'p'",
    );
    project
        .write("Cargo.lock", "version = 4\n\n[[package]]\nname = \"xtask\"\nversion = \"0.0.0\"\n");
    project.write(
        "xtask/Cargo.toml",
        "[package]\nname = 'xtask'\nedition = '2024'\n[[bin]]\nname = 'shaderport'\npath = 'main.rs'",
    );
    project.copy_in(".cargo", ".cargo");
    project.write("xtask/main.rs", MAIN);
    project.write("README.md", "Read me.");
    project.write("docs/guide.md", "A guide.");
    project.write(".github/workflows/ci.yml", WORKFLOW);
    project.write("crates/a/tsconfig.json", r#"{"compilerOptions": {"lib": ["es5"]}}"#);
    project.write("crates/a/a.js", "/** @param {number} x */\nfunction twice(x) { return 2 * x; }");
    project
}

/// With a target folder of its own, whatever the one around this test is.
fn run(project: &Project, arguments: &[&str]) -> Outcome {
    Outcome::of(project.command(arguments).env("CARGO_TARGET_DIR", project.path("built")))
}

#[test]
fn a_crate_whose_tests_are_not_compiled_has_none() {
    let files =
        |folder| walkdir::WalkDir::new(folder).into_iter().map(|it| it.unwrap().into_path());
    let holds =
        |file: &PathBuf, text| std::fs::read_to_string(file).is_ok_and(|it| it.contains(text));
    for manifest in files(workspace().join("crates")).filter(|it| it.ends_with("Cargo.toml")) {
        let tested = files(manifest.with_file_name("src")).find(|file| holds(file, "#[test]"));
        assert!(
            tested.is_none() || !holds(&manifest, "\ntest = false"),
            "{tested:?} has tests, which {manifest:?} turns off"
        );
    }
}

/// A feature that only the tests turn on makes CI compile that crate, and all that use it, twice.
#[test]
fn the_tests_use_the_dependencies_that_the_program_was_built_with() {
    let crates = |selection: &str| {
        let line =
            format!("tree --offline --prefix=none --no-dedupe --format={{p}}{{f}} {selection}");
        let mut cargo = Command::new(env!("CARGO"));
        Outcome::of(cargo.args(line.split(' ')).current_dir(workspace())).exits(0).stdout
    };
    let (built, tested) = (crates("-p xtask --edges=no-dev"), crates("--workspace"));
    let (built, tested) = (BTreeSet::from_iter(built.lines()), BTreeSet::from_iter(tested.lines()));
    assert_eq!(Vec::from_iter(built.difference(&tested)), [&""; 0], "see xtask/Cargo.toml");
}

#[test]
fn ci_and_dist_need_the_workspace() {
    let project = Project::new();
    project.write("Cargo.toml", "[workspace]");
    for command in ["ci", "dist"] {
        project
            .run(&[command])
            .exits(2)
            .says(&format!("`{command}` needs shaderport's own workspace"));
    }
}

#[test]
fn help_offers_the_workspace_s_commands_only_inside_it() {
    checkout().run(&["--help"]).exits(0).says("\n  ci ").says("\n  dist ");
    let outside = Project::new().run(&["--help"]).exits(0).says("\n  verify ");
    outside.never_says("\n  ci ").never_says("\n  dist ").never_says("\n  bench ");
}

#[test]
fn each_step_of_ci_can_fail_and_all_still_run() {
    let project = checkout();
    let steps = ["ci", "test", "lint", "workflow", "types", "format"];
    run(&project, &steps).exits(0).says("accepts crates/a/tsconfig.json").never_says("FAILED");

    let faults =
        "#[test] fn fails() { panic!() }\nfn main() { let _ = Vec::<u8>::new().len() == 0; }";
    project.write("xtask/main.rs", faults);
    project.edit("crates/a/a.js", "{number}", "{string}");
    project.edit(".github/workflows/ci.yml", "runs-on", "runs_on");
    run(&project, &steps)
        .exits(1)
        .says("these steps failed: format, types, workflow, lint, test")
        .says("a.js(2,")
        .says("unexpected key \"runs_on\"")
        .says("len_zero");
}

#[test]
fn what_only_unix_has_fails_the_lint_for_windows() {
    let project = checkout();
    run(&project, &["ci", "windows"]).exits(0);
    project.write("xtask/main.rs", "fn main() { _ = std::os::unix::process::parent_id(); }");
    run(&project, &["ci", "lint", "windows"])
        .exits(1)
        .says("`unix`")
        .says("these steps failed: windows");
}

#[test]
fn ci_runs_the_default_package_s_checks() {
    let project = checkout();
    project.write("p/shaderport.toml", "name = 'p'\nentry = 'p.hlsl'");
    project.write("p/p.hlsl", "not HLSL");
    let outcome = run(&project, &["ci", "probes", "drift", "verify"]).exits(1);
    for command in ["check", "glsl --check", "verify"] {
        assert!(
            outcome.said.contains(&format!("`cargo xtask {command}` failed")),
            "{}",
            outcome.said
        );
    }
    outcome.says("p/p.hlsl");
}

#[cfg(target_os = "linux")]
#[test]
fn missing_system_packages_are_named_and_installed_only_when_asked() {
    let project = checkout();
    project.script("sudo", "\"$@\"");
    project.script("node", "");
    project.script("apt-get", "echo \"$*\" >> apt.log");
    let ci = |flags: &[&str]| {
        let mut command = project.command(&["ci", "types"]);
        command.env("GLSL_TOOLS_SOURCE", "system").env("GLSL_TOOLS", "cache");
        Outcome::of(command.args(flags).env("PATH", project.path("bin")))
    };
    ci(&[]).exits(3).says("missing: npm\n").says("--with-deps");
    assert!(!project.path("apt.log").exists());

    ci(&["--with-deps"]).exits(3).says("apt-get could not supply them");
    let log = "--quiet update\n--quiet install --yes --no-install-recommends npm\n";
    assert_eq!(project.read("apt.log"), log);

    project.script("tsc", "echo Version 5.9.3");
    project.script("apt-get", "/bin/ln -sf node bin/npm");
    ci(&["--with-deps"]).exits(0).says("installing npm");
    ci(&["--with-deps"]).exits(0).never_says("installing");
}

#[test]
fn the_workflow_runs_every_step_of_ci() {
    let text = std::fs::read_to_string(workspace().join(".github/workflows/ci.yml")).unwrap();
    let help = Project::new().run(&["ci", "-h"]).exits(0).stdout;
    let steps = help.split_once("[possible values: ").unwrap().1.split_once(']').unwrap().0;
    let jobs = text.lines().filter(|line| !line.contains(':') || line.contains("run: "));
    let named: Vec<&str> =
        jobs.filter(|line| !line.contains('#')).flat_map(str::split_whitespace).collect();
    for step in steps.split(", ") {
        assert!(named.contains(&step), "no job runs `{step}`");
    }
}

#[test]
fn dist_is_reproducible_and_holds_a_program_that_runs() {
    let project = checkout();
    let top = format!("shaderport-9.8.7-{}-{}", std::env::consts::ARCH, std::env::consts::OS);
    let archive = format!("{top}.tar.gz");
    run(&project, &["dist"]).exits(0);
    project.write("README.md", "Read me.");
    std::fs::remove_dir_all(project.path("built")).unwrap();
    run(&project, &["dist", "again"]).exits(0);
    let bytes = |folder| std::fs::read(project.path(folder).join(&archive)).unwrap();
    assert!(bytes("target/dist") == bytes("again"), "the archives differ");

    let script = format!("sha256sum -c {archive}.sha256 && tar xzf {archive} && {top}/shaderport");
    Outcome::of(Command::new("sh").args(["-c", &script]).current_dir(project.path("again")))
        .exits(0)
        .says("shaderport 9.8.7");
    assert_eq!(project.read(&format!("again/{top}/docs/guide.md")), "A guide.");
}

#[test]
fn bash_completes_commands_and_flags() {
    let project = Project::new();
    project.write("completions.bash", project.run(&["completions", "bash"]).exits(0).stdout);
    let complete = |words: &[&str]| {
        let script = r#"source completions.bash; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
            _shaderport shaderport "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}""#;
        let mut bash = Command::new("bash");
        bash.args(["-c", script, "bash", "shaderport"]).args(words).current_dir(project.path(""));
        Outcome::of(&mut bash).exits(0).stdout
    };
    assert_eq!(complete(&["veri"]), "verify\n");
    assert_eq!(complete(&["init", "--hl"]), "--hlsl-version\n");
    project.run(&["completions", "teletype"]).exits(2).says("zsh");
}
