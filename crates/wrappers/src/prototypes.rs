//! Joins each prototype to its definition, which inherits its default arguments and `static`.

use std::collections::HashMap;

use model::source::{Function, Item, ItemId, Kind, Parameter};

use crate::syntax::Syntax;
use crate::typed::Type;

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

/// The definition that has the prototype's parameter types. A typedef lets the two differ in
/// spelling, so failing an exact match, the one definition that could be meant is taken.
fn best_match(prototype: &Function, candidates: &[ItemId], items: &[Item]) -> Option<ItemId> {
    let is_final = |ty: &str| {
        Type::built_in(ty).is_some() || items.iter().any(|it| it.is_struct() && it.name == ty)
    };
    let matching = |agree: &dyn Fn(&Parameter, &Parameter) -> bool| {
        let is_match = |&id: &ItemId| {
            let parameters = items[id].parameters();
            parameters.len() == prototype.parameters.len()
                && parameters
                    .iter()
                    .zip(&prototype.parameters)
                    .all(|(a, b)| a.direction == b.direction && agree(a, b))
        };
        candidates.iter().copied().filter(is_match).collect::<Vec<_>>()
    };
    let exact = matching(&|a, b| {
        a.ty == b.ty && a.dimensions.replace(' ', "") == b.dimensions.replace(' ', "")
    });
    let found = if exact.is_empty() {
        matching(&|a, b| a.ty == b.ty || !is_final(&a.ty) || !is_final(&b.ty))
    } else {
        exact
    };
    if let [only] = found[..] { Some(only) } else { None }
}
