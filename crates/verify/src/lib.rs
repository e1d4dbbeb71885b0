//! Runs a library's HLSL and its translation on the same inputs and compares them.
//!
//! The HLSL runs as DXIL, through dxil-spirv, on SwiftShader's Vulkan, so of dxc it shares only the
//! front end with the translation. GLSL and WGSL run in Chromium, on SwiftShader too.
//! `docs/reference/verify.md` gives the acceptance rule.
//!
//! Each folder uses only those above it in this list:
//!
//! - `report` is what a run found.
//! - `plan` says which calls to make, and with which inputs.
//! - `harness` writes the shader that makes those calls, in any language.
//! - `reference` runs the HLSL, and `port` runs the translation or a hand-written port.
//! - `judge` runs both, compares their results, and explains a difference.

mod harness;
mod job;
mod judge;
mod plan;
mod port;
mod reference;
mod report;
mod run;
mod settings;
mod tokens;

pub use job::{Error, Job, Services, Tool, selects_any};
pub use judge::CANNOT_BE_RUN;
pub use port::{WebApi, WebGl, WebGpu};
pub use report::{Example, Fate, Finding, Mutant, Picture, Report, Verdict};
pub use run::{mutate, run};
pub use settings::{Settings, Tolerance};
