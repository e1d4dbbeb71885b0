//! Finding a browser that works. Scripts on the PATH stand in for those that do not.

use crate::support::{Outcome, Project};

const NO_SANDBOX: &str = "echo '[1:1:ERROR:dbus/bus.cc:1] no bus' >&2
echo '[1:1:FATAL:zygote_host_impl_linux.cc:128] No usable sandbox!' >&2
echo '#0 0x55d0 base::debug::CollectStackTrace()' >&2; exit 134";

fn project() -> Project {
    Project::with_library("float same(float x) { return x; }")
}

fn verify(project: &Project) -> std::process::Command {
    project.command(&["verify", "--entry", "lib.hlsl"])
}

/// A script that runs the real browser with further flags.
fn real_with(flags: &str) -> String {
    format!("exec '{}' \"$@\" {flags}", runners::find_browser().unwrap().display())
}

/// The other tests see only the first browser.
#[test]
fn each_installed_browser_runs_both_targets() {
    let project = project();
    for browser in runners::find_browsers().unwrap() {
        for target in ["glsl", "wgsl"] {
            let mut command = verify(&project);
            command.args(["--target", target]).env("SHADERPORT_BROWSER", &browser);
            Outcome::of(&mut command).exits(0).says("1 exact");
        }
    }
}

#[test]
fn the_next_browser_is_tried_and_vulkan_s_variables_are_ignored() {
    let project = project();
    project.script("chromium-headless-shell", NO_SANDBOX);
    project.script("chromium", NO_SANDBOX);
    project.script("chromium-browser", &real_with("--use-gl=disabled"));
    project.script(
        "google-chrome",
        &format!("env > '{}'\n{}", project.path("env").display(), real_with("")),
    );
    let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
    let mut command = verify(&project);
    command.env("PATH", path).env_remove("SHADERPORT_BROWSER");
    command.env("SHADERPORT_SWIFTSHADER", runners::find_swiftshader().unwrap());
    command.env("VK_DRIVER_FILES", "/nowhere.json").env("VK_INSTANCE_LAYERS", "VK_LAYER_absent");
    Outcome::of(&mut command).exits(0).says("1 exact");
    assert!(!project.read("env").contains("VK_"));
}

#[test]
fn a_failure_gives_the_browser_s_own_reason() {
    let project = project();
    let without_webgl = real_with("--use-gl=disabled");
    for (script, reason) in
        [(NO_SANDBOX, "No usable sandbox!"), (&without_webgl, "Could not create a WebGL context")]
    {
        project.script("browser", script);
        Outcome::of(verify(&project).env("SHADERPORT_BROWSER", "bin/browser"))
            .exits(3)
            .says(reason)
            .never_says("dbus")
            .never_says("CollectStackTrace");
    }
}
