//! Runs the cases in `tests/cases`, whose README gives their format. Each is a test of its own.

mod bindings;
mod case;
mod dialects;
mod glsl;
mod respell;
#[allow(dead_code, reason = "the other test binary uses the rest")]
#[path = "../it/support.rs"]
mod support;
mod verify;
mod wgsl;

use libtest_mimic::{Arguments, Trial};

use case::{Case, Due};

fn main() {
    let mut trials = Vec::new();
    for case in Case::all() {
        trials.push(Trial::test(format!("glsl::{}", case.name), move || glsl::check(case)));
        trials.push(Trial::test(format!("wgsl::{}", case.name), move || wgsl::check(case)));
        if case.outcome == Due::Translates {
            trials.push(Trial::test(format!("dialects::{}", case.name), move || {
                dialects::check(case)
            }));
            trials.push(Trial::test(format!("verify::{}", case.name), move || verify::check(case)));
        }
        if verify::miscompiled(case).exists() {
            let name = format!("miscompiled::{}", case.name);
            trials.push(Trial::test(name, move || verify::check_miscompiled(case)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
