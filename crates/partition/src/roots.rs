//! Leaves out what is wanted only where something else uses it.

use std::collections::HashSet;

use ir::{Id, Origin, Program, UseGraph};
use model::graph::reach;
use model::options::NamePattern;
use model::source::{ItemId, Source};
use model::{RefusalKind, Unmatched};

use crate::supplied;

/// Keeps what the library declares itself, and what that uses of its host. An entry point may be
/// the host's too.
pub fn keep_own(program: &mut Program, uses: &UseGraph, entry_points: &[ItemId]) {
    let source = program.source;
    let capacities =
        (0..source.capacities.len()).filter_map(|index| program.find(&Origin::Capacity(index)));
    let capacities = capacities.collect();
    keep_reached(program, uses, capacities, |item| {
        supplied::is_root(source, item) || entry_points.contains(&item)
    });
}

/// The functions that `--only` asks for.
pub fn chosen(source: &Source, patterns: &[NamePattern]) -> Result<HashSet<ItemId>, Unmatched> {
    let is_function =
        |&item: &ItemId| source.items[item].function().is_some() && supplied::is_root(source, item);
    let items: Vec<ItemId> = (0..source.items.len()).filter(is_function).collect();
    let names: Vec<String> =
        items.iter().map(|&item| source.items[item].qualified_name()).collect();
    Unmatched::check("--only", "function", patterns, &names)?;
    let is_chosen = |name: &String| patterns.iter().any(|pattern| pattern.matches(name));
    let chosen = items.into_iter().zip(&names).filter(|(_, name)| is_chosen(name));
    Ok(chosen.map(|(item, _)| item).collect())
}

/// Keeps only `kept`, the roots and all that they use. A refusal counts only if it has cost a root.
pub fn keep_reached(
    program: &mut Program,
    uses: &UseGraph,
    mut kept: Vec<Id>,
    is_root: impl Fn(ItemId) -> bool,
) {
    let ids = program.module.ids();
    kept.extend(ids.iter().filter(|&&id| program.item_of(id).is_some_and(&is_root)));
    let reached: HashSet<Id> = reach(kept, |id| uses[id].iter().copied()).collect();
    ids.into_iter().filter(|id| !reached.contains(id)).for_each(|id| program.module.remove(id));
    program.open_macros.retain(|&id, _| reached.contains(&id.into()));

    let items = 0..program.source.items.len();
    let causes = |&item: &ItemId| {
        let kinds = program.refusals(item).map(|refusal| refusal.kind);
        kinds
            .filter_map(|kind| if let RefusalKind::Uses(cause) = kind { Some(cause) } else { None })
    };
    let blamed: HashSet<ItemId> =
        reach(items.clone().filter(|&item| is_root(item)), causes).collect();
    items.filter(|item| !blamed.contains(item)).for_each(|item| program.excuse(item));
}
