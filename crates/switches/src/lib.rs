//! Merges a library's GLSL under several settings of some macros into one text with `#if`s.
//!
//! Each setting is translated on its own, so nothing before this crate knows of switches. Under any
//! setting the merged text preprocesses to that setting's own declarations.

mod listing;
mod parts;
mod shaders;
mod space;
mod weave;

use registry::{Translation, sha256};

pub use space::{Settings, Space};

/// Merges the translations, of which there is one for each of the space's settings.
pub fn merge(space: &Space, translations: &[&Translation]) -> Translation {
    let (mut library, function_indices) = listing::merge(space, translations);
    let (texts, snippets) = parts::merge(space, translations, &function_indices);
    for (part, text) in library.parts.iter_mut().zip(&texts) {
        part.sha256 = sha256(text);
    }
    let shaders = shaders::merge(space, translations);
    for stage in library.programs.iter_mut().flat_map(|it| [&mut it.vertex, &mut it.pixel]) {
        if let Some(shader) =
            shaders.iter().find(|shader| stage.file.as_ref() == Some(&shader.file))
        {
            stage.sha256 = Some(sha256(&shader.text));
        }
    }
    Translation { library, texts, snippets, shaders }
}
