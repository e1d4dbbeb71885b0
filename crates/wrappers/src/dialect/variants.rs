//! Joins the texts that one file has under the macros of each `#pragma kernel` into one library.
//!
//! A declaration that is the same in all texts is kept once. One that differs, or that uses one that
//! differs, is repeated with the name of a kernel that needs it as a suffix: `scaled_Negated`.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use model::Refusal;

use super::Respellings;
use crate::declarations;
use crate::scopes::{Bodies, Place, Scopes};
use crate::syntax::ChunkKind;
use crate::tokens::Preprocessed;

/// The preprocessed text under one set of macros, and the kernels that ask for that set.
pub struct Variant {
    pub text: String,
    pub kernels: Vec<String>,
}

/// The tokens that are kept or left out together: a declaration, or a whole `cbuffer`.
struct Bundle<'a> {
    range: Range<usize>,
    names: Vec<&'a str>,
}

/// Joins the variants into one text. It keeps all of the first, and of each other what its kernels use.
pub fn joined(variants: &[Variant], entry: &str) -> Result<String, Refusal> {
    // For each declared name, its versions so far: the text of all that it uses, and the name it was given.
    let mut known: HashMap<String, Vec<(Vec<String>, String)>> = HashMap::new();
    let mut whole = String::new();
    for (number, variant) in variants.iter().enumerate() {
        let tokens = Preprocessed::new(&variant.text, entry).into_tokens()?;
        let parsed = declarations::parse(&tokens);
        let scopes = Scopes::new(&tokens, &parsed, Bodies::Read);
        let (bundles, global) = (bundles(&scopes), |token| global(&scopes, token));
        let mut declaring: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, bundle) in bundles.iter().enumerate() {
            bundle.names.iter().for_each(|name| declaring.entry(name).or_default().push(index));
        }
        let reach = |names: Vec<&str>| -> BTreeSet<usize> {
            let of_name = |name: &str| declaring.get(name).cloned().unwrap_or_default();
            let words = |bundle: usize| bundles[bundle].range.clone().filter_map(global);
            let uses = |&bundle: &usize| words(bundle).flat_map(of_name);
            model::graph::reach(names.into_iter().flat_map(of_name), uses).collect()
        };
        let is_foreign = |name: &str| {
            let lists = |other: &Variant| other.kernels.iter().any(|kernel| kernel == name);
            !lists(variant) && variants.iter().any(lists)
        };
        let wanted = reach(match number {
            0 => declaring.keys().copied().filter(|name| !is_foreign(name)).collect(),
            _ => variant.kernels.iter().map(String::as_str).collect(),
        });
        let (mut renames, mut fresh) = (HashMap::new(), BTreeSet::new());
        for &name in wanted.iter().flat_map(|&bundle| &bundles[bundle].names) {
            let used = reach(vec![name]).into_iter();
            let identity =
                Vec::from_iter(used.map(|bundle| tokens.spell(bundles[bundle].range.clone())));
            let versions = known.entry(name.to_owned()).or_default();
            let given =
                versions.iter().find(|(own, _)| *own == identity).map(|(_, given)| given.clone());
            let given = given.unwrap_or_else(|| {
                let mut given = name.to_owned();
                if !versions.is_empty() || is_foreign(name) {
                    given += &format!("_{}", variant.kernels[0]);
                }
                versions.push((identity, given.clone()));
                fresh.insert(name);
                given
            });
            renames.insert(name, given);
        }
        let mut changes = Respellings::new();
        for bundle in bundles.iter().filter(|bundle| !bundle.names.is_empty()) {
            let is_kept = bundle.names.iter().any(|name| fresh.contains(name));
            for index in bundle.range.clone() {
                let text = match is_kept {
                    true => global(index).and_then(|name| renames.get(name)).cloned(),
                    false => Some(String::new()),
                };
                changes.extend(text.map(|text| (index, text)));
            }
        }
        whole += tokens.replace_in(&variant.text, changes.into_iter()).trim_end_matches('\0');
        whole.push('\n');
    }
    Ok(whole)
}

/// The token's text, unless it is a swizzle, a member or a local, which may share a global's name.
fn global<'a>(scopes: &Scopes<'_, 'a>, token: usize) -> Option<&'a str> {
    let is_inner = scopes.named(token).is_some_and(|it| it.place != Place::Namespace);
    (!is_inner && scopes.tokens.before(token) != ".").then(|| scopes.tokens.text(token))
}

fn bundles<'a>(scopes @ &Scopes { tokens, parsed, .. }: &Scopes<'_, 'a>) -> Vec<Bundle<'a>> {
    let (mut bundles, mut is_in_buffer): (Vec<Bundle>, _) = (Vec::new(), false);
    for chunk in &parsed.chunks {
        let mut names = Vec::from_iter(chunk.declares.iter().filter_map(|&at| global(scopes, at)));
        let is_edge = chunk.kind == ChunkKind::BufferEdge;
        match bundles.last_mut().filter(|_| is_in_buffer) {
            Some(buffer) => {
                buffer.range.end = chunk.range.end;
                buffer.names.extend(names);
            }
            None => {
                let keyword = tokens.find(chunk.range.clone(), &["cbuffer", "tbuffer"]);
                names.extend(is_edge.then(|| tokens.text(keyword + 1)));
                bundles.push(Bundle { range: chunk.range.clone(), names });
            }
        }
        is_in_buffer ^= is_edge;
    }
    bundles
}
