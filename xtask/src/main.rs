//! The `shaderport` command line, which `cargo xtask` runs too.

use driver::{eprintln, exit, print};

/// Tidying the GLSL is mostly small allocations, which this makes markedly cheaper. It is C, so with
/// it the Windows build could be linted only where Microsoft's compiler is.
#[cfg(not(windows))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    toolchain::driver::run_if_asked();
    let status = match xtask::run().and(print::finish()) {
        Ok(()) => 0,
        Err(error) => {
            if !error.is::<exit::Reported>() {
                eprintln!("error: {error:#}");
            }
            exit::status(&error)
        }
    };
    // The allocator would spend milliseconds in handing back its memory.
    toolchain::exit_at_once(status.into())
}
