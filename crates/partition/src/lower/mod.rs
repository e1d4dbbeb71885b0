//! Expresses in ES 3.00 what it lacks.

pub mod aliasing;
pub mod builtins;
pub mod helpers;
pub mod rows;
pub mod samplers;
pub mod statics;
