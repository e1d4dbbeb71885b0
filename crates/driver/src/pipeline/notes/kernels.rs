//! What a build checks and says about kernels.

use anyhow::Result;
use model::source::{Kind, Source, words};
use model::{Memory, Unmatched};
use registry::Library;

use crate::exit::usage;
use crate::manifest::Manifest;
use crate::pipeline::reading::Reading;

/// Fails if a `--format` names no writable texture.
pub fn check_formats(manifest: &Manifest, source: &Source) -> Result<()> {
    let is_texture =
        |ty: &str| matches!(words(ty).next().and_then(Memory::of_type), Some(Memory::Texture(_)));
    let textures = source
        .items
        .iter()
        .filter(|it| matches!(&it.kind, Kind::Global(global) if is_texture(&global.ty)));
    let names = Vec::from_iter(textures.map(|item| item.qualified_name()));
    let patterns = Vec::from_iter(manifest.formats.iter().map(|choice| choice.textures.clone()));
    Unmatched::check("--format", "writable texture", &patterns, &names)
        .map_err(|it| usage(it.to_string()))
}

/// One line for each listed kernel that is missing, and for each that a default device cannot run.
pub fn notes(source: &Source, library: &Library, reading: &Reading) -> String {
    let mut text = String::new();
    for (name, _) in &reading.kernels {
        if source.items.iter().all(|item| item.name != *name) {
            text += &format!("warning: `#pragma kernel {name}` names no function\n");
        }
    }
    for kernel in &library.kernels {
        let features = kernel.needs.features.iter().map(|feature| format!("\"{feature}\""));
        let limits = kernel.needs.limits.iter().map(|(name, value)| format!("{name}: {value}"));
        let [features, limits] =
            [Vec::from_iter(features), Vec::from_iter(limits)].map(|all| all.join(", "));
        let mut options = Vec::new();
        options.extend((!features.is_empty()).then(|| format!("requiredFeatures: [{features}]")));
        options.extend((!limits.is_empty()).then(|| format!("requiredLimits: {{ {limits} }}")));
        if !options.is_empty() {
            let (name, options) = (&kernel.hlsl_name, options.join(", "));
            text += &format!("note: the kernel `{name}` needs `requestDevice({{ {options} }})`\n");
        }
    }
    text
}
