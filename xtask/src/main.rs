//! The `shaderport` command line, which `cargo xtask` runs too.

mod bench;
mod commands;
mod committed;
mod context;
mod exit;
mod files;
mod manifest;
mod package;
mod pipeline;
mod probing;
mod tools;
mod verdicts;
mod watch;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

/// Tidying the GLSL is mostly small allocations, which this makes markedly cheaper.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    toolchain::driver::run_if_asked();
    let cli = commands::Cli::parse();
    match cli.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            if !error.is::<exit::Reported>() {
                eprintln!("error: {error:#}");
            }
            exit::code(&error)
        }
    }
}
