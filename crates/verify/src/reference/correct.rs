//! Gives the SPIR-V Direct3D's results, where the converter or SwiftShader would give others.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, GlslStd450Op as Glsl, Op, StorageClass, Word};

use super::edit::{Editor, builtin_of, id};
use super::guard::StatusGuard;
use crate::harness::Gap;

pub fn drop_decoration(editor: &mut Editor, decoration: Decoration) {
    editor.module.annotations.retain(|it| !it.operands.contains(&decoration.into()));
}

pub fn apply(editor: &mut Editor, guard: &StatusGuard, has_float_remainder: bool) {
    drop_decoration(editor, Decoration::RelaxedPrecision);
    // The browser starts a variable at zero. An undefined one would make the reference arbitrary.
    for global in &mut editor.module.types_global_values {
        if global.class.opcode == Op::Undef {
            *global =
                Instruction::new(Op::ConstantNull, global.result_type, global.result_id, vec![]);
        }
    }
    editor.rewrite(|editor, mut instruction| match instruction.class.opcode {
        Op::Undef => {
            let zero = editor.zero(instruction.result_type.expect("it has a type"));
            editor.replace(&instruction, Op::CopyObject, &[zero]);
        }
        Op::Variable => {
            start_at_zero(editor, &mut instruction);
            editor.block.push(instruction);
        }
        Op::FRem if !has_float_remainder => remainder_by_quotient(editor, &instruction),
        Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic => {
            mask_count(editor, &mut instruction);
            editor.block.push(instruction);
        }
        Op::ConvertSToF => {
            let value = as_signed(editor, id(&instruction.operands[0]));
            editor.replace(&instruction, Op::ConvertSToF, &[value]);
        }
        _ if let Some(builtin @ (Glsl::SMin | Glsl::SMax)) = builtin_of(&instruction) => {
            let [a, b] = [2, 3].map(|at| as_signed(editor, id(&instruction.operands[at])));
            let result = editor.builtin(builtin, editor.type_of(a), &[a, b]);
            let is_same = instruction.result_type == Some(editor.type_of(a));
            let op = if is_same { Op::CopyObject } else { Op::Bitcast };
            editor.replace(&instruction, op, &[result]);
        }
        // The converter rounds to the nearest half before it packs one.
        Op::QuantizeToF16 => {
            editor.replace(&instruction, Op::CopyObject, &[id(&instruction.operands[0])]);
        }
        _ if builtin_of(&instruction) == Some(Glsl::PackHalf2x16) => {
            half_toward_zero(editor, guard, &instruction);
        }
        _ => editor.block.push(instruction),
    });
}

/// Undoes the converter's swap of the sum and the carry of `AddUint64`, which is right only for a product's halves.
pub fn unswap_carries(editor: &mut Editor) {
    let sums = editor.definitions(&[Op::IAddCarry]);
    editor.before_each(|_, instruction| {
        if instruction.class.opcode == Op::CompositeExtract
            && let [Operand::IdRef(pair), Operand::LiteralBit32(half)] =
                &mut instruction.operands[..]
            && sums.contains_key(pair)
        {
            *half = 1 - *half;
        }
    });
}

/// Makes `groupshared` memory start as zeros, as it does in a browser.
pub fn clear_shared_memory(editor: &mut Editor) {
    let is_shared = |it: &Instruction| {
        it.class.opcode == Op::Variable && it.operands == [StorageClass::Workgroup.into()]
    };
    let shared = editor.module.types_global_values.extract_if(.., |it| is_shared(it));
    for mut variable in Vec::from_iter(shared) {
        start_at_zero(editor, &mut variable);
        editor.module.types_global_values.push(variable);
    }
}

fn start_at_zero(editor: &mut Editor, variable: &mut Instruction) {
    if variable.operands.len() == 1
        && let Some(ty) = variable.result_type.and_then(|pointer| editor.pointee(pointer))
    {
        variable.operands.push(Operand::IdRef(editor.zero(ty)));
    }
}

