//! Runs a library's HLSL and its translation on the same inputs and compares them.
//!
//! The HLSL runs as DXIL, through dxil-spirv, on SwiftShader's Vulkan, so of dxc it shares only the
//! front end with the translation. GLSL and WGSL run in Chromium, on SwiftShader too.
//! `docs/verify.md` gives the acceptance rule.

mod case;
mod check;
mod compare;
mod constants;
mod inputs;
mod mutation;
mod port;
mod reference;
mod report;
mod run;
mod runner;
mod settings;
mod shape;
mod shrink;
mod side;
mod slots;
mod subject;
mod texture;
mod tokens;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;

use model::options::{Language, Matrices};
use registry::{Function, Translation};

pub use mutation::{Fate, Mutant, mutate};
pub use reference::{run_pixel_shader, serve_vulkan};
pub use report::{Example, FORMAT, Finding, Report, Verdict};
pub use run::run;
pub use settings::{Settings, Tolerance};

/// Starts the error for HLSL that fails on its way to the driver even when nothing calls it.
pub const CANNOT_BE_RUN: &str = "the library cannot be run";

/// What to verify, and how.
pub struct Job<'a> {
    pub translation: &'a Translation,
    /// The library as dxc's preprocessor leaves it.
    pub hlsl: &'a str,
    /// A hand-written file to check in place of the translation.
    pub against: Option<&'a Path>,
    /// How the translation keeps its matrices.
    pub matrices: Matrices,
    /// The hand-written file keeps them by columns, whatever the translation does.
    pub transposed: bool,
    pub settings: &'a Settings,
    /// Only functions whose name holds one of these. All, when there is none.
    pub filters: &'a [String],
    /// The translation promises HLSL's NaN rules, so NaN and infinity are among the inputs.
    pub exact_nan: bool,
    /// How long one side may take over one function's samples.
    pub limit: Duration,
    pub workers: usize,
    /// A folder for the shaders that are written.
    pub scratch: &'a Path,
    pub host: &'a dyn Host,
}

impl Job<'_> {
    fn language(&self) -> Language {
        self.translation.library.language
    }

    fn folder_of(&self, worker: usize) -> PathBuf {
        self.scratch.join(format!("worker-{worker}"))
    }

    fn selects(&self, function: &Function) -> bool {
        is_selected(function, self.filters)
    }
}

pub fn is_selected(function: &Function, filters: &[String]) -> bool {
    filters.is_empty() || filters.iter().any(|filter| is_named(function, filter))
}

fn is_named(function: &Function, filter: &str) -> bool {
    [Some(&function.hlsl_name), function.target_name.as_ref()]
        .iter()
        .flatten()
        .any(|name| name.contains(filter))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Dxc,
    DxilToSpirv,
    Glslang,
}

/// What the program around this crate provides.
pub trait Host: Sync {
    /// Runs a tool in `folder`. dxc also gets the package's language version, and glslang its macros.
    fn run(&self, tool: Tool, folder: &Path, arguments: &[&str]) -> Result<Output, process::Error>;

    /// A command that, given a driver's path as a last argument, calls [`serve_vulkan`].
    fn vulkan_server(&self) -> Command;

    fn progress(&self, done: usize, total: usize);
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A wrong setting or argument.
    #[error("{0}")]
    Usage(String),
    /// The browser, the driver or a compiler is missing or broken.
    #[error("{0}")]
    Tool(String),
    /// The HLSL or the text under test as a whole cannot be run.
    #[error("{0}")]
    Refused(String),
    #[error("cannot write a temporary file: {0}")]
    Io(#[from] std::io::Error),
}

impl From<runners::Error> for Error {
    fn from(error: runners::Error) -> Error {
        Error::Tool(error.to_string())
    }
}
