//! Finds the pair of entry points that a library's author can only have meant as one program.

use std::collections::HashSet;

use ir::{Id, Origin};
use model::source::{ItemId, Kind, Source};

use super::{linking, signature};
use crate::{Finished, supplied};

/// Whether the function's result or a parameter has a semantic, or is a struct that has some.
pub(super) fn has_semantics(source: &Source, id: ItemId) -> bool {
    let Some(function) = source.items[id].function() else { return false };
    let is_linked_struct = |ty: &str| {
        let has_semantic = |kind: &Kind| matches!(kind, Kind::Struct(it) if it.members.iter().any(|it| it.linkage.semantic.is_some()));
        source.items.iter().any(|item| has_semantic(&item.kind) && ty.ends_with(&item.name))
    };
    let parameters =
        function.parameters.iter().map(|parameter| (&parameter.ty, &parameter.linkage));
    (parameters.chain([(&function.return_type, &function.linkage)]))
        .any(|(ty, linkage)| linkage.semantic.is_some() || is_linked_struct(ty))
}

/// The HLSL names of the only vertex function and the only pixel function, if the two link and no
/// program is asked for.
pub fn obvious_pair(Finished { program, uses, options, .. }: &Finished) -> Option<[String; 2]> {
    if !options.programs.is_empty() {
        return None;
    }
    let called: HashSet<Id> = uses.values().flatten().copied().collect();
    let (mut vertex, mut pixel) = (Vec::new(), Vec::new());
    for (id, _) in program.module.functions.iter().filter(|(id, _)| !called.contains(&(*id).into()))
    {
        let &Origin::Item(item, _) = program.origin(id) else { continue };
        let is_plain = program.declared(id).is_some_and(|function| !function.has_self);
        if !is_plain || !supplied::is_root(program.source, item) {
            continue;
        }
        let Ok(signature) = signature::of(program, id, options.has_columns) else { continue };
        let outputs = linking::registers(&signature.outputs);
        if linking::position(&outputs).is_some() {
            vertex.push((id, signature));
        } else if !outputs.is_empty()
            && outputs.iter().all(|it| linking::pixel_output(it).is_some())
        {
            pixel.push((id, signature));
        }
    }
    let ([vertex], [pixel]) = (&vertex[..], &pixel[..]) else { return None };
    linking::link(&program.module, [vertex, pixel].map(|(id, signature)| (*id, signature))).ok()?;
    Some([vertex, pixel].map(|(id, _)| program.describe(*id)))
}
