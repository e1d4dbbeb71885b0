//! The description of a shader library that every stage shares.
//!
//! [`source`] is what the HLSL declares, and [`shard`] ties one compiled piece of it to those
//! declarations.

mod feature;
pub mod graph;
mod intrinsics;
pub mod macros;
pub mod memory;
mod opaque;
pub mod options;
pub mod program;
mod refusal;
mod resource;
pub mod semantic;
pub mod shard;
pub mod source;
mod types;
mod unmatched;
mod wgsl;
pub mod written;

pub use feature::Feature;
pub use intrinsics::is_intrinsic;
pub use opaque::{Opaque, Shape, Texture};
pub use refusal::{Refusal, RefusalKind};
pub use resource::{Memory, MemoryAccess};
pub use types::{Direction, Length, Scalar, Type, TypeOf};
pub use unmatched::{Unmatched, nearest};
