//! Gives the SPIR-V Direct3D's results at the edges of each operation, where Vulkan defines none.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{GlslStd450Op as Glsl, Op, Word};

use super::edit::{Editor, builtin_of, id};
use super::guard::StatusGuard;
use crate::harness::Gap;

pub fn apply(editor: &mut Editor, guard: &StatusGuard) {
    editor.rewrite(|editor, instruction| {
        match (instruction.class.opcode, builtin_of(&instruction)) {
            (Op::UDiv | Op::UMod, _) => unsigned_division(editor, guard, &instruction),
            (Op::ConvertFToS | Op::ConvertFToU, _) => conversion(editor, guard, &instruction),
            (Op::ImageFetch, _) => fetch(editor, guard, instruction),
            (Op::ImageQuerySizeLod, _) => size_of_level(editor, guard, instruction),
            (_, Some(builtin @ (Glsl::Log2 | Glsl::Exp2 | Glsl::Cosh | Glsl::Fract))) => {
                keep_nan(editor, guard, builtin, &instruction)
            }
            _ => editor.block.push(instruction),
        }
    });
}

/// Makes a constant of a scalar or vector type, with these bits in every component.
fn constant(editor: &mut Editor, ty: Word, bits: u32) -> Word {
    match editor.components(ty) {
        (_, 1) => editor.global(Op::Constant, Some(ty), vec![bits.into()]),
        (scalar, width) => {
            let each = Operand::IdRef(constant(editor, scalar, bits));
            editor.global(Op::ConstantComposite, Some(ty), vec![each; width as usize])
        }
    }
}

fn result_type(instruction: &Instruction) -> Word {
    instruction.result_type.expect("it has a result")
}

/// A division by zero gives a quotient and a remainder with every bit set.
fn unsigned_division(editor: &mut Editor, guard: &StatusGuard, division: &Instruction) {
    let (dividend, divisor) = (id(&division.operands[0]), id(&division.operands[1]));
    let ty = result_type(division);
    let [zero, one, all_ones] = [0, 1, u32::MAX].map(|bits| constant(editor, ty, bits));
    let by_zero = editor.test(Op::IEqual, &[divisor, zero]);
    guard.note(editor, Gap::Edge, by_zero);
    let safe = editor.emit(Op::Select, ty, &[by_zero, one, divisor]);
    let result = editor.emit(division.class.opcode, ty, &[dividend, safe]);
    editor.replace(division, Op::Select, &[by_zero, all_ones, result]);
}

/// A NaN becomes 0, and a float that is out of range the nearest integer.
fn conversion(editor: &mut Editor, guard: &StatusGuard, conversion: &Instruction) {
    let (value, integer) = (id(&conversion.operands[0]), result_type(conversion));
    let (least, too_large, greatest, below) = match conversion.class.opcode {
        Op::ConvertFToS => (-2f32.powi(31), 2f32.powi(31), i32::MAX as u32, Gap::Edge),
        _ => (0.0, 2f32.powi(32), u32::MAX, Gap::NegativeToUnsigned),
    };
    let float = editor.type_of(value);
    let [zero, least, too_large] =
        [0.0, least, too_large].map(|number: f32| constant(editor, float, number.to_bits()));
    let is_below = editor.test(Op::FOrdLessThan, &[value, least]);
    let is_above = editor.test(Op::FOrdGreaterThanEqual, &[value, too_large]);
    let is_above_or_nan = editor.test(Op::FUnordGreaterThanEqual, &[value, too_large]);
    guard.note(editor, below, is_below);
    guard.note(editor, Gap::Edge, is_above_or_nan);
    let raised = editor.emit(Op::Select, float, &[is_below, least, value]);
    let held = editor.emit(Op::Select, float, &[is_above_or_nan, zero, raised]);
    let converted = editor.emit(conversion.class.opcode, integer, &[held]);
    let greatest = constant(editor, integer, greatest);
    editor.replace(conversion, Op::Select, &[is_above, greatest, converted]);
}

