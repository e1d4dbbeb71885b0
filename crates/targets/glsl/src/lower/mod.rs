//! Expresses in ES 3.00 what it lacks.

pub mod builtins;
pub mod endless;
mod helpers;
pub mod levels;
mod reads;
pub mod rows;
mod sampler_uniforms;
pub mod samplers;
pub mod steps;
