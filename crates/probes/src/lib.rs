//! The probe matrix: its format, its expansion into cases, what each case expects, and the report.
//!
//! Nothing here starts a process or touches a file. `docs/reference/probes.md` describes the format.

mod case;
mod expand;
mod format;
pub mod judge;
pub mod report;

pub use case::{BuildKey, Case, Consumer, Define, Group, Matrix, Subject, Test, Variant};
pub use expand::{Error, PackageFacts, parse};

pub const FILE_NAME: &str = "probes.toml";
