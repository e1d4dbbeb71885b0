//! `print!`, `println!` and `eprintln!` in place of those that panic.
//!
//! When the reader has gone, as `head` does, the command goes on in silence, so that its files and
//! its exit status are still right. Any other failure of standard output is an error at the end.

pub mod spinner;

use std::fmt::Arguments;
use std::io::{self, Write};
use std::sync::OnceLock;

use anyhow::{Result, bail};

static FAILURE: OnceLock<io::Error> = OnceLock::new();

#[macro_export]
macro_rules! print {
    ($($words:tt)*) => { $crate::print::to_stdout(format_args!($($words)*)) };
}

#[macro_export]
macro_rules! println {
    ($($words:tt)*) => { $crate::print!("{}\n", format_args!($($words)*)) };
}

#[macro_export]
macro_rules! eprintln {
    ($($words:tt)*) => { $crate::print::to_stderr(format_args!("{}\n", format_args!($($words)*))) };
}

pub fn to_stdout(text: Arguments) {
    note(spinner::around(|| io::stdout().write_fmt(text)));
}

pub fn to_stderr(text: Arguments) {
    // There is nowhere left to report that this failed.
    let _ = spinner::around(|| io::stderr().write_all(text.to_string().as_bytes()));
}

/// Takes note of how a write to standard output went.
pub fn note(written: io::Result<()>) {
    if let Err(error) = written
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        let _ = FAILURE.set(error);
    }
}

/// Fails if some of the output was lost.
pub fn finish() -> Result<()> {
    note(io::stdout().flush());
    match FAILURE.get() {
        Some(error) => bail!("cannot write to standard output: {error}"),
        None => Ok(()),
    }
}
