//! What a run is asked to do, what it is given to do it with, and how it can fail.

use std::path::{Path, PathBuf};
use std::process::Output;
use std::time::Duration;

use model::options::{Matrices, NamePattern};
use registry::{Function, Library, Translation};
use runners::Runners;

use crate::settings::Settings;

/// What to verify, and how.
pub struct Job<'a> {
    pub translation: &'a Translation,
    /// The library's text, as dxc's preprocessor leaves it.
    pub hlsl: &'a str,
    /// A hand-written file to check in place of the translation.
    pub against: Option<&'a Path>,
    /// How the translation keeps its matrices.
    pub matrices: Matrices,
    /// The hand-written file keeps its matrices by columns, whatever the translation does.
    pub transposed: bool,
    pub settings: &'a Settings,
    /// Only functions whose name holds one of these are checked. With no filter, all are.
    pub filters: &'a [String],
    /// The patterns of `--exact` and of `--relaxed`.
    pub exact: &'a [NamePattern],
    pub relaxed: &'a [NamePattern],
    /// How long one side may take over one function's samples.
    pub limit: Duration,
    pub workers: usize,
    /// A folder for the shaders that are written.
    pub scratch: &'a Path,
    pub host: &'a dyn Services,
    pub runners: &'a Runners,
}

impl<'a> Job<'a> {
    pub(crate) fn library(&self) -> &'a Library {
        &self.translation.library
    }

    pub(crate) fn folder_of(&self, worker: usize) -> PathBuf {
        self.scratch.join(format!("worker-{worker}"))
    }

    /// Says whether the function promises Direct3D's result for NaN and infinite inputs too.
    pub(crate) fn is_exact(&self, function: &Function) -> bool {
        matches_any(self.exact, function) && !self.is_relaxed(function)
    }

    /// Says whether the function, or one that it calls, may have the bare builtins.
    pub(crate) fn is_relaxed(&self, function: &Function) -> bool {
        !self.relaxed.is_empty()
            && self.library().reached_from(function).any(|(_, it)| matches_any(self.relaxed, it))
    }

    pub(crate) fn selects(&self, function: &Function) -> bool {
        is_selected(function, self.filters)
    }
}

fn matches_any(patterns: &[NamePattern], function: &Function) -> bool {
    patterns.iter().any(|pattern| pattern.matches(&function.hlsl_name))
}

/// A filter may match a function's name in HLSL or its name in the target.
fn is_selected(function: &Function, filters: &[String]) -> bool {
    passes([&function.hlsl_name].into_iter().chain(&function.target_name), filters)
}

/// Says whether the filters select any function or program of the library.
pub fn selects_any(library: &Library, filters: &[String]) -> bool {
    library.functions.iter().any(|function| is_selected(function, filters))
        || library.programs.iter().any(|program| is_selected_program(program, filters))
}

/// A filter may match a program's own name, or that of either of its two functions.
pub(crate) fn is_selected_program(program: &registry::Program, filters: &[String]) -> bool {
    passes([&program.name, &program.vertex.hlsl_name, &program.pixel.hlsl_name], filters)
}

fn passes<'n>(names: impl IntoIterator<Item = &'n String>, filters: &[String]) -> bool {
    filters.is_empty() || names.into_iter().any(|name| filters.iter().any(|it| name.contains(it)))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Dxc,
    DxilToSpirv,
    Glslang,
}

/// What the program around this crate provides.
pub trait Services: Sync {
    /// Runs a tool in `folder`. dxc also gets the package's language version, and glslang its macros.
    fn run(&self, tool: Tool, folder: &Path, arguments: &[&str]) -> Result<Output, process::Error>;

    fn progress(&self, done: usize, total: usize);
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A setting or an argument is wrong.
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
