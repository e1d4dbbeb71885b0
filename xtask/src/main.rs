//! The `shaderport` command line, which `cargo xtask` runs too.

// First, because the modules below use its macros.
#[macro_use]
mod print;

mod bench;
mod commands;
mod committed;
mod context;
mod exit;
mod files;
mod manifest;
mod output;
mod package;
mod pipeline;
mod probing;
mod tools;
mod verdicts;
mod watch;
mod workspace;

use std::process::ExitCode;

/// Tidying the GLSL is mostly small allocations, which this makes markedly cheaper. It is C, so with
/// it the Windows build could be linted only where Microsoft's compiler is.
#[cfg(not(windows))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    toolchain::driver::run_if_asked();
    match commands::run().and(print::finish()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            if !error.is::<exit::Reported>() {
                eprintln!("error: {error:#}");
            }
            exit::code(&error)
        }
    }
}
