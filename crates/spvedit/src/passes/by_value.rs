//! Passes `in` parameters by value. Outputs stay pointers.
//!
//! dxc passes every argument by pointer. After this pass the callee copies the value into a local, which keeps
//! its writes to itself; spirv-opt removes the copy where nothing writes.

use std::collections::HashMap;

use model::shard::{Plan, Role};
use rspirv::dr::{Function, Operand};
use rspirv::spirv::{Op, StorageClass, Word};

use crate::ir::{self, Ir, Parts};
use crate::roles::Roles;

pub fn run(ir: &mut Ir, roles: &Roles, plan: &Plan) {
    // For each function, the index and type of each parameter that became a value.
    let mut changed: HashMap<Word, Vec<(usize, Word)>> = HashMap::new();
    ir.edit_functions(|ir, function| {
        let id = ir::id_of(function);
        let is_input = |index: usize, ir: &Ir, parameter: Word| match roles.of(id) {
            Some(Role::Definition(slot) | Role::Stub(slot)) => plan
                .directions
                .get(slot)
                .and_then(|directions| directions.get(index))
                .is_some_and(|direction| !direction.writes()),
            // The wrappers' stubs have named inputs. A pointer that a pass made on purpose has no name.
            Some(Role::Operation(_)) => !ir.name(parameter).is_empty(),
            _ => false,
        };
        let (mut variables, mut stores, mut values) = (Vec::new(), Vec::new(), HashMap::new());
        for (index, parameter) in function.parameters.iter_mut().enumerate() {
            let Some(ty) =
                ir.pointee(parameter.ty()).filter(|_| is_input(index, ir, parameter.id()))
            else {
                continue;
            };
            // The local takes over the parameter's id, so the body needs no change.
            let mut copy = ir.variable(StorageClass::Function, ty);
            std::mem::swap(&mut copy.result_id, &mut parameter.result_id);
            parameter.result_type = Some(ty);
            if let Some(name) = ir.names.remove(&copy.id()) {
                ir.names.insert(parameter.id(), name);
            }
            stores.push(ir::statement(Op::Store, [copy.id(), parameter.id()]));
            values.insert(copy.id(), parameter.id());
            variables.push(copy);
            changed.entry(id).or_default().push((index, ty));
        }
        forward(function, values);
        ir::add_locals(function, variables, stores);
        ir.retype(function, ir::result_type(function));
    });
    ir.edit_functions(|ir, function| {
        ir::rewrite(function, |mut call, code| {
            let inputs = call.is(Op::FunctionCall).then(|| changed.get(&call.word(0))).flatten();
            for &(index, ty) in inputs.into_iter().flatten() {
                let load = ir.read(ty, call.word(index + 1));
                if let Some(argument) = call.operands.get_mut(index + 1) {
                    *argument = Operand::IdRef(load.id());
                }
                code.push(load);
            }
            code.push(call);
        })
    });
}

/// Uses a parameter's value in place of each load of its copy, where the copy is only ever loaded.
/// spirv-opt would do the same, but it searches the block again for each load.
fn forward(function: &mut Function, mut values: HashMap<Word, Word>) {
    for instruction in ir::code(function).filter(|instruction| !instruction.is(Op::Load)) {
        instruction.uses().for_each(|id| _ = values.remove(&id));
    }
    let loads = ir::code(function).filter(|instruction| instruction.is(Op::Load));
    let loaded: HashMap<Word, Word> =
        loads.filter_map(|load| Some((load.id(), *values.get(&load.word(0))?))).collect();
    ir::remove(function, |instruction| loaded.contains_key(&instruction.id()));
    let operands = ir::code_mut(function).flat_map(|instruction| &mut instruction.operands);
    for id in operands.filter_map(Operand::id_ref_any_mut) {
        *id = loaded.get(id).copied().unwrap_or(*id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn only_inputs_become_values_and_callers_load_them() {
        let callee = "%signature = OpTypeFunction %void %to_float %to_float\n%f = OpFunction %void None %signature
            %input = OpFunctionParameter %to_float\n%output = OpFunctionParameter %to_float\n%_entry = OpLabel
            %spx_definition_0 = OpVariable %to_bool Function\nOpStore %output %one\nOpReturn\nOpFunctionEnd\n";
        let caller = action(
            "caller",
            "%a = OpVariable %to_float Function\n%b = OpVariable %to_float Function\n%_call = OpFunctionCall %void %f %a %b",
        );
        let (mut ir, roles) = load(&format!("{callee}{caller}"));
        run(&mut ir, &roles, &plan(&[model::Direction::In, model::Direction::Out], None));
        assert_has(
            &ir,
            "%input = OpFunctionParameter %float\n%output = OpFunctionParameter %to_float",
        );
        assert_has(
            &ir,
            "%_ = OpVariable %to_float Function\nOpStore %_ %input\nOpStore %output %one",
        );
        assert_has(&ir, "%_ = OpLoad %float %a\n%_ = OpFunctionCall %void %f %_ %b");
    }
}
