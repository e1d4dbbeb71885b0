//! Joins each prototype to its definition, which inherits its default arguments and `static`.

use std::collections::HashMap;

use model::source::{Function, Item, ItemId, Kind};

use crate::syntax::Syntax;

pub(crate) fn link(items: &mut [Item], syntax: &mut [Syntax]) {
    let mut definitions: HashMap<String, Vec<ItemId>> = HashMap::new();
    for (id, item) in items.iter().enumerate().filter(|(_, item)| item.function().is_some()) {
        definitions.entry(item.qualified_name()).or_default().push(id);
    }
    for id in 0..items.len() {
        let Kind::Prototype(prototype, _) = &items[id].kind else { continue };
        let candidates =
            definitions.get(&items[id].qualified_name()).map_or(&[][..], Vec::as_slice);
        let Some(definition) = best_match(prototype, candidates, items) else { continue };
        let prototype = prototype.clone();
        if let Kind::Function(function) = &mut items[definition].kind {
            for (index, parameter) in prototype.parameters.iter().enumerate() {
                if parameter.default.is_some() {
                    function.parameters[index].default = parameter.default.clone();
                }
            }
        }
        syntax[definition].is_static |= syntax[id].is_static;
        items[id].kind = Kind::Prototype(prototype, Some(definition));
    }
    for (item, syntax) in items.iter_mut().zip(syntax) {
        if let Kind::Function(function) | Kind::Prototype(function, _) = &mut item.kind {
            function.has_self = item.owner.is_some() && !syntax.is_static;
        }
    }
}

/// The definition whose parameter types are spelled most like the prototype's, if one stands out.
/// A typedef lets the two differ in spelling.
fn best_match(prototype: &Function, candidates: &[ItemId], items: &[Item]) -> Option<ItemId> {
    let agreement = |id: ItemId| {
        let parameters = &items[id].function()?.parameters;
        let pairs = parameters.iter().zip(&prototype.parameters);
        let spelled = |ty: &str, dimensions: &str| format!("{ty}{dimensions}").replace(' ', "");
        let same = pairs.filter(|(a, b)| {
            a.direction == b.direction
                && spelled(&a.ty, &a.dimensions) == spelled(&b.ty, &b.dimensions)
        });
        (parameters.len() == prototype.parameters.len()).then(|| (same.count(), id))
    };
    let mut ranked: Vec<(usize, ItemId)> =
        candidates.iter().copied().filter_map(agreement).collect();
    ranked.sort_unstable();
    let (score, best) = ranked.pop()?;
    ranked.last().is_none_or(|&(next, _)| next < score).then_some(best)
}
