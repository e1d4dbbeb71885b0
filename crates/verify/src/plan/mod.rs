//! What to run: a case for each call, the values that it reads and writes, and its samples.

mod batches;
pub mod buffer;
mod case;
pub mod constants;
pub mod functions;
mod input;
mod kernel;
mod misspellings;
mod samples;
mod scenes;
mod seed;
mod setups;
mod shape;
mod slots;
mod texture;
mod upload;

pub use batches::batches;
pub use case::Case;
pub use input::{InputWord, value_of};
pub use kernel::{Kernel, KernelStorage, widened};
pub use samples::SampleSource;
pub use scenes::{ProgramPlan, SCENES, SIZE, Scene};
pub use setups::{SETUPS, Setup};
pub use shape::{Field, ValueShape, placed};
pub use slots::{Slot, SlotRole, Values};
pub use texture::{OpaqueValue, sampler};
pub use upload::{UniformPiece, pieces, uniform_buffers};
