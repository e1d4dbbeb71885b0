//! Makes dxc's SPIR-V mean what the HLSL means.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Capability, Decoration, GlslStd450Op as Glsl, Op, StorageClass, Word};

use super::edit::{Editor, id};

/// What `min`, `max`, `clamp` and `saturate` do with a NaN.
#[derive(Clone, Copy, PartialEq)]
pub enum NanRule {
    Hlsl,
    /// As GLSL's do. It shows whether they are the cause of a difference.
    Relaxed,
}

pub fn apply(editor: &mut Editor, nan: NanRule) {
    // dxc declares much that it does not use, and the driver's optimiser stops at what it does not know.
    let module = &mut editor.module;
    module.extensions.clear();
    module.capabilities.retain(|it| it.operands[0] == Operand::Capability(Capability::Shader));
    // The translation gives min16 types full precision, as HLSL allows.
    let relaxed = Operand::Decoration(Decoration::RelaxedPrecision);
    module.annotations.retain(|it| !it.operands.contains(&relaxed));

    editor.rewrite(None, |editor, mut instruction| {
        match instruction.class.opcode {
            Op::FunctionCall => return copy_shared_arguments(editor, instruction),
            Op::FRem => return expand_remainder(editor, instruction),
            Op::Variable => start_at_zero(editor, &mut instruction),
            Op::ExtInst => choose_nan_rule(&mut instruction.operands[1], nan),
            // In HLSL, != is true for a NaN.
            Op::FOrdNotEqual => {
                let Instruction { result_type, result_id, operands, .. } = instruction;
                instruction =
                    Instruction::new(Op::FUnordNotEqual, result_type, result_id, operands);
            }
            _ => {}
        }
        editor.block.push(instruction);
    });
}

fn choose_nan_rule(operation: &mut Operand, nan: NanRule) {
    let pairs = [(Glsl::FMin, Glsl::NMin), (Glsl::FMax, Glsl::NMax), (Glsl::FClamp, Glsl::NClamp)];
    for (relaxed, hlsl) in pairs {
        let [relaxed, hlsl] = [relaxed, hlsl].map(|op| Operand::LiteralExtInstInteger(op as u32));
        if *operation == relaxed || *operation == hlsl {
            *operation = if nan == NanRule::Hlsl { hlsl } else { relaxed };
        }
    }
}

/// Vulkan defines it as x - y * trunc(x / y), which is what a GPU computes. SwiftShader's is exact, and
/// so lies a whole y away where the quotient rounds to an integer.
fn expand_remainder(editor: &mut Editor, remainder: Instruction) {
    let (x, y) = (id(&remainder.operands[0]), id(&remainder.operands[1]));
    let ty = editor.type_of(x);
    let quotient = editor.emit(Op::FDiv, ty, &[x, y]);
    let trunc = Operand::LiteralExtInstInteger(Glsl::Trunc as u32);
    let operands = vec![Operand::IdRef(editor.glsl_functions()), trunc, Operand::IdRef(quotient)];
    let (whole, instruction) = editor.make(Op::ExtInst, Some(ty), operands);
    editor.block.push(instruction);
    let product = editor.emit(Op::FMul, ty, &[y, whole]);
    let operands = vec![Operand::IdRef(x), Operand::IdRef(product)];
    editor.block.push(Instruction::new(Op::FSub, Some(ty), remainder.result_id, operands));
}

/// WebGL starts a variable at zero. An undefined one would make the reference arbitrary.
fn start_at_zero(editor: &mut Editor, variable: &mut Instruction) {
    if variable.operands.len() == 1
        && let Some(ty) = variable.result_type.and_then(|pointer| editor.pointee(pointer))
    {
        variable.operands.push(Operand::IdRef(editor.zero(ty)));
    }
}

/// HLSL copies each argument in and out. dxc lets two parameters share a variable that is passed twice.
fn copy_shared_arguments(editor: &mut Editor, mut call: Instruction) {
    let arguments: Vec<Word> = call.operands[1..].iter().map(id).collect();
    let mut copies = Vec::new();
    for (operand, &argument) in call.operands[1..].iter_mut().zip(&arguments) {
        let pointer = editor.type_of(argument);
        if arguments.iter().filter(|&&other| other == argument).count() > 1
            && let Some(ty) = editor.pointee(pointer)
        {
            let class = vec![Operand::StorageClass(StorageClass::Function)];
            let (copy, variable) = editor.make(Op::Variable, Some(pointer), class);
            editor.block.push(variable);
            let value = editor.emit(Op::Load, ty, &[argument]);
            editor.store(copy, value);
            *operand = Operand::IdRef(copy);
            copies.push((argument, copy, ty));
        }
    }
    editor.block.push(call);
    for (argument, copy, ty) in copies {
        let value = editor.emit(Op::Load, ty, &[copy]);
        editor.store(argument, value);
    }
}
