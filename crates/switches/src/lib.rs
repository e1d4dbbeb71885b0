//! Merges a library's GLSL under several settings of some macros into one text with `#if`s.
//!
//! Each setting is translated on its own, so nothing before this crate knows of switches. Under any
//! setting the merged text preprocesses to that setting's own declarations.

mod listing;
mod parts;
mod space;
mod weave;

use registry::Translation;

pub use space::{Settings, Space};

/// `translations` has one for each of the space's settings.
pub fn merge(space: &Space, translations: &[&Translation]) -> Translation {
    let (mut library, function_indices) = listing::merge(space, translations);
    let (texts, snippets) = parts::merge(space, translations, &function_indices);
    for (part, text) in library.parts.iter_mut().zip(&texts) {
        part.sha256 = hex::encode(<sha2::Sha256 as sha2::Digest>::digest(text));
    }
    let shaders = translations[space.default_setting()].shaders.clone();
    Translation { library, texts, snippets, shaders }
}
