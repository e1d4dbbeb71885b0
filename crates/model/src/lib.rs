//! The description of a shader library that every stage shares.

pub mod library;
mod types;

pub use types::{Direction, Length, Scalar, Type};
