//! Keeps parts safe to concatenate in a target that has no guards.
//!
//! Two parts that do not know each other each have a copy of what they share, such as a helper.
//! Every copy after the first is named for its part.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use ir::{Id, Module, NameKind};
use names::spelling::claim;

use crate::Finished;
use crate::layout::Placed;

/// For each part, the module with the names by which that part knows things.
pub fn modules<'f>(finished: &Finished<'f>, placed: &[Vec<Placed>]) -> Vec<Cow<'f, Module>> {
    let Finished { program, options, target, .. } = *finished;
    let module = &program.module;
    if target.dialect().has_preprocessor() || placed.len() == 1 {
        return vec![Cow::Borrowed(module); placed.len()];
    }
    let mut taken: HashSet<String> =
        module.ids().into_iter().map(|id| module.name(id).to_owned()).collect();
    let mut defined: HashSet<Id> = HashSet::new();
    let mut renames: Vec<HashMap<Id, String>> = Vec::new();
    for (part, entries) in options.parts.iter().zip(placed) {
        let mut known: HashMap<Id, String> =
            part.needs.iter().flat_map(|&need| renames[need].clone()).collect();
        for id in entries.iter().filter_map(Placed::defined).filter(|&id| !defined.insert(id)) {
            let words: Vec<&str> = model::source::words(&part.name).collect();
            let wanted =
                target.legal(&format!("{}_{}", module.name(id), words.join("_")), NameKind::Global);
            known.insert(id, claim(&wanted, &mut taken));
        }
        renames.push(known);
    }
    let renamed = |known: HashMap<Id, String>| {
        let mut own = Cow::Borrowed(module);
        known.into_iter().for_each(|(id, name)| own.to_mut().set_name(id, name));
        own
    };
    renames.into_iter().map(renamed).collect()
}
