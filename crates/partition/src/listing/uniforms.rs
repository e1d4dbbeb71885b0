//! The registry's entry for each uniform, and the uniforms that each function needs.

use std::collections::{BTreeSet, HashMap};

use ir::{GlobalId, Id, Program, Type, evaluate};
use model::source::Comments;
use model::{Memory, Opaque};
use registry::{Sampler, Uniform};

use super::{Lister, filtering};
use crate::Finished;

/// The uniforms that are in the module, in source order.
pub(super) fn declared(program: &Program) -> Vec<GlobalId> {
    let ids = program.source.bindings.keys().flat_map(|&item| program.declarations(item));
    ids.filter_map(Id::global).filter(|id| !program.host.blocks.contains_key(id)).collect()
}

/// For each declaration, the indices in `uniforms` of those that it uses, however indirectly.
pub(super) fn needs(finished: &Finished, uniforms: &[GlobalId]) -> HashMap<Id, BTreeSet<usize>> {
    fn visit(finished: &Finished, id: Id, needs: &mut HashMap<Id, BTreeSet<usize>>) {
        if !needs.contains_key(&id) {
            finished.uses(id).iter().for_each(|&used| visit(finished, used, needs));
            let own = finished.uses(id).iter().flat_map(|used| &needs[used]).copied().collect();
            needs.insert(id, own);
        }
    }
    let mut needs: HashMap<Id, BTreeSet<usize>> =
        uniforms.iter().enumerate().map(|(index, &id)| (id.into(), [index].into())).collect();
    for id in finished.program.module.ids().into_iter().filter(|_| !uniforms.is_empty()) {
        visit(finished, id, &mut needs);
    }
    needs
}

impl Lister<'_> {
    pub(super) fn uniforms(&self) -> Vec<Uniform> {
        let non_filtering = filtering::non_filtering(&self.finished.program.module);
        let describe = |id: &GlobalId| self.uniform(*id, non_filtering.contains(id));
        self.uniforms.iter().filter_map(describe).collect()
    }

    fn uniform(&self, id: GlobalId, non_filtering: bool) -> Option<Uniform> {
        let (program, module) = (self.finished.program, &self.finished.program.module);
        let item_id = program.item_of(id)?;
        let (item, binding) = (program.item(item_id), &program.source.bindings[&item_id]);
        let default = program.host.defaults.get(&id);
        let default = default.and_then(|value| evaluate::scalars_of(module, value).ok());
        let Comments { above, trailing, .. } = &item.comments;
        let is_sampler = matches!(module[id].ty, Type::Opaque(Opaque::Sampler { .. }));
        let sampler = program.host.samplers.get(&id).copied().or(is_sampler.then_some(id));
        Some(Uniform {
            condition: None,
            hlsl_name: hlsl_name(program, id),
            target_name: module[id].name.clone(),
            part: self.part_name(Some(id.into()), item.at.file),
            file: program.source.files[item.at.file].name.clone(),
            line: item.at.line,
            hlsl_type: binding.hlsl_type.clone(),
            hlsl_enum: program.source.enums.named(&item.scope, &binding.hlsl_type).cloned(),
            ty: match module[id].storage {
                ir::Storage::Resource(kind @ Memory::Texture(_)) => {
                    model::Type::Opaque(Opaque::Memory(kind))
                }
                _ => module.spelled(&module[id].ty),
            },
            memory: self.finished.target.memory(program, id),
            cbuffer: binding.cbuffer.clone().filter(|_| !matches!(module[id].ty, Type::Opaque(_))),
            default: default.map(|scalars| scalars.into_iter().map(decimal).collect()),
            sampler: sampler.and_then(|sampler| {
                let state = program.source.bindings[&program.item_of(sampler)?].state.clone();
                Some(Sampler { hlsl_name: hlsl_name(program, sampler), state, non_filtering })
            }),
            binding: self.finished.target.binding(program, id),
            is_extern: program.is_extern(id),
            comment: if above.is_empty() { trailing } else { above }.clone(),
        })
    }
}

fn hlsl_name(program: &Program, id: GlobalId) -> String {
    match program.origin(id).members() {
        "" => program.describe(id),
        members => format!("{}.{members}", program.describe(id)),
    }
}

/// Returns the number with only the digits that a float needs, not those of the double that equals
/// it. JSON has only finite numbers, so an infinity becomes the furthest float and a NaN becomes 0.
fn decimal(literal: ir::Literal) -> f64 {
    match literal {
        ir::Literal::Float(value) if value.is_nan() => 0.0,
        ir::Literal::Float(value) => {
            value.clamp(f32::MIN, f32::MAX).to_string().parse().unwrap_or(0.0)
        }
        whole => whole.value(),
    }
}
