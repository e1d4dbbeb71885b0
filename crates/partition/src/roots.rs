//! Leaves out what is wanted only where something else uses it.

use std::collections::{HashMap, HashSet};

use ir::{Id, Origin, Program};
use model::RefusalKind;
use model::source::ItemId;

/// Keeps the roots and all that they use. Of the other refusals, only those that have cost a root count.
pub fn keep_reached(
    program: &mut Program,
    uses: &HashMap<Id, Vec<Id>>,
    is_root: impl Fn(ItemId) -> bool,
) {
    let ids = program.module.ids();
    let starts = |id: &Id| {
        matches!(program.origin(*id), Origin::Capacity(_))
            || program.item_of(*id).is_some_and(&is_root)
    };
    let (mut pending, mut reached): (Vec<Id>, _) =
        (ids.iter().copied().filter(starts).collect(), HashSet::new());
    while let Some(id) = pending.pop() {
        if reached.insert(id) {
            pending.extend(&uses[&id]);
        }
    }
    ids.into_iter().filter(|id| !reached.contains(id)).for_each(|id| program.module.remove(id));

    let items = 0..program.source.items.len();
    let (mut pending, mut blamed): (Vec<ItemId>, _) =
        (items.clone().filter(|&item| is_root(item)).collect(), HashSet::new());
    while let Some(item) = pending.pop() {
        if blamed.insert(item) {
            for refusal in program.refusals(item) {
                if let RefusalKind::Uses(cause) = refusal.kind {
                    pending.push(cause);
                }
            }
        }
    }
    items.filter(|item| !blamed.contains(item)).for_each(|item| program.excuse(item));
}
