//! Which declarations keep Direct3D's result where the target leaves it undefined.

use std::collections::HashSet;

use ir::{Id, Program};
use model::Unmatched;
use model::source::Source;
use passes::exact::Exactness;

use crate::Options;

pub fn check_patterns(source: &Source, options: &Options) -> Result<(), Unmatched> {
    if options.exact.is_empty() {
        return Ok(());
    }
    let names: Vec<String> = source.items.iter().map(|item| item.qualified_name()).collect();
    Unmatched::check("--exact", "function", &options.exact, &names)
}

pub struct Exact {
    /// The declarations that are named, and all that they use: a result is only as exact as its callees.
    chosen: HashSet<Id>,
}

impl Exact {
    pub fn new(program: &Program, options: &Options) -> Exact {
        let is_named = |id: &Id| {
            let name = || Some(program.item(program.item_of(*id)?).qualified_name());
            options.exact.iter().any(|pattern| name().is_some_and(|name| pattern.matches(&name)))
        };
        let mut pending: Vec<Id> = program.module.ids().into_iter().filter(is_named).collect();
        let mut chosen = HashSet::new();
        while let Some(id) = pending.pop() {
            if chosen.insert(id) {
                pending.extend(program.uses(id));
            }
        }
        Exact { chosen }
    }

    pub fn of(&self, id: Id) -> Exactness {
        if self.chosen.contains(&id) { Exactness::Full } else { Exactness::Relaxed }
    }
}
