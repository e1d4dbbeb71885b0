//! The registry's snippets: each declaration's own text, with the snippets that it needs.

use std::collections::HashMap;

use ir::{FunctionId, Id};
use registry::Snippet;

use crate::Finished;
use crate::layout::Placed;

/// `printed` has each entry with its text, and `functions` the id of each of the registry's functions.
pub fn describe(
    finished: &Finished,
    printed: Vec<(&Placed, String)>,
    functions: &[Option<FunctionId>],
) -> Vec<Snippet> {
    let program = finished.program;
    let mut indices: HashMap<Id, Vec<usize>> = HashMap::new();
    for (index, id) in printed.iter().filter_map(|(entry, _)| entry.id()).enumerate() {
        indices.entry(id).or_default().push(index);
    }
    let function_of: HashMap<Id, usize> = functions
        .iter()
        .enumerate()
        .filter_map(|(index, id)| Some(((*id)?.into(), index)))
        .collect();
    let mut snippets = Vec::new();
    for (entry, text) in printed {
        let Some(id) = entry.id() else { continue };
        let function = entry.defined().and_then(|id| function_of.get(&id).copied());
        let mut uses = Vec::new();
        for all in finished.uses(id).iter().filter_map(|used| indices.get(used)) {
            // A prototype that comes later than this snippet is of no use to it.
            uses.extend(
                all.iter().filter(|&other| *other < snippets.len() || Some(other) == all.last()),
            );
        }
        let name = program.module.name(id).to_owned();
        snippets.push(Snippet { text, name, function, uses });
    }
    snippets
}
