//! Makes dxc's SPIR-V mean what the HLSL means.

use rspirv::dr::{Function, Instruction, Operand};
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

    let has_object = |function: &&Function| {
        let first = function.parameters.first().and_then(|it| it.result_id);
        first.is_some_and(|first| editor.name_of(first) == "param.this")
    };
    let methods: Vec<Word> =
        editor.module.functions.iter().filter(has_object).filter_map(Function::def_id).collect();

    editor.rewrite(None, |editor, mut instruction| {
        match instruction.class.opcode {
            Op::FunctionCall => {
                let is_method = methods.contains(&id(&instruction.operands[0]));
                return copy_arguments(editor, instruction, is_method);
            }
            Op::Store if store_into_swizzle(editor, &instruction).is_some() => return,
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

/// HLSL copies each argument in and out. dxc passes the variable itself, which the function may also
/// reach through another parameter or as a global.
fn copy_arguments(editor: &mut Editor, mut call: Instruction, is_method: bool) {
    let mut copies = Vec::new();
    // A method's object is a true reference.
    for operand in &mut call.operands[1 + usize::from(is_method)..] {
        let argument = id(operand);
        let is_copy = editor.name_of(argument).starts_with("param.var.");
        if let Some(ty) = editor.pointee(editor.type_of(argument)).filter(|_| !is_copy) {
            let class = Operand::StorageClass(StorageClass::Function);
            let pointer =
                editor.global(Op::TypePointer, None, vec![class.clone(), Operand::IdRef(ty)]);
            let (copy, variable) = editor.make(Op::Variable, Some(pointer), vec![class]);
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

/// For `sincos(x, v.xz, v.yw)` and the like, dxc stores into the swizzle's value, and not into `v`.
fn store_into_swizzle(editor: &mut Editor, store: &Instruction) -> Option<()> {
    let made_by = |value: Word, op: Op| {
        let definition = editor.block.iter().rfind(|it| it.result_id == Some(value))?;
        (definition.class.opcode == op).then(|| definition.clone())
    };
    if editor.pointee(editor.type_of(id(&store.operands[0]))).is_some() {
        return None;
    }
    let swizzle = made_by(id(&store.operands[0]), Op::VectorShuffle)?;
    let load = made_by(id(&swizzle.operands[0]), Op::Load)?;
    let (vector, ty) = (id(&load.operands[0]), load.result_type?);
    let width = editor.globals[&ty].operands[1].unwrap_literal_bit32();
    let lanes = (0..width).map(|lane| {
        let written = swizzle.operands[2..].iter().position(|it| it.unwrap_literal_bit32() == lane);
        Operand::LiteralBit32(written.map_or(lane, |at| width + at as u32))
    });
    let old = Operand::IdRef(editor.emit(Op::Load, ty, &[vector]));
    let operands = [old, store.operands[1].clone()].into_iter().chain(lanes).collect();
    let (merged, instruction) = editor.make(Op::VectorShuffle, Some(ty), operands);
    editor.block.push(instruction);
    editor.store(vector, merged);
    Some(())
}
