//! Which statics a call can reach. A shard has only a stub of the callee, so its tree cannot tell.
//!
//! This goes by names alone, which can only find too much: namesakes count as one function.

use std::collections::{BTreeSet, HashMap, HashSet};

use model::Memory;
use model::source::{Item, Kind, Storage};

use crate::kernels;
use crate::syntax::Syntax;
use crate::tokens::Tokens;

/// Stands for a method's own object.
pub(crate) const OBJECT: &str = "this";
/// Stands for all buffers and writable textures.
pub(crate) const MEMORY: &str = Memory::WINDOW;

#[derive(Clone, Debug, Default)]
pub(crate) struct Reach {
    /// The statics that the function may read or write. Its static locals go by the function's own name.
    pub mentioned: BTreeSet<String>,
    /// The statics that are plainly assigned, which decide only whether the author is warned.
    pub assigned: BTreeSet<String>,
}

/// Finds the statics that each function reaches, by the function's name. One that reaches none has no entry.
pub(crate) fn reach(tokens: &Tokens, items: &[Item], syntax: &[Syntax]) -> HashMap<String, Reach> {
    let mut statics = HashSet::new();
    let mut writable = HashSet::new();
    let mut members = HashSet::new();
    let mut functions = Vec::new();
    for (item, syntax) in items.iter().zip(syntax) {
        match &item.kind {
            Kind::Global(global) => match global.storage {
                Storage::Static | Storage::GroupShared => drop(statics.insert(item.name.as_str())),
                Storage::Uniform => {
                    let is_writable = kernels::memory_of(global).is_some_and(Memory::is_writable);
                    writable.extend(is_writable.then_some(item.name.as_str()))
                }
                Storage::Const | Storage::Enumerator | Storage::Macro(_) => {}
            },
            Kind::Struct(declared) => {
                members.extend(declared.members.iter().map(|member| member.name.as_str()))
            }
            Kind::Function(_) | Kind::Prototype(..) => functions.push((item, syntax)),
        }
    }
    let mut reach: HashMap<String, Reach> = HashMap::new();
    for &(item, syntax) in &functions {
        for (index, word) in tokens.words(syntax.name + 1..syntax.range.end) {
            let is_local = word == "static"
                && tokens.text(index + 1) != "const"
                && tokens.before(index) != "const";
            let is_own_member = item.owner.is_some()
                && (word == OBJECT || members.contains(word) && tokens.before(index) != ".");
            if is_local || statics.contains(word) {
                let own = reach.entry(item.name.clone()).or_default();
                let name = if is_local { &item.name } else { word };
                own.mentioned.insert(name.to_owned());
                own.assigned
                    .extend((is_local || is_assigned(tokens, index)).then(|| name.to_owned()));
            } else if writable.contains(word)
                || Memory::of_type(word).is_some_and(Memory::is_writable)
            {
                reach.entry(item.name.clone()).or_default().mentioned.insert(MEMORY.to_owned());
            } else if is_own_member && is_assigned(tokens, index) {
                reach.entry(item.name.clone()).or_default().assigned.insert(OBJECT.to_owned());
            }
        }
    }
    if !reach.is_empty() {
        spread(&mut reach, tokens, &functions);
    }
    reach
}

/// Gives each function what its callees reach.
fn spread(reach: &mut HashMap<String, Reach>, tokens: &Tokens, functions: &[(&Item, &Syntax)]) {
    let mut callers: HashMap<&str, HashSet<&str>> =
        functions.iter().map(|(item, _)| (item.name.as_str(), HashSet::new())).collect();
    // An operator is called without its name, so anything may call it.
    let operators: Vec<&str> =
        callers.keys().copied().filter(|name| name.starts_with("operator")).collect();
    for (item, syntax) in functions {
        let words = tokens.words(syntax.name + 1..syntax.range.end).map(|(_, word)| word);
        for word in words.chain(operators.iter().copied()) {
            if let Some(callers) = callers.get_mut(word) {
                callers.insert(&item.name);
            }
        }
    }
    let mut pending: Vec<&str> =
        callers.keys().copied().filter(|&name| reach.contains_key(name)).collect();
    while let Some(callee) = pending.pop() {
        let theirs = reach[callee].clone();
        for &caller in &callers[callee] {
            let own = reach.entry(caller.to_owned()).or_default();
            if !theirs.mentioned.is_subset(&own.mentioned)
                || !theirs.assigned.is_subset(&own.assigned)
            {
                own.mentioned.extend(theirs.mentioned.iter().cloned());
                own.assigned.extend(theirs.assigned.iter().cloned());
                pending.push(caller);
            }
        }
    }
}

pub(crate) fn is_assigned(tokens: &Tokens, name: usize) -> bool {
    let (mut start, mut after) = (tokens.path_start(name), name + 1);
    while matches!(tokens.text(after), "." | "[" | ")") {
        match tokens.text(after) {
            "." => after += 2,
            "[" => after = tokens.skip(after),
            _ if tokens.before(start) != "(" || tokens.follows_a_type(start - 1) => break,
            _ => (start, after) = (start - 1, after + 1),
        }
    }
    let (before, after) =
        (tokens.spell(start.saturating_sub(2)..start), tokens.spell(after..after + 3));
    let operators = ["++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];
    matches!(before.as_str(), "++" | "--")
        || after.starts_with('=') && !after.starts_with("==")
        || operators.iter().any(|operator| after.starts_with(operator))
}
