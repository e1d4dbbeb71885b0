//! The shader that calls a batch of cases, in any of the languages, and the words that go in and out.
//!
//! In all text here and in a [`HarnessDialect`], `$` stands for a prefix that the library does not use. A
//! dialect's template fills `$in` from a [`Draw`]'s words, runs `$call`, and yields `$out`. It declares
//! `$float`, `$from_float` and their like, which turn a word into a scalar and back.

mod body;
mod dialect;
mod shader;
mod side;

pub use dialect::{HarnessDialect, target_call};
pub use shader::{calls, fill_in, load_uniform, stand_ins};
pub use side::{Draw, Fault, Gap, Grid, Header, PARTED, PATIENCE, SampleResult, Side, Texts};
