//! Joins each prototype to its definition, which inherits its default arguments and `static`.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::iter::zip;

use model::memory::Shape;
use model::source::{Item, ItemId, Kind, Parameter};

use crate::declarations::Parsed;
use crate::memory::Resolver;
use crate::syntax::Syntax;
use crate::tokens::Tokens;

/// Works out the types that [`link`] compares.
pub(crate) fn add_types(tokens: &Tokens, parsed: &mut Parsed) {
    let prototypes = parsed.items.iter().filter(|item| matches!(item.kind, Kind::Prototype(..)));
    let names: HashSet<&String> = prototypes.map(|item| &item.name).collect();
    let resolver = LazyCell::new(|| Resolver::new(tokens, parsed));
    let wanted = (0..parsed.items.len()).filter(|&id| names.contains(&parsed.items[id].name));
    for (id, types) in Vec::from_iter(wanted.map(|id| (id, resolver.parameter_types(id)))) {
        parsed.syntax[id].parameter_types = types;
    }
}

pub(crate) fn link(items: &mut [Item], syntax: &mut [Syntax]) {
    let mut definitions: HashMap<String, Vec<ItemId>> = HashMap::new();
    for (id, item) in items.iter().enumerate().filter(|(_, item)| item.function().is_some()) {
        definitions.entry(item.qualified_name()).or_default().push(id);
    }
    for id in 0..items.len() {
        let Kind::Prototype(prototype, _) = &items[id].kind else { continue };
        let candidates =
            definitions.get(&items[id].qualified_name()).map_or(&[][..], Vec::as_slice);
        let Some(definition) = best_match(id, candidates, items, syntax) else { continue };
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

/// The definition whose parameters are spelled as the prototype's, or else have the same types.
fn best_match(id: ItemId, among: &[ItemId], items: &[Item], syntax: &[Syntax]) -> Option<ItemId> {
    let spell = |it: &Parameter| (it.ty.clone(), it.dimensions.replace(' ', ""));
    let parameters = |id: ItemId| items[id].signature().into_iter().flat_map(|it| &it.parameters);
    let spelling = |id| parameters(id).map(spell);
    let directions = |id| parameters(id).map(|it| it.direction);
    let among = among.iter().copied().filter(|&other| directions(other).eq(directions(id)));
    let types = |id: ItemId| syntax[id].parameter_types.as_ref();
    let is_spelled_alike = |other| spelling(other).eq(spelling(id));
    let has_same_types = |other| types(id).is_some() && types(other) == types(id);
    // A type may not be known, as after `struct Ray;`. It then rules nothing out.
    let may_agree =
        |(a, b): (&(Shape, _), &(Shape, _))| a == b || !a.0.is_known() || !b.0.is_known();
    let may_fit =
        |other| types(id).zip(types(other)).is_some_and(|(a, b)| zip(a, b).all(may_agree));
    let tests: [&dyn Fn(ItemId) -> bool; 3] = [&is_spelled_alike, &has_same_types, &may_fit];
    let passing = |test: &dyn Fn(_) -> _| Vec::from_iter(among.clone().filter(|&it| test(it)));
    let found = tests.into_iter().map(passing).find(|found| !found.is_empty())?;
    if let [only] = found[..] { Some(only) } else { None }
}
