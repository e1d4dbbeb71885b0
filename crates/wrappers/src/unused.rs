//! Cuts what the host declares, in a prelude or built in, down to what the library mentions.

use std::collections::{HashMap, HashSet};

use model::Refusal;
use model::source::{File, FileOrigin, Function, words};

use crate::declarations::{self, Parsed};
use crate::syntax::ChunkKind;
use crate::tokens::{Preprocessed, Tokens};

/// `text` without the host's declarations that the library never mentions, and without the built-in ones
/// that the library declares itself. Every line keeps its number. `preprocessed` is made from `text`.
///
/// With `roots`, the library's own declarations go too, except its uniforms and what those functions use.
pub fn without_unused(
    text: &str,
    preprocessed: Preprocessed,
    files: &[File],
    roots: Option<&[String]>,
) -> Result<String, Refusal> {
    let tokens = preprocessed.into_tokens()?;
    let parsed = declarations::parse(&tokens);
    let chunks = Chunks { tokens: &tokens, parsed: &parsed, files };
    let used = chunks.used(&chunks.superseded(), roots);
    let unused = parsed.chunks.iter().enumerate().filter(|(index, _)| !used.contains(index));
    let dropped = unused.flat_map(|(_, chunk)| chunk.range.clone());
    Ok(tokens.replace_in(text, dropped.map(|index| (index, " "))))
}

struct Chunks<'c, 'a> {
    tokens: &'c Tokens<'a>,
    parsed: &'c Parsed,
    files: &'c [File],
}

impl<'a> Chunks<'_, 'a> {
    fn origin(&self, chunk: usize) -> FileOrigin {
        self.files[self.tokens.at(self.parsed.chunks[chunk].range.start).file].origin
    }

    fn names(&self, chunk: usize) -> impl Iterator<Item = &'a str> {
        self.parsed.chunks[chunk].declares.iter().map(|&name| self.tokens.text(name))
    }

    fn mentions(&self, chunk: usize) -> impl Iterator<Item = &'a str> {
        let words = self.tokens.words(self.parsed.chunks[chunk].range.clone());
        words.filter(|&(index, _)| self.tokens.before(index) != ".").map(|(_, word)| word)
    }

    fn function(&self, chunk: usize) -> Option<&Function> {
        self.parsed.items[*self.parsed.chunks[chunk].items.first()?].signature()
    }

    /// The built-in struct that a built-in function reads, as `tex2D` does a `sampler2D`. Such a
    /// function belongs with its struct, and is one overload among those for other types.
    fn subject(&self, chunk: usize) -> Option<&str> {
        let ty = &self.function(chunk)?.parameters.first()?.ty;
        let is_built_in = |file: usize| self.files[file].origin == FileOrigin::BuiltIn;
        let mut built_in = self.parsed.items.iter().take_while(|item| is_built_in(item.at.file));
        let is_subject = self.origin(chunk) == FileOrigin::BuiltIn
            && built_in.any(|item| item.name == *ty && item.is_struct());
        is_subject.then_some(ty)
    }

    /// The built-in declarations that the user's files or a later header make too, and those that depend on them.
    fn superseded(&self) -> HashSet<usize> {
        let mut own: HashMap<&str, Vec<usize>> = HashMap::new();
        let mut depth = 0;
        for (index, chunk) in self.parsed.chunks.iter().enumerate() {
            match chunk.kind {
                ChunkKind::OpenNamespace => depth += 1,
                ChunkKind::CloseNamespace => depth -= 1,
                _ if depth > 0 => {}
                _ => self.names(index).for_each(|name| own.entry(name).or_default().push(index)),
            }
        }
        let (mut superseded, mut gone) = (HashSet::new(), HashSet::new());
        for index in 0..self.parsed.chunks.len() {
            if self.origin(index) != FileOrigin::BuiltIn {
                continue;
            }
            let mut rivals = self.names(index).filter_map(|name| own.get(name)).flatten();
            let is_rival =
                |rival: usize| rival > index || self.origin(rival) != FileOrigin::BuiltIn;
            let is_lost = |word: &str| {
                let is_here = |other: &usize| *other < index && !superseded.contains(other);
                gone.contains(word) && !own.get(word).into_iter().flatten().any(is_here)
            };
            if rivals.any(|&rival| is_rival(rival) && self.clashes(index, rival))
                || self.mentions(index).any(is_lost)
            {
                superseded.insert(index);
                if self.function(index).is_none() {
                    gone.extend(self.names(index));
                }
            }
        }
        superseded
    }

    /// Whether a namesake replaces a built-in. A function with other parameters only overloads it, as in Unity.
    fn clashes(&self, built_in: usize, namesake: usize) -> bool {
        let (Some(ours), Some(theirs)) = (self.function(built_in), self.function(namesake)) else {
            return true;
        };
        let (ours, theirs) = (&ours.parameters, &theirs.parameters);
        let shared = ours.len().min(theirs.len());
        let extra = || ours[shared..].iter().chain(&theirs[shared..]);
        ours.iter().zip(theirs).all(|(our, their)| shape(&our.ty) == shape(&their.ty))
            && extra().all(|parameter| parameter.default.is_some())
    }

    /// The chunks to keep. Going by names keeps every overload, so calls resolve as in the whole text.
    fn used(&self, superseded: &HashSet<usize>, roots: Option<&[String]>) -> HashSet<usize> {
        let (mut used, mut waiting) = (HashSet::new(), Vec::new());
        let mut mentioned: HashSet<&str> =
            roots.into_iter().flatten().flat_map(|root| words(root)).collect();
        for (index, chunk) in self.parsed.chunks.iter().enumerate() {
            let is_uniform = |&item: &usize| self.parsed.items[item].is_uniform();
            // What could not be read declares nothing, and stays for dxc to explain.
            let stays =
                roots.is_none() || chunk.declares.is_empty() || chunk.items.iter().any(is_uniform);
            if chunk.kind != ChunkKind::Declaration
                || self.origin(index) == FileOrigin::Library && stays
            {
                used.insert(index);
                mentioned.extend(self.mentions(index));
            } else if !superseded.contains(&index) {
                waiting.push(index);
            }
        }
        // A declaration comes before its uses, so going backwards leaves little for another round.
        waiting.reverse();
        loop {
            let before = waiting.len();
            waiting.retain(|&index| {
                let is_root = |name: &str| roots.into_iter().flatten().any(|root| root == name);
                let is_used = self.names(index).any(|name| mentioned.contains(name))
                    && (self.subject(index).is_none_or(|subject| mentioned.contains(subject))
                        || self.names(index).any(is_root));
                if is_used {
                    used.insert(index);
                    mentioned.extend(self.mentions(index));
                }
                !is_used
            });
            if waiting.len() == before {
                return used;
            }
        }
    }
}

/// A type's name without its precision. Unity's headers may have `half3` where ours have `float3`.
fn shape(ty: &str) -> &str {
    let reals = ["float", "half", "fixed", "real", "min16float"];
    reals.iter().find_map(|real| ty.strip_prefix(real)).unwrap_or(ty)
}