/// SwiftShader gives a number where Direct3D gives a NaN, as for `log2(-1.0)` and `frac(1.#INF)`.
fn keep_nan(editor: &mut Editor, guard: &StatusGuard, builtin: Glsl, call: &Instruction) {
    let (value, ty) = (id(&call.operands[2]), result_type(call));
    let [zero, infinity, nan] =
        [0.0, f32::INFINITY, f32::NAN].map(|number| constant(editor, ty, number.to_bits()));
    let has_no_value = match builtin {
        Glsl::Log2 => editor.test(Op::FUnordLessThan, &[value, zero]),
        Glsl::Fract => {
            let size = editor.builtin(Glsl::FAbs, ty, &[value]);
            editor.test(Op::FUnordEqual, &[size, infinity])
        }
        _ => editor.test(Op::IsNan, &[value]),
    };
    guard.note(editor, Gap::Edge, has_no_value);
    let number = editor.builtin(builtin, ty, &[value]);
    editor.replace(call, Op::Select, &[has_no_value, nan, number]);
}

/// Outside the texture or its levels, a texel is all zeros.
fn fetch(editor: &mut Editor, guard: &StatusGuard, fetch: Instruction) {
    let ids: Vec<Word> = fetch.operands.iter().filter_map(Operand::id_ref_any).collect();
    let &[image, mut place, level, ..] = &ids[..] else { return editor.block.push(fetch) };
    let (ty, uint, bool) = (editor.type_of(place), editor.uint(), editor.bool());
    if let Some(&offset) = ids.get(3) {
        let offset = widened(editor, offset, ty);
        place = editor.emit(Op::IAdd, ty, &[place, offset]);
    }
    let levels = editor.emit(Op::ImageQueryLevels, uint, &[image]);
    let size = editor.emit(Op::ImageQuerySizeLod, ty, &[image, level]);
    let reasons = [[level, levels], [place, size]].map(|pair| {
        let is_beyond = editor.test(Op::UGreaterThanEqual, &pair);
        guard.any(editor, is_beyond)
    });
    // Our textures are one level short of the most that their size allows, which GLSL cannot tell.
    let is_next = editor.test(Op::IEqual, &[level, levels]);
    let is_inside = editor.emit(Op::LogicalNot, bool, &[reasons[1]]);
    let is_unknowable = editor.emit(Op::LogicalAnd, bool, &[is_next, is_inside]);
    guard.forbid(editor, is_unknowable);
    let is_outside = editor.emit(Op::LogicalOr, bool, &reasons);
    guard.note(editor, Gap::Edge, is_outside);
    let (texel_type, four_bools) = (result_type(&fetch), editor.vector(bool, 4));
    let texel = editor.push(Op::ImageFetch, texel_type, fetch.operands.clone());
    let is_outside = editor.emit(Op::CompositeConstruct, four_bools, &[is_outside; 4]);
    let zeros = editor.zero(texel_type);
    editor.replace(&fetch, Op::Select, &[is_outside, zeros, texel]);
}

/// The converter itself gives zeros for a level that the texture lacks.
fn size_of_level(editor: &mut Editor, guard: &StatusGuard, query: Instruction) {
    let ([image, level], uint) = ([0, 1].map(|at| id(&query.operands[at])), editor.uint());
    let levels = editor.emit(Op::ImageQueryLevels, uint, &[image]);
    let is_beyond = editor.test(Op::UGreaterThanEqual, &[level, levels]);
    guard.note(editor, Gap::Edge, is_beyond);
    // As with a load, GLSL cannot tell that the level just past the last is missing.
    let is_next = editor.test(Op::IEqual, &[level, levels]);
    guard.forbid(editor, is_next);
    editor.block.push(query);
}

/// Returns an offset as wide as a coordinate of that type, since an array's layer has none.
fn widened(editor: &mut Editor, offset: Word, coordinate: Word) -> Word {
    let ((component, own), width) =
        (editor.components(editor.type_of(offset)), editor.words_in(coordinate));
    if own == width {
        return offset;
    }
    let (ty, zero) = (editor.vector(component, width), editor.zero(component));
    editor.emit(Op::CompositeConstruct, ty, &[offset, zero])
}
