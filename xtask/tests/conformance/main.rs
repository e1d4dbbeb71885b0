//! Runs the cases in `tests/cases`, whose README gives their format.
//!
//! A case is built once for each target, in this process, and its tests share that build. All tests
//! share the browsers.

mod bindings;
mod build;
mod case;
mod dialects;
mod glsl;
mod planted;
mod respell;
#[allow(dead_code, reason = "the other test binary uses the rest")]
#[path = "../it/support/mod.rs"]
mod support;
mod verify;
mod wgsl;

use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Failed, Trial};
use model::options::Language::{Glsl, Wgsl};
use runners::Runners;

use build::Builds;
use case::{Case, Due};

type Applies = fn(&Case) -> bool;
type Check = fn(&Builds, &Runners) -> Result<(), Failed>;

/// Each kind of test has a name, says which cases it applies to, and checks one.
const KINDS: [(&str, Applies, Check); 6] = [
    ("glsl", |_| true, glsl::check),
    ("wgsl", |_| true, wgsl::check),
    ("dialects::vulkan", |case| case.due(Glsl) == Due::Translates, dialects::check_vulkan),
    (
        "verify::glsl",
        |case| case.due(Glsl) == Due::Translates,
        |it, runners| verify::check(it, runners, Glsl),
    ),
    (
        "verify::wgsl",
        |case| case.due(Wgsl) == Due::Translates,
        |it, runners| verify::check(it, runners, Wgsl),
    ),
    ("miscompiled", |case| verify::miscompiled(case).exists(), verify::check_miscompiled),
];

fn main() -> ExitCode {
    // A build starts its own program again in order to run dxc.
    toolchain::driver::run_if_asked();
    let cache = tempfile::tempdir().unwrap();
    // SAFETY: there is no other thread yet.
    unsafe { std::env::set_var("SHADERPORT_CACHE", cache.path()) };
    build::context().start_workers().unwrap();

    let runners = Arc::new(Runners::new(env!("CARGO_BIN_EXE_shaderport")));
    let cases: Vec<_> = Case::all().iter().map(|case| Arc::new(Builds::of(case))).collect();
    let mut trials = Vec::new();
    for (kind, applies, check) in KINDS {
        for builds in cases.iter().filter(|builds| applies(builds.case)) {
            let name = format!("{kind}::{}", builds.case.name);
            let (builds, runners) = (builds.clone(), runners.clone());
            trials.push(Trial::test(name, move || check(&builds, &runners)));
        }
    }
    trials.push(Trial::test("dialects::desktop", move || dialects::check_desktop(&cases)));
    trials.push(Trial::test("verify::faults planted in a program", move || {
        planted::check(&runners);
        Ok(())
    }));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
