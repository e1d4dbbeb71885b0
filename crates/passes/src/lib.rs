//! Changes to the typed tree in which meaning is at stake. Each takes a valid tree and leaves one.
//!
//! [`helpers`] has the builtins that no target knows, as code in the dialect that `lift` parses.

pub mod aliasing;
pub mod columns;
pub mod computed;
pub mod helpers;
pub mod layout;
pub mod legacy;
pub mod memory;
pub mod offsets;
pub mod resources;
pub mod results;
pub mod values;
