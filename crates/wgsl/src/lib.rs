//! The WGSL target.

mod check;

pub use check::{Rejection, check};
