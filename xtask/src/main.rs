//! The `shaderport` command line, which `cargo xtask` runs too.

use driver::{eprintln, exit, print};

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