/// A GPU computes x - y * trunc(x / y), as Vulkan defines it. SwiftShader's remainder is exact, and so
/// lies a whole y away where the quotient rounds to an integer.
fn remainder_by_quotient(editor: &mut Editor, remainder: &Instruction) {
    let (x, y) = (id(&remainder.operands[0]), id(&remainder.operands[1]));
    let ty = editor.type_of(x);
    let quotient = editor.emit(Op::FDiv, ty, &[x, y]);
    let whole = editor.builtin(Glsl::Trunc, ty, &[quotient]);
    let product = editor.emit(Op::FMul, ty, &[y, whole]);
    editor.replace(remainder, Op::FSub, &[x, product]);
}

/// The converter's integers are all unsigned, and SwiftShader folds a constant by its type alone.
fn as_signed(editor: &mut Editor, value: Word) -> Word {
    if editor.type_of(value) != editor.uint() {
        return value;
    }
    let int = editor.int();
    editor.emit(Op::Bitcast, int, &[value])
}

/// Direct3D takes a count's low five bits. dxc spells that out, except for a matrix.
fn mask_count(editor: &mut Editor, shift: &mut Instruction) {
    let count = id(&shift.operands[1]);
    if editor.type_of(count) == editor.uint() {
        let (uint, mask) = (editor.uint(), editor.number(31));
        shift.operands[1] = Operand::IdRef(editor.emit(Op::BitwiseAnd, uint, &[count, mask]));
    }
}

/// `f32tof16` packs a pair whose second is zero. Where the nearest half is further from zero than the
/// value, this takes the one before it, so a finite value never becomes infinite.
fn half_toward_zero(editor: &mut Editor, guard: &StatusGuard, pack: &Instruction) {
    let (given, uint, float) = (id(&pack.operands[2]), editor.uint(), editor.float());
    let pair = within_halves(editor, guard, given);
    let nearest = editor.builtin(Glsl::PackHalf2x16, uint, &[pair]);
    let rounded = editor.builtin(Glsl::UnpackHalf2x16, editor.type_of(pair), &[nearest]);
    let sizes = [rounded, pair].map(|pair| {
        let value = editor.extract(float, pair, 0);
        editor.builtin(Glsl::FAbs, float, &[value])
    });
    let (rounds_up, one) = (editor.test(Op::FOrdGreaterThan, &sizes), editor.number(1));
    guard.note(editor, Gap::HalfRounding, rounds_up);
    let before = editor.emit(Op::ISub, uint, &[nearest, one]);
    let bits = editor.emit(Op::Select, uint, &[rounds_up, before, nearest]);
    // Any NaN would do, and the translation gives this one.
    let (value, nan) = (editor.extract(float, given, 0), editor.number(0x7fff));
    let (is_nan, is_infinite) =
        (editor.test(Op::IsNan, &[value]), editor.test(Op::IsInf, &[value]));
    guard.note(editor, Gap::Edge, is_nan);
    guard.note(editor, Gap::Edge, is_infinite);
    // SwiftShader packs an infinity into more than 16 bits.
    let (zero, halves) = (editor.zero(float), [0xfc00, 0x7c00].map(|bits| editor.number(bits)));
    let is_negative = editor.test(Op::FOrdLessThan, &[value, zero]);
    let infinity = editor.emit(Op::Select, uint, &[is_negative, halves[0], halves[1]]);
    let bits = editor.emit(Op::Select, uint, &[is_infinite, infinity, bits]);
    editor.replace(pack, Op::Select, &[is_nan, nan, bits]);
}

/// Returns the pair, with a finite number that no half can hold replaced by the largest that one can.
fn within_halves(editor: &mut Editor, guard: &StatusGuard, pair: Word) -> Word {
    let float = editor.float();
    let (value, largest, zero) =
        (editor.extract(float, pair, 0), editor.real(65504.0), editor.zero(float));
    let size = editor.builtin(Glsl::FAbs, float, &[value]);
    let is_large = editor.test(Op::FOrdGreaterThan, &[size, largest]);
    let is_infinite = editor.test(Op::IsInf, &[value]);
    let overflows = editor.test(Op::LogicalNotEqual, &[is_large, is_infinite]);
    guard.note(editor, Gap::HalfRounding, overflows);
    let sign = editor.builtin(Glsl::FSign, float, &[value]);
    let bound = editor.emit(Op::FMul, float, &[sign, largest]);
    let held = editor.emit(Op::Select, float, &[overflows, bound, value]);
    editor.emit(Op::CompositeConstruct, editor.type_of(pair), &[held, zero])
}
