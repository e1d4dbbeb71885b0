//! For which inputs each declaration must give Direct3D's result.

use std::collections::HashMap;

use ir::{Id, Program};
use model::Unmatched;
use model::graph::reach;
use model::options::NamePattern;
use model::source::Source;
use passes::values::Strictness;

use crate::Options;

pub fn check_patterns(source: &Source, options: &Options) -> Result<(), Unmatched> {
    if options.exact.is_empty() && options.relaxed.is_empty() {
        return Ok(());
    }
    let names: Vec<String> = source.items.iter().map(|item| item.qualified_name()).collect();
    Unmatched::check("--exact", "function", &options.exact, &names)?;
    Unmatched::check("--relaxed", "function", &options.relaxed, &names)
}

/// The declarations that `--exact` or `--relaxed` applies to.
///
/// `--exact` extends to all that a function uses, since a result is only as exact as its callees.
/// `--relaxed` does not, since the consumer may call those too. Where both apply, the pattern
/// that spells more of a name wins, so either can make an exception to the other's `*`.
pub struct StrictnessChoices(HashMap<Id, Strictness>);

impl StrictnessChoices {
    pub fn new(program: &Program, options: &Options) -> StrictnessChoices {
        let mut named: Vec<(usize, Strictness, Id)> = Vec::new();
        for (patterns, strictness) in
            [(&options.relaxed, Strictness::Relaxed), (&options.exact, Strictness::Exact)]
        {
            for id in program.module.ids().into_iter().filter(|_| !patterns.is_empty()) {
                let Some(item) = program.item_of(id) else { continue };
                let name = program.item(item).qualified_name();
                let matching = patterns.iter().filter(|pattern| pattern.matches(&name));
                named.extend(matching.map(weight).max().map(|weight| (weight, strictness, id)));
            }
        }
        named.sort_by_key(|&(weight, ..)| weight);
        let mut chosen = HashMap::new();
        for (_, strictness, id) in named.into_iter().rev() {
            let spreads = |id: &Id| strictness == Strictness::Exact && !chosen.contains_key(id);
            let uses = |id: &Id| spreads(id).then(|| program.uses(*id)).into_iter().flatten();
            for id in Vec::from_iter(reach([id], uses)) {
                chosen.entry(id).or_insert(strictness);
            }
        }
        StrictnessChoices(chosen)
    }

    pub fn of(&self, id: Id) -> Strictness {
        let StrictnessChoices(chosen) = self;
        chosen.get(&id).copied().unwrap_or(Strictness::Finite)
    }
}

/// A whole name outweighs any pattern with a `*`.
fn weight(pattern: &NamePattern) -> usize {
    let text = pattern.as_str();
    if text.contains('*') { text.replace('*', "").len() } else { usize::MAX }
}
