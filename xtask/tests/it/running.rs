//! Builds while things happen around them: tools that fail or change, Ctrl-C, and saves under `--watch`.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use toolchain::{Settings, Tool};

use crate::support::{Outcome, Project};

const BUILD: [&str; 4] = ["glsl", "out", "--entry", "lib.hlsl"];
/// The stand-ins below know the middle function by its constant.
const LIBRARY: &str =
    "float before() { return 1; }\nfloat cursed() { return 666.5; }\nfloat after() { return 3; }\n";

/// A build with the real tools behind scripts on the PATH. `prologue` runs before one of them.
fn with_prologue(project: &Project, changed: Tool, prologue: &str, flags: &[&str]) -> Command {
    for tool in [Tool::Dxc, Tool::SpirvVal, Tool::SpirvOpt, Tool::SpirvCross, Tool::Glslang] {
        let program = toolchain::ensure(&Settings::from_env().unwrap(), tool).unwrap();
        let real = program.command(None::<&str>);
        // A library's driver is the program that asked for it, which here is the test.
        let executable = if real.get_args().len() > 0 {
            env!("CARGO_BIN_EXE_shaderport").as_ref()
        } else {
            real.get_program()
        };
        let variables = real.get_envs().filter_map(|(name, value)| {
            Some(format!("'{}={}' ", name.display(), value?.display()))
        });
        let words = std::iter::once(executable)
            .chain(real.get_args())
            .map(|word| format!("'{}' ", word.display()));
        let script = format!(
            "#!/bin/sh\n{}\nexec env {}\"$@\"\n",
            if tool == changed { prologue } else { "" },
            variables.chain(words).collect::<String>()
        );
        let name = format!("bin/{tool}");
        if !project.path(&name).exists() || project.read(&name) != script {
            project.write(&name, script);
            std::fs::set_permissions(project.path(&name), std::fs::Permissions::from_mode(0o755))
                .unwrap();
        }
    }
    let mut command = project.command(&[&BUILD, flags].concat());
    let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
    command
        .env("PATH", path)
        .env("GLSL_TOOLS_SOURCE", "system")
        .env("GLSL_TOOLS", project.path(".tools"));
    command
}

fn when_cursed(action: &str) -> String {
    format!("if grep -qs 666.5 1-dxc.hlsl; then {action}; fi")
}

fn wait_until(what: &str, is_done: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn a_crash_or_a_time_out_is_narrowed_to_its_function() {
    for (tool, action, complaint) in
        [(Tool::Dxc, "kill -SEGV $$", "dxc crashed"), (Tool::SpirvCross, "exec sleep 600", "limit")]
    {
        let project = Project::with_library(LIBRARY);
        let mut command = with_prologue(&project, tool, &when_cursed(action), &["--keep-going"]);
        Outcome::of(command.env("SHADERPORT_TOOL_TIMEOUT", "4"))
            .exits(0)
            .says("skipped `cursed`")
            .says(complaint)
            .says("lib.hlsl:2")
            .says("Translated 2 of 3");
    }
}

#[test]
fn a_tool_that_fails_on_everything_is_exit_3() {
    let project = Project::with_library(LIBRARY);
    let prologue = "case \"$*\" in *--version*) ;; *) exit 9;; esac";
    Outcome::of(&mut with_prologue(&project, Tool::SpirvOpt, prologue, &["--keep-going"]))
        .exits(3)
        .says("spirv-opt");
    assert!(!project.path("out").exists());
}

#[test]
fn what_glslang_rejects_is_never_written() {
    let project = Project::with_library(LIBRARY);
    let prologue =
        "for file in part-*; do [ -f \"$file\" ] && sed -i s/666.5/nonsense/ \"$file\"; done";
    let build = || Outcome::of(&mut with_prologue(&project, Tool::Glslang, prologue, &[]));
    build().exits(1).says("`cursed`: its translation is not valid GLSL ES 3.00");
    assert!(!project.path("out").exists());
    // Nor when the functions around it have passed before.
    project.edit("lib.hlsl", "666.5", "2.5");
    build().exits(0);
    project.edit("lib.hlsl", "2.5", "666.5");
    build().exits(1).says("`cursed`: its translation is not valid GLSL ES 3.00");
}

#[test]
fn another_version_of_a_tool_invalidates_the_cache() {
    let project = Project::with_library(LIBRARY);
    let run = |prologue: &str| {
        Outcome::of(&mut with_prologue(&project, Tool::SpirvOpt, prologue, &["--verbose"])).exits(0)
    };
    run("").says("2-edited.spv");
    run("").never_says("2-edited.spv");
    run("[ \"$1\" = --version ] && echo 'SPIRV-Tools v2031.1 x' && exit")
        .says("2-edited.spv")
        .says("spirv-opt 2031.1");
}

#[test]
fn ctrl_c_leaves_no_child_and_no_file() {
    let project = Project::with_library(LIBRARY);
    let stall = when_cursed(&format!(
        "echo $$ > '{0}.new'; mv '{0}.new' '{0}'; exec sleep 600",
        project.path("pid").display()
    ));
    std::fs::create_dir(project.path("tmp")).unwrap();
    let mut build = with_prologue(&project, Tool::SpirvOpt, &stall, &[])
        .env("TMPDIR", project.path("tmp"))
        .spawn()
        .unwrap();
    wait_until("the tool has started", || project.path("pid").exists());
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", build.id())])
            .status()
            .unwrap()
            .success()
    );
    assert!(!build.wait().unwrap().success());
    let status = format!("/proc/{}/status", project.read("pid").trim());
    wait_until("the tool has ended", || {
        std::fs::read_to_string(&status).map_or(true, |text| text.contains("zombie"))
    });
    assert!(!project.path("out").exists());
    assert_eq!(std::fs::read_dir(project.path("tmp")).unwrap().count(), 0);
}

