//! What to run: a case for each call, the values that it reads and writes, and its samples.

mod batches;
pub mod buffer;
mod case;
pub mod constants;
pub mod functions;
mod input;
mod misspellings;
mod samples;
mod scenes;
mod seed;
mod shape;
mod slots;
mod texture;

pub use batches::batches;
pub use case::Case;
pub use input::{Input, value_of};
pub use samples::Sampler;
pub use scenes::{Piece, SCENES, SIZE, Scene, Subject, pieces};
pub use shape::{Field, Shape};
pub use slots::{Role, Slot};
pub use texture::{Resource, sampler};
