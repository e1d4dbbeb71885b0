//! What the tokens say about kernels, and about the memory and the operations that only they have.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use model::source::{Global, Item, ItemId, Kind, Source, Storage, words};
use model::{Feature, Memory, Refusal};

use crate::syntax::Syntax;
use crate::tokens::Tokens;

/// The tokens of a function's `numthreads(x, y, z)`.
pub(crate) fn numthreads(tokens: &Tokens, syntax: &Syntax) -> Option<Range<usize>> {
    let is_it = |&index: &usize| {
        tokens.text(index).eq_ignore_ascii_case("numthreads") && tokens.text(index + 1) == "("
    };
    (syntax.range.start..syntax.head).find(is_it).map(|word| word..tokens.skip(word + 1))
}

/// The feature that a reserved word needs, if it is one that a target with kernels translates.
pub(crate) fn feature(word: &str) -> Option<Feature> {
    let is_lanes = word.starts_with("Wave") || word.starts_with("Quad");
    Some(match Memory::of_type(word) {
        Some(memory) if memory.is_writable() => Feature::WritableResources,
        Some(_) => Feature::Buffers,
        None if word.contains("MemoryBarrier") => Feature::Barriers,
        None if word.starts_with("Interlocked") && !word.ends_with("64") => Feature::Atomics,
        None if is_lanes && !word.starts_with("WaveM") => Feature::Lanes,
        None => return None,
    })
}

/// The kind of a global that is a buffer or a writable texture.
pub(crate) fn memory_of(global: &Global) -> Option<Memory> {
    Memory::of_type(words(&global.ty).next()?)
}

/// The names of the `groupshared` variables.
pub(crate) fn group_shared(items: &[Item]) -> BTreeSet<String> {
    let is_shared = |item: &&Item| item.storage() == Some(Storage::GroupShared);
    items.iter().filter(is_shared).map(|item| item.name.clone()).collect()
}

/// Finds [`model::source::Source::memory_uses`]. `is_declared` says whether the library declares a name.
pub(crate) fn uses(
    tokens: &Tokens,
    source: &Source,
    syntax: &[Syntax],
    is_declared: impl Fn(&str) -> bool,
) -> BTreeMap<ItemId, Vec<Refusal>> {
    let mut globals = BTreeMap::new();
    for item in &source.items {
        let Kind::Global(global) = &item.kind else { continue };
        let own =
            words(&global.ty).next().filter(|_| memory_of(global).is_some()).and_then(feature);
        let (what, needed) = match own {
            Some(needed) => (format!("is a `{}`, and needs {needed}", global.ty), needed),
            None if global.storage == Storage::GroupShared => {
                ("is `groupshared`".to_owned(), Feature::GroupShared)
            }
            None => continue,
        };
        let file = &source.files[item.at.file].name;
        let message = format!("`{}` ({file}:{}) {what}", item.name, item.at.line);
        globals.insert(item.name.as_str(), (message, needed));
    }
    let mut found = BTreeMap::new();
    for (id, syntax) in syntax.iter().enumerate() {
        let mention = |(index, word): (usize, &str)| {
            let (message, needed) = match globals.get(word) {
                Some(global) if tokens.before(index) != "." => global.clone(),
                _ => {
                    let is_used =
                        matches!(tokens.text(index + 1), "(" | "<") || tokens.is_word(index + 1);
                    let needed = feature(word).filter(|_| is_used && !is_declared(word))?;
                    (format!("`{word}` needs {needed}"), needed)
                }
            };
            Some(tokens.refusal(index, message).with_feature(needed))
        };
        let mentions = Vec::from_iter(tokens.words(syntax.range.clone()).filter_map(mention));
        if !mentions.is_empty() || numthreads(tokens, syntax).is_some() {
            found.insert(id, mentions);
        }
    }
    found
}