#[test]
fn watch_follows_includes_and_survives_errors() {
    struct Running(std::process::Child);
    impl Drop for Running {
        fn drop(&mut self) {
            let _ = (self.0.kill(), self.0.wait());
        }
    }
    let project = Project::with_library("float f() { return 1.5; }\n");
    let mut watch = Running(
        project
            .command(&[&BUILD[..], &["--watch", "--quiet"]].concat())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    let built = |text: &str| {
        wait_until(text, || {
            std::fs::read_to_string(project.path("out/lib.glsl"))
                .is_ok_and(|glsl| glsl.contains(text))
        })
    };
    built("1.5");
    project.write("lib.hlsl", "#include \"sub/new.hlsli\"\n");
    let mut complaints = BufReader::new(watch.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(complaints.any(|line| line.contains("file not found")));
    built("1.5");
    project.write("sub/new.hlsli", "float g() { return 2.5; }\n");
    built("2.5");
    project.write("sub/saved.tmp", "float g() { return 3.5; }\n");
    std::fs::rename(project.path("sub/saved.tmp"), project.path("sub/new.hlsli")).unwrap();
    built("3.5");
    project.write("other/new.hlsli", "float g() { return 4.5; }\n");
    std::fs::rename(project.path("sub"), project.path("old")).unwrap();
    std::fs::rename(project.path("other"), project.path("sub")).unwrap();
    built("4.5");
    // A new file beside the includer comes before the one that was found further up.
    project.write("late.hlsli", "float g() { return 5.5; }\n");
    project.write("sub/new.hlsli", "#include \"late.hlsli\"\n");
    built("5.5");
    project.write("sub/late.hlsli", "float g() { return 6.5; }\n");
    built("6.5");
}

#[test]
fn timings_and_kept_files_show_every_stage() {
    let project = Project::with_library(LIBRARY);
    let outcome = Outcome::of(
        project
            .command(&[&BUILD[..], &["--timings", "--keep-temps"]].concat())
            .env("TMPDIR", project.path("")),
    )
    .exits(0);
    for stage in [
        "preprocess",
        "dxc",
        "spvedit",
        "spirv-val",
        "spirv-opt",
        "spirv-cross",
        "partition",
        "glslang",
        "elapsed",
    ] {
        assert!(
            outcome.stdout.lines().any(|line| line.starts_with(stage)),
            "{stage} is not in:\n{}",
            outcome.stdout
        );
    }
    let kept = outcome
        .said
        .lines()
        .find_map(|line| line.strip_prefix("The files of every stage are in "))
        .unwrap();
    let stages = std::fs::read_dir(kept).unwrap().map(|folder| folder.unwrap().path());
    let mut texts =
        stages.flat_map(|folder| std::fs::read_to_string(folder.join("preprocessed.hlsl")));
    assert!(texts.any(|text| text.contains("cursed")));
}
