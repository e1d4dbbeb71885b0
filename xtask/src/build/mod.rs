//! The pipeline from a package's HLSL to checked GLSL.

use anyhow::{Result, bail};
use model::library::Translation;

use crate::context::Context;
use crate::package::Package;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Capacities whose sentinel length is pinned, by macro.
    pub sentinels: std::collections::BTreeMap<String, u32>,
}

/// Translates the package and writes nothing. A refusal's text holds every diagnostic.
pub fn build(_context: &Context, _package: &Package, _options: &Options) -> Result<Translation> {
    bail!("the pipeline is not written yet")
}
