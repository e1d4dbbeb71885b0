//! Keeps the signatures of one name apart.

use std::collections::HashSet;

use ir::{Expr, Function, FunctionId, NameKind, Stmt, Type};
use model::source::words;

use super::spelling::claim;
use super::{NameGroup, Namer};

impl Namer<'_> {
    /// Overloads that differ in HLSL can be one signature in the target, as `half` and `float` are.
    /// The one in full precision keeps the name, and another gets its HLSL types as a suffix.
    /// Returns each one's name once for every default argument that can be left out without ambiguity.
    pub(super) fn separate_overloads(
        &mut self,
        group: &NameGroup,
    ) -> Vec<(FunctionId, Vec<String>)> {
        let program = self.program;
        let mut overloads: Vec<FunctionId> =
            group.ids.iter().filter_map(|id| id.function()).collect();
        let hlsl_types = |id: FunctionId| -> Vec<&str> {
            let parameters =
                program.declared(id).into_iter().flat_map(|declared| &declared.parameters);
            parameters.flat_map(|parameter| words(&parameter.ty)).collect()
        };
        overloads.sort_by_cached_key(|&id| {
            let is_instance = !program.origin(id).arguments().is_empty();
            (is_instance, hlsl_types(id).into_iter().filter(is_reduced).count())
        });
        let mut signatures: HashSet<(String, Vec<&Type>)> = HashSet::new();
        for &id in &overloads {
            let (name, types) =
                (&self.chosen[&id.into()], Vec::from_iter(program.module[id].parameter_types()));
            if !signatures.insert((name.clone(), types.clone())) {
                let mut suffix = hlsl_types(id);
                if suffix.iter().any(is_reduced) {
                    suffix.retain(is_reduced);
                }
                suffix.dedup();
                let wanted = format!("{name}_{}", suffix.join("_"));
                let name = claim(&self.target.legal(&wanted, NameKind::Global), &mut self.taken);
                signatures.insert((name.clone(), types));
                self.chosen.insert(id.into(), name);
            }
        }
        let mut omissible = Vec::new();
        for id in overloads {
            let (name, types) =
                (&self.chosen[&id.into()], Vec::from_iter(program.module[id].parameter_types()));
            let is_free = |&omitted: &usize| {
                signatures.insert((name.clone(), types[..types.len() - omitted].to_vec()))
            };
            let count = (1..=program.module[id].defaults.len().min(types.len()))
                .take_while(is_free)
                .count();
            omissible.push((id, vec![name.clone(); count]));
        }
        omissible
    }
}

/// Whether the tree spells this HLSL type as another, as it does `half`, `min16int` and an enum.
fn is_reduced(word: &&str) -> bool {
    !["float", "int", "uint", "bool"].contains(&word.trim_end_matches(['2', '3', '4', 'x']))
}

/// The overload that leaves out the last `omitted` arguments of the function `id`, and calls it.
pub fn shortened(id: FunctionId, full: &Function, omitted: usize) -> Function {
    let mut overload = Function { body: Vec::new(), defaults: Vec::new(), ..full.clone() };
    overload.parameters.truncate(full.parameters.len() - omitted);
    let mut arguments: Vec<Expr> =
        overload.parameters.iter().map(|parameter| Expr::Local(parameter.local)).collect();
    arguments.extend_from_slice(&full.defaults[full.defaults.len() - omitted..]);
    let call = Expr::Call(id, arguments);
    overload.body.push(match full.result {
        Type::Void => Stmt::Evaluate(call),
        _ => Stmt::Return(Some(call)),
    });
    overload
}
