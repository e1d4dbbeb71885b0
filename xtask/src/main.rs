//! The `shaderport` command line, which `cargo xtask` runs too.

use std::process::ExitCode;

use driver::{eprintln, exit, print};

/// Tidying the GLSL is mostly small allocations, which this makes markedly cheaper. It is C, so with
/// it the Windows build could be linted only where Microsoft's compiler is.
#[cfg(not(windows))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    toolchain::driver::run_if_asked();
    match xtask::run().and(print::finish()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            if !error.is::<exit::Reported>() {
                eprintln!("error: {error:#}");
            }
            exit::code(&error)
        }
    }
}
