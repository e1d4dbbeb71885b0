//! WGSL, which naga checks.

use anyhow::Result;
use registry::Translation;

use super::{Backend, Compiler, Rejection, Workbench};
use crate::manifest::Manifest;

pub const BACKEND: Backend = Backend {
    dialect: wgsl::DIALECT,
    has_groups: true,
    offers: wgsl::OFFERS,
    counts_from_top: true,
    target,
    engine: &verify::WebGpu(::wgsl::DIALECT),
    compiler: Compiler::Linked { name: "naga", error },
    check,
};

fn target(manifest: &Manifest, options: &partition::Options) -> Box<dyn ir::Target> {
    let owners = options.owners.iter().filter(|_| options.parts.len() > 1);
    let parts = owners.map(|owner| options.parts[owner.unwrap_or(0)].name.clone()).collect();
    let formats = manifest.formats.iter().map(|it| (it.textures.clone(), it.format)).collect();
    let (group, keeps_going) = (manifest.group, manifest.keep_going);
    Box::new(wgsl::Wgsl::new(wgsl::Settings { group, parts, formats, keeps_going }))
}

fn error(module: &str) -> Option<(usize, String)> {
    wgsl::check(module).err().map(|rejection| (rejection.line, rejection.message))
}

/// Checks all parts as one module, which shows too that they are safe to concatenate.
fn check(bench: &Workbench, translation: &Translation) -> Result<Option<Rejection>> {
    let module = translation.texts.concat() + &wgsl::stand_ins(&translation.library);
    let Some((mut line, message)) = bench.trace.time("naga", || error(&module)) else {
        return Ok(None);
    };
    for (part, text) in translation.texts.iter().enumerate() {
        let length = text.lines().count();
        if line <= length {
            return Ok(Some(Rejection { place: Some((part, line)), message }));
        }
        line -= length;
    }
    Ok(Some(Rejection { place: None, message }))
}
