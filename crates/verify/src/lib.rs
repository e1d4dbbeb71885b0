//! Runs a library's HLSL and GLSL on the same inputs and compares them.

mod report;

pub use report::{Example, FORMAT, Finding, Report, Verdict};

/// The `[verify]` table of the manifest.
#[derive(Clone, Debug, Default, serde::Deserialize)]
pub struct Settings {}
