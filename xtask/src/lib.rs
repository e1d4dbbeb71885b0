//! The commands of `shaderport`. They are a library so that the tests can read flags as the program does.

// Its `println!` and `eprintln!` take the place of those that panic.
#[macro_use]
extern crate driver;

mod arguments;
mod bench;
mod commands;
mod watch;
mod workspace;

pub use arguments::LibraryFlags;
pub use commands::{interface, run};
