//! Sends every call to a stub that seems to write a global and all its pointer arguments.
//!
//! SPIRV-Cross moves and merges calls according to what it sees the callee do. Against such a stub
//! it leaves each call as a statement, in order, which is right whatever the real callee does.

use std::collections::HashMap;

use model::shard::Role;
use rspirv::dr::Operand;
use rspirv::spirv::{Op, StorageClass, Word};

use crate::ir::{self, Ir, Parts};
use crate::roles::Roles;

pub fn run(ir: &mut Ir, roles: &mut Roles) {
    let mut signatures: HashMap<Word, (Word, Vec<Word>)> = HashMap::new();
    for function in &ir.module.functions {
        let parameters = function.parameters.iter().map(Parts::ty).collect();
        signatures.insert(ir::id_of(function), (ir::result_type(function), parameters));
    }
    let flag_type = ir.intern(Op::TypeBool, None, Vec::new());
    let set = ir.intern(Op::ConstantTrue, Some(flag_type), Vec::new());
    let flag = ir.variable(StorageClass::Private, flag_type);
    let flag = ir.add_global(flag);
    let mut stubs: HashMap<Word, Word> = HashMap::new();
    ir.edit_functions(|ir, function| {
        if !roles.has_code(ir::id_of(function)) {
            return;
        }
        for call in ir::code_mut(function).filter(|instruction| instruction.is(Op::FunctionCall)) {
            let callee = call.word(0);
            let Some((result, parameters)) = signatures.get(&callee) else { continue };
            let Some((role, arguments)) = roles.functions.get(&callee).cloned() else { continue };
            call.operands[0] = Operand::IdRef(*stubs.entry(callee).or_insert_with(|| {
                let id = add_stub(ir, *result, parameters, [flag, set]);
                let role = if let Role::Definition(slot) = role { Role::Stub(slot) } else { role };
                roles.functions.insert(id, (role, arguments));
                id
            }));
        }
    });
}

fn add_stub(ir: &mut Ir, result: Word, parameters: &[Word], side_effect: [Word; 2]) -> Word {
    let mut stub = ir.function(result, parameters);
    let mut body = vec![ir::statement(Op::Store, side_effect)];
    for parameter in &stub.parameters {
        if let Some(ty) = ir.pointee(parameter.ty()) {
            let load = ir.read(ty, parameter.id());
            body.extend([load.clone(), ir::statement(Op::Store, [parameter.id(), load.id()])]);
        }
    }
    if ir.global_is(result, Op::TypeVoid) {
        body.push(ir::statement(Op::Return, []));
    } else {
        let variable = ir.variable(StorageClass::Function, result);
        let load = ir.read(result, variable.id());
        body.insert(0, variable);
        body.extend([load.clone(), ir::statement(Op::ReturnValue, [load.id()])]);
    }
    stub.blocks[0].instructions = body;
    ir.add_function(stub)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_call_goes_to_a_stub_with_a_side_effect() {
        let caller = action(
            "caller",
            "%spx_definition_0 = OpVariable %to_bool Function\n%call = OpFunctionCall %void %callee",
        );
        let (mut ir, mut roles) =
            load(&(caller + &action("callee", "%spx_definition_1 = OpVariable %to_bool Function")));
        run(&mut ir, &mut roles);
        assert_has(&ir, "%call = OpFunctionCall %void %_");
        assert_has(
            &ir,
            "%_ = OpFunction %void None %action\n%_ = OpLabel\nOpStore %_ %_\nOpReturn",
        );
        assert_eq!(roles.of(ir::id_of(&ir.module.functions[2])), Some(&Role::Stub(1)));
    }
}
