//! Turns operations into calls of named stubs where SPIRV-Cross would repeat their operands, need
//! a struct for their result, throw, or move them behind a condition. The back end then spells each as its target needs.

use std::collections::HashMap;

use model::shard::Role;
use rspirv::dr::Instruction;
use rspirv::spirv::{GlslStd450Op, Op, StorageClass, Word};

use crate::ir::{self, Ir, Parts};
use crate::roles::Roles;

pub fn run(ir: &mut Ir, roles: &mut Roles) {
    let mut stub = |ir: &mut Ir, name: &str, signature: &[Word]| {
        roles.stub(ir, Role::Operation(name.to_owned()), signature)
    };
    ir.edit_functions(|ir, function| {
        let mut variables = Vec::new();
        // The two halves of each result that was a struct.
        let mut halves: HashMap<Word, [Word; 2]> = HashMap::new();
        ir::rewrite(function, |old, code| {
            let (opcode, operands) = match old.class.opcode {
                Op::FRem | Op::SRem => {
                    let name = if old.is(Op::FRem) { "fmod" } else { "remainder" };
                    let callee = stub(ir, name, &[old.ty(); 3]);
                    (Op::FunctionCall, vec![callee, old.word(0), old.word(1)])
                }
                // HLSL 2018 evaluates both sides of `a || ddx(x) > 0`, but in SPIRV-Cross's text
                // only some pixels would take the derivative.
                opcode if let Some(name) = derivative(opcode) => {
                    (Op::FunctionCall, vec![stub(ir, name, &[old.ty(); 2]), old.word(0)])
                }
                // SPIRV-Cross writes `a * b + c` bare, and would shorten `a = a * b + c` to `a *= b + c`.
                _ if old.is_extended(GlslStd450Op::Fma) => {
                    let product = ir.value(Op::FMul, old.ty(), ir::ids([old.word(2), old.word(3)]));
                    let terms = vec![product.id(), old.word(4)];
                    code.push(product);
                    (Op::FAdd, terms)
                }
                Op::CompositeExtract if let Some(pair) = halves.get(&old.word(0)) => {
                    (Op::CopyObject, vec![pair[old.word(1) as usize % 2]])
                }
                _ if let Some(name) = splitting(&old) => {
                    let [first, second] =
                        [0, 1].map(|at| ir.global(old.ty()).map_or(0, |pair| pair.word(at)));
                    let variable = ir.variable(StorageClass::Function, second);
                    let callee = stub(ir, name, &[first, first, variable.ty()]);
                    let operands = ir::ids([callee, old.word(2), variable.id()]);
                    let call = ir.value(Op::FunctionCall, first, operands);
                    let load = ir.read(second, variable.id());
                    halves.insert(old.id(), [call.id(), load.id()]);
                    variables.push(variable);
                    return code.extend([call, load]);
                }
                _ => return code.push(old),
            };
            code.push(ir::instead_of(&old, opcode, ir::ids(operands)));
        });
        ir::add_locals(function, variables, Vec::new());
    });
}

/// Names the intrinsic, if the instruction splits a number into a struct of two.
fn splitting(instruction: &Instruction) -> Option<&'static str> {
    let modf = instruction.is_extended(GlslStd450Op::ModfStruct).then_some("modf");
    modf.or(instruction.is_extended(GlslStd450Op::FrexpStruct).then_some("frexp"))
}

/// The stub's name for a derivative. GLSL ES has no coarse or fine kinds, and leaves that to the driver.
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
