//! Groups cases into batches, each of which becomes one shader.

use std::collections::{HashMap, HashSet};

use registry::Translation;

use super::case::Case;

/// A batch saves starting the compilers for each function, but their time grows faster than its size.
const BATCH_CASES: usize = 32;
const BATCH_BYTES: usize = 24_000;
/// This many textures and samplers are well within what a browser lets one shader use.
const BATCH_RESOURCES: usize = 12;

/// Splits the cases by the size that their code has once the drivers have inlined it.
pub fn batches<'a, 'b>(translation: &Translation, cases: &'b [Case<'a>]) -> Vec<&'b [Case<'a>]> {
    let functions = &translation.library.functions;
    let mut sizes: HashMap<&str, usize> = HashMap::new();
    for snippet in &translation.snippets {
        let Some(function) = snippet.function.map(|index| &functions[index]) else { continue };
        let callees = function.callees.iter().map(|callee| {
            let name = callee.split('(').next().and_then(|head| head.rsplit(' ').next());
            let calls = snippet.text.matches(&format!("{}(", name.unwrap_or_default())).count();
            sizes.get(callee.as_str()).unwrap_or(&0).saturating_mul(calls)
        });
        let size = callees.fold(snippet.text.len(), usize::saturating_add);
        sizes.extend(function.target_signature.as_deref().map(|signature| (signature, size)));
    }
    let (mut batches, mut start, mut bytes) = (Vec::new(), 0, 0usize);
    for (at, case) in cases.iter().enumerate() {
        let signature = case.function.target_signature.as_deref().unwrap_or_default();
        let size = *sizes.get(signature).unwrap_or(&0);
        let resources = cases[start..=at].iter().flat_map(|case| case.values.resources());
        let resources: HashSet<_> = resources.map(|resource| &resource.target_name).collect();
        let is_full = at - start == BATCH_CASES
            || bytes.saturating_add(size) > BATCH_BYTES
            || resources.len() > BATCH_RESOURCES;
        if at > start && is_full {
            batches.push(&cases[start..at]);
            (start, bytes) = (at, 0);
        }
        bytes = bytes.saturating_add(size);
    }
    batches.extend(cases.get(start..).filter(|rest| !rest.is_empty()));
    batches
}
