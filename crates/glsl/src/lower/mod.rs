//! Expresses in ES 3.00 what it lacks.

pub mod builtins;
mod helpers;
pub mod rows;
pub mod samplers;
