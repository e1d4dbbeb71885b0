//! Turns operations into calls of named stubs where SPIRV-Cross would repeat their operands, need
//! a struct for their result, throw, or move them behind a condition. The back end then spells each as its target needs.

use std::collections::HashMap;

use model::shard::Role;
use rspirv::dr::Instruction;
use rspirv::spirv::{GlslStd450Op, Op, StorageClass, Word};

use crate::ir::{self, Ir, Parts};
use crate::roles::Roles;

pub fn run(ir: &mut Ir, roles: &mut Roles) {
    let mut stubs: HashMap<(&str, Word), Word> = HashMap::new();
    let mut stub = |ir: &mut Ir, name: &'static str, result: Word, parameters: &[Word]| {
        *stubs.entry((name, result)).or_insert_with(|| {
            let function = ir.function(result, parameters);
            let id = ir::id_of(&function);
            roles.functions.insert(id, (Role::Operation(name.to_owned()), Vec::new()));
            ir.module.functions.push(function);
            id
        })
    };
    ir.edit_functions(|ir, function| {
        let mut variables = Vec::new();
        // The two halves of each result that was a struct.
        let mut halves: HashMap<Word, [Word; 2]> = HashMap::new();
        for block in &mut function.blocks {
            for old in std::mem::take(&mut block.instructions) {
                let like_old = |opcode, operands| {
                    Instruction::new(opcode, old.result_type, old.result_id, operands)
                };
                let new = match old.class.opcode {
                    Op::FRem | Op::SRem => {
                        let callee = stub(
                            ir,
                            if old.is(Op::FRem) { "fmod" } else { "remainder" },
                            old.ty(),
                            &[old.ty(); 2],
                        );
                        like_old(Op::FunctionCall, ir::ids([callee, old.word(0), old.word(1)]))
                    }
                    // HLSL 2018 evaluates both sides of `a || ddx(x) > 0`, but in SPIRV-Cross's text
                    // only some pixels would take the derivative.
                    opcode if let Some(name) = derivative(opcode) => {
                        let callee = stub(ir, name, old.ty(), &[old.ty()]);
                        like_old(Op::FunctionCall, ir::ids([callee, old.word(0)]))
                    }
                    // SPIRV-Cross writes `a * b + c` bare, and would shorten `a = a * b + c` to `a *= b + c`.
                    _ if old.is_extended(GlslStd450Op::Fma) => {
                        let product =
                            ir.value(Op::FMul, old.ty(), ir::ids([old.word(2), old.word(3)]));
                        let sum = like_old(Op::FAdd, ir::ids([product.id(), old.word(4)]));
                        block.instructions.push(product);
                        sum
                    }
                    Op::CompositeExtract if halves.contains_key(&old.word(0)) => like_old(
                        Op::CopyObject,
                        ir::ids([halves[&old.word(0)][old.word(1) as usize % 2]]),
                    ),
                    _ if old.is_extended(GlslStd450Op::ModfStruct)
                        || old.is_extended(GlslStd450Op::FrexpStruct) =>
                    {
                        let [first, second] = [0, 1]
                            .map(|member| ir.global(old.ty()).map_or(0, |pair| pair.word(member)));
                        let variable = ir.variable(StorageClass::Function, second);
                        let name = if old.is_extended(GlslStd450Op::ModfStruct) {
                            "modf"
                        } else {
                            "frexp"
                        };
                        let callee = stub(ir, name, first, &[first, variable.ty()]);
                        let call = ir.value(
                            Op::FunctionCall,
                            first,
                            ir::ids([callee, old.word(2), variable.id()]),
                        );
                        let load = ir.value(Op::Load, second, ir::ids([variable.id()]));
                        halves.insert(old.id(), [call.id(), load.id()]);
                        variables.push(variable);
                        block.instructions.push(call);
                        load
                    }
                    _ => old,
                };
                block.instructions.push(new);
            }
        }
        ir::add_locals(function, variables, Vec::new());
    });
}

/// ES has one kind of derivative, and leaves its fineness to the driver.
fn derivative(opcode: Op) -> Option<&'static str> {
    match opcode {
        Op::DPdx | Op::DPdxFine | Op::DPdxCoarse => Some("ddx"),
        Op::DPdy | Op::DPdyFine | Op::DPdyCoarse => Some("ddy"),
        Op::Fwidth | Op::FwidthFine | Op::FwidthCoarse => Some("fwidth"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn remainders_of_one_type_share_a_stub() {
        let (mut ir, mut roles) =
            load(&action("f", "%a = OpFRem %float %one %one\n%b = OpFRem %float %a %one"));
        run(&mut ir, &mut roles);
        assert_has(
            &ir,
            "%a = OpFunctionCall %float %_ %one %one\n%b = OpFunctionCall %float %_ %a %one",
        );
        let stubs: Vec<&Role> = roles.functions.values().map(|(role, _)| role).collect();
        assert_eq!(stubs, [&Role::Operation("fmod".into())]);
    }

    #[test]
    fn a_derivative_becomes_a_call_and_a_fused_operation_two() {
        let (mut ir, mut roles) = load(&action(
            "f",
            "%a = OpDPdxFine %float %one\n%b = OpExtInst %float %std Fma %a %one %a",
        ));
        run(&mut ir, &mut roles);
        assert_has(
            &ir,
            "%a = OpFunctionCall %float %_ %one\n%_ = OpFMul %float %a %one\n%b = OpFAdd %float %_ %a",
        );
    }

    #[test]
    fn a_pair_becomes_a_result_and_an_output() {
        let code = "%both = OpExtInst %pair %std ModfStruct %one\n%whole = OpCompositeExtract %float %both 1";
        let (mut ir, mut roles) =
            load(&format!("%pair = OpTypeStruct %float %float\n{}", action("f", code)));
        run(&mut ir, &mut roles);
        assert_has(
            &ir,
            "%_ = OpFunctionCall %float %_ %one %_\n%_ = OpLoad %float %_\n%whole = OpCopyObject %float %_",
        );
    }
}
