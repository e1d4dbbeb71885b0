//! The passes. `prepare` in the crate's root gives their order.

pub mod by_value;
pub mod capabilities;
pub mod capacity;
pub mod constant_outputs;
pub mod entry;
pub mod initialisers;
pub mod isolate;
pub mod memory;
pub mod names;
pub mod operations;
pub mod pin;
pub mod support;
pub mod sweep;
pub mod textures;
