//! The only list of targets. A new one is a module here, a name in `Language` and an entry in [`ALL`].

mod glsl;
mod wgsl;

use std::path::Path;

use anyhow::Result;
use model::options::Language;
use registry::{Dialect, Translation};

use crate::manifest::Manifest;
use crate::pipeline::{Cache, Trace};
use crate::tools::{Tool, Tools};

/// Every target's backend, in the order of the variants of [`Language`].
pub const ALL: [&Backend; Language::ALL.len()] = [&glsl::BACKEND, &wgsl::BACKEND];

/// Prints a function between the passes, whatever the target, since the tree is nearest to GLSL.
pub(crate) const DUMP: fn(&ir::Module, &ir::Function) -> String = ::glsl::dump;

pub fn of(language: Language) -> &'static Backend {
    ALL[language as usize]
}

/// All that a build needs to know about one target.
pub struct Backend {
    pub dialect: &'static dyn Dialect,
    /// Whether the manifest's `group` affects the target's output.
    pub(crate) has_groups: bool,
    pub offers: ir::Offers,
    /// Whether a pixel's y counts from the top and clip depth runs from 0, as in Direct3D.
    pub(crate) counts_from_top: bool,
    /// Makes the value that lowers and prints one build.
    pub(crate) target: fn(&Manifest, &partition::Options) -> Box<dyn ir::Target>,
    pub(crate) compiler: Compiler,
    /// Runs the target's text in a browser, for `verify`.
    pub(crate) engine: &'static dyn verify::WebApi,
    /// Has the compiler check a whole translation.
    pub(crate) check: fn(&Workbench, &Translation) -> Result<Option<Rejection>>,
}

/// Someone else's compiler for the language, which must accept all that we write.
#[derive(Clone, Copy)]
pub(crate) enum Compiler {
    Program(Tool),
    /// A compiler that runs in this process. `error` gives the line and the text of a shader's first error.
    Linked {
        name: &'static str,
        error: fn(&str) -> Option<(usize, String)>,
    },
}

impl Compiler {
    pub fn name(self) -> String {
        match self {
            Compiler::Program(tool) => tool.to_string(),
            Compiler::Linked { name, .. } => name.to_owned(),
        }
    }
}

/// What a check may use.
pub(crate) struct Workbench<'w> {
    pub tools: &'w Tools,
    pub cache: &'w Cache,
    pub folder: &'w Path,
    pub trace: &'w Trace,
}

/// A compiler's first error in a translation.
pub(crate) struct Rejection {
    /// The index of the part, and the line in it.
    pub place: Option<(usize, usize)>,
    pub message: String,
}
