//! What the steps need from the operating system.

use std::process::Command;

use anyhow::Result;
use xshell::{Shell, cmd};

use super::Step;
use driver::context::Context;
use driver::exit::broken_tool;

struct Need {
    /// The package's name in Debian.
    package: &'static str,
    is_met: fn(&Shell) -> bool,
    steps: &'static [Step],
}

const INSTALLING: &[Step] = &[Step::Tools, Step::Test];
const DOWNLOADING: &[Step] = &[Step::Workflow, Step::Windows, Step::Tools, Step::Test];
/// The tests install from every kind of source.
const TESTING: &[Step] = &[Step::Test];
const JAVASCRIPT: &[Step] = &[Step::Types, Step::Test];
const RUNNING_SHADERS: &[Step] = &[Step::Test, Step::Verify, Step::Fuzz];

const NEEDS: &[Need] = &[
    Need { package: "chromium", is_met: has_browser, steps: RUNNING_SHADERS },
    // Any browser will do, but where one is installed, so is the one that starts soonest.
    Need { package: "chromium-headless-shell", is_met: has_browser, steps: TESTING },
    Need { package: "cmake", is_met: |_| has("cmake"), steps: TESTING },
    Need { package: "curl", is_met: |_| has("curl"), steps: DOWNLOADING },
    Need { package: "g++", is_met: |_| has("c++"), steps: INSTALLING },
    Need { package: "git", is_met: |_| has("git"), steps: TESTING },
    Need { package: "make", is_met: |_| has("make"), steps: TESTING },
    Need { package: "nodejs", is_met: |_| has("node"), steps: JAVASCRIPT },
    Need { package: "npm", is_met: |_| has("npm"), steps: JAVASCRIPT },
    Need { package: "python3-pip", is_met: has_pip, steps: INSTALLING },
];

fn has(program: &str) -> bool {
    which::which(program).is_ok()
}

fn has_browser(_: &Shell) -> bool {
    runners::find_browser().is_ok()
}

fn has_pip(shell: &Shell) -> bool {
    cmd!(shell, "python3 -m pip --version").output().is_ok()
}

/// Fails, naming the packages, unless the steps have all that they need.
pub fn require(context: &Context, shell: &Shell, steps: &[Step], install: bool) -> Result<()> {
    // Other systems would need another list of packages, so there each step names what it lacks.
    if !cfg!(target_os = "linux") {
        return Ok(());
    }
    let missing = || -> Vec<&str> {
        let needs = NEEDS.iter().filter(|need| need.steps.iter().any(|step| steps.contains(step)));
        needs.filter(|need| !(need.is_met)(shell)).map(|need| need.package).collect()
    };
    let mut packages = missing();
    let advice = if !install {
        "Install them, or pass --with-deps."
    } else if !has("apt-get") {
        "Install them yourself: --with-deps needs apt-get."
    } else {
        if !packages.is_empty() {
            context.say(format_args!("==> installing {}", packages.join(" ")));
            // One unreachable repository fails the update, yet the packages may well be elsewhere.
            apt_get(shell, &["update"])?;
            apt_get(
                shell,
                &[&["install", "--yes", "--no-install-recommends"], &*packages].concat(),
            )?;
            packages = missing();
        }
        "apt-get could not supply them."
    };
    if packages.is_empty() {
        return Ok(());
    }
    Err(broken_tool(format!("these system packages are missing: {}\n{advice}", packages.join(" "))))
}

/// Runs apt-get and ignores its exit status. What counts is whether the packages are there afterwards.
fn apt_get(shell: &Shell, arguments: &[&str]) -> Result<()> {
    let is_root = cmd!(shell, "id -u").read().is_ok_and(|id| id == "0");
    let command = match is_root {
        true => cmd!(shell, "apt-get").env("DEBIAN_FRONTEND", "noninteractive"),
        false => cmd!(shell, "sudo apt-get"),
    };
    // In the foreground, unlike other children, so that sudo can ask for a password.
    let status = Command::from(command.arg("--quiet").args(arguments)).status();
    status.map(drop).map_err(|error| broken_tool(format!("cannot run apt-get as root: {error}")))
}
