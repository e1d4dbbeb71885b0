//! Has naga parse and validate a module.

use std::error::Error;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use crate::kernels::waves::DIRECTIVE;

/// naga's first error.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{line}: {message}")]
pub struct Rejection {
    /// The line, counted from 1. It is 0 where naga names no place.
    pub line: usize,
    pub message: String,
}

/// Accepts only what WebGPU's core offers, and `subgroups` where the module enables that.
pub fn check(module: &str) -> Result<(naga::Module, ModuleInfo), Rejection> {
    // naga has all of `subgroups` except the directive and `subgroupElect`.
    let has_subgroups = module.contains(DIRECTIVE);
    let stand_in = if has_subgroups { "\nfn subgroupElect() -> bool { return true; }" } else { "" };
    let module = &(module.replace(DIRECTIVE, "\n") + stand_in);
    let line = |at: Option<naga::SourceLocation>| at.map_or(0, |at| at.line_number as usize);
    let parsed = naga::front::wgsl::parse_str(module).map_err(|error| Rejection {
        line: line(error.location(module)),
        message: error.message().to_owned(),
    })?;
    // `pack2x16float` is in the core, although naga counts it as a capability.
    let mut capabilities = Capabilities::default() | Capabilities::SHADER_FLOAT16_IN_FLOAT32;
    // The registry names the feature that such a format needs.
    capabilities |= Capabilities::STORAGE_TEXTURE_16BIT_NORM_FORMATS;
    capabilities.set(Capabilities::SUBGROUP, has_subgroups);
    match Validator::new(ValidationFlags::all(), capabilities).validate(&parsed) {
        Ok(info) => Ok((parsed, info)),
        Err(error) => {
            let outermost: &dyn Error = error.as_inner();
            let causes = std::iter::successors(Some(outermost), |&error| error.source());
            let causes: Vec<String> = causes.map(ToString::to_string).collect();
            Err(Rejection { line: line(error.location(module)), message: causes.join(": ") })
        }
    }
}
