//! Unity takes the state of a sampler such as `my_point_clamp_sampler` from its name.

use model::source::Source;

use crate::manifest::Manifest;

/// Gives each sampler that declares no state the one that its name spells.
pub fn read_names(manifest: &Manifest, source: &mut Source) {
    for (&id, binding) in source.bindings.iter_mut().filter(|_| manifest.is_for_unity()) {
        if binding.hlsl_type.starts_with("Sampler") && binding.state.is_empty() {
            let state = super::inline_sampler(&source.items[id].name);
            binding.state.extend(state.into_iter().map(|(key, value)| (key.to_owned(), value)));
        }
    }
}
