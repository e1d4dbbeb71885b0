//! Roundings that no nudge of the inputs reaches, and that the targets do in another way. A draw's
//! `shake` moves each by a few last bits, to show how much it matters.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{GlslStd450Op as Glsl, ImageOperands, Op, Word};

use super::edit::{Editor, builtin_of, id};
use super::guard::StatusGuard;
use super::interface::Buffers;
use crate::harness::Header;

/// A float of at least this size has at most one bit of fraction.
const WHOLE: f32 = (1 << 22) as f32;

/// dxc and the browser each work out the logarithm of a constant in their own way, and `exp2` magnifies
/// the last bit. Only dxc's own SPIR-V still has such a logarithm.
pub fn logarithms(editor: &mut Editor, buffers: &Buffers) {
    editor.rewrite(|editor, instruction| match builtin_of(&instruction) {
        Some(builtin @ (Glsl::Log | Glsl::Log2)) => {
            let operand = id(&instruction.operands[2]);
            let ty = editor.type_of(operand);
            let logarithm = editor.builtin(builtin, ty, &[operand]);
            let op = if ty == editor.float() { Op::FMul } else { Op::VectorTimesScalar };
            let factor = factor(editor, buffers, logarithm);
            editor.replace(&instruction, op, &[logarithm, factor]);
        }
        _ => editor.block.push(instruction),
    });
}

/// DXIL's fmod is y * frac(abs(x / y)), with a sign. It means nothing once the quotient has no fraction,
/// unless that is infinite, which gives a NaN.
pub fn remainders(editor: &mut Editor, buffers: &Buffers, guard: &StatusGuard) {
    let definitions = editor.definitions(&[Op::FDiv, Op::ExtInst]);
    let operand_of = |call: &Instruction, builtin| {
        (builtin_of(call) == Some(builtin)).then(|| id(&call.operands[2]))
    };
    editor.before_each(|editor, instruction| {
        if let Some(size) = operand_of(instruction, Glsl::Fract)
            && let Some(quotient) = definitions.get(&size).and_then(|it| operand_of(it, Glsl::FAbs))
            && definitions.get(&quotient).is_some_and(|it| it.class.opcode == Op::FDiv)
        {
            let (float, whole) = (editor.float(), editor.real(WHOLE));
            let is_large = editor.test(Op::FOrdGreaterThanEqual, &[size, whole]);
            let is_infinite = editor.test(Op::IsInf, &[size]);
            let is_whole = editor.test(Op::LogicalNotEqual, &[is_large, is_infinite]);
            guard.forbid(editor, is_whole);
            let factor = factor(editor, buffers, size);
            instruction.operands[2] = Operand::IdRef(editor.emit(Op::FMul, float, &[size, factor]));
        }
    });
}

/// A constant's last bit depends on who works it out, and `sin(i * (3.0 - sqrt(5.0)))` magnifies it for a
/// large `i`, which no nudge moves.
pub fn angles(editor: &mut Editor, buffers: &Buffers) {
    editor.rewrite(|editor, instruction| match builtin_of(&instruction) {
        Some(builtin @ (Glsl::Sin | Glsl::Cos | Glsl::Tan)) => {
            let (angle, float) = (id(&instruction.operands[2]), editor.float());
            let factor = factor(editor, buffers, angle);
            let moved = editor.emit(Op::FMul, float, &[angle, factor]);
            // The driver folds the unshaken call where the angle is a constant, as it does for the target.
            let [plain, shaken] = [angle, moved].map(|it| editor.builtin(builtin, float, &[it]));
            let one = editor.real(1.0);
            let is_still = editor.test(Op::FOrdEqual, &[factor, one]);
            editor.replace(&instruction, Op::Select, &[is_still, plain, shaken]);
        }
        _ => editor.block.push(instruction),
    });
}

/// DXIL's `lerp(a, b, t)` is `a + t * (b - a)`, which loses digits of `b` beside a large `a`. A target may
/// work it out in another way, and give `b` itself where `t` is 1.
pub fn blends(editor: &mut Editor, buffers: &Buffers) {
    let (differences, products) =
        (editor.definitions(&[Op::FSub]), editor.definitions(&[Op::FMul]));
    editor.before_each(|editor, instruction| {
        if instruction.class.opcode == Op::FAdd
            && let [a, Operand::IdRef(step)] = &mut instruction.operands[..]
            && let Some(product) = products.get(step)
            && differences.get(&id(&product.operands[1])).is_some_and(|it| it.operands[1] == *a)
        {
            let (float, factor) = (editor.float(), factor(editor, buffers, *step));
            *step = editor.emit(Op::FMul, float, &[*step, factor]);
        }
    });
}

/// Moves each float that an operation has rounded, since a kernel's inputs need not hold a float to nudge.
/// The shake's lowest two bits choose how far: up to 4, 8, 16 or 32 steps of the last bit.
pub fn everything(editor: &mut Editor, buffers: &Buffers) {
    const EXACT: [Glsl; 9] = {
        use Glsl::*;
        [FAbs, NMin, NMax, NClamp, Floor, Ceil, Trunc, RoundEven, FSign]
    };
    editor.rewrite(|editor, instruction| {
        let (float, uint) = (editor.float(), editor.uint());
        let rounds = match builtin_of(&instruction) {
            Some(builtin) => !EXACT.contains(&builtin),
            None => [Op::FAdd, Op::FSub, Op::FMul, Op::FDiv, Op::Dot]
                .contains(&instruction.class.opcode),
        };
        let Some(site) =
            instruction.result_id.filter(|_| rounds && instruction.result_type == Some(float))
        else {
            return editor.block.push(instruction);
        };
        let value = editor.push(instruction.class.opcode, float, instruction.operands.clone());
        let bits = editor.emit(Op::Bitcast, uint, &[value]);
        let shake = buffers.read(editor, Header::Shake as u32);
        let [place, two_bits, top, low_byte, zero] =
            [site.wrapping_mul(0x9e37_79b9) | 1, 3, 29, 0xff, 0].map(|it| editor.number(it));
        let mixed = editor.emit(Op::BitwiseXor, uint, &[bits, shake]);
        let mixed = editor.emit(Op::IMul, uint, &[mixed, place]);
        let steps = editor.emit(Op::ShiftRightArithmetic, uint, &[mixed, top]);
        let scale = editor.emit(Op::BitwiseAnd, uint, &[shake, two_bits]);
        let steps = editor.emit(Op::ShiftLeftLogical, uint, &[steps, scale]);
        let moved = editor.emit(Op::IAdd, uint, &[bits, steps]);
        // A result with so few digits was most likely not rounded, and an infinity must stay one.
        let last = editor.emit(Op::BitwiseAnd, uint, &[bits, low_byte]);
        let is_short = editor.test(Op::IEqual, &[last, zero]);
        let chosen = editor.emit(Op::Select, uint, &[is_short, bits, moved]);
        editor.replace(&instruction, Op::Bitcast, &[chosen]);
    });
}

/// Halfway between two levels, a sampler that takes the nearest may take either.
pub fn forbid_half_levels(editor: &mut Editor, guard: &StatusGuard) {
    editor.before_each(|editor, instruction| {
        if instruction.class.opcode == Op::ImageSampleExplicitLod
            && instruction.operands[2].unwrap_image_operands().contains(ImageOperands::LOD)
        {
            let (float, half) = (editor.float(), editor.real(0.5));
            let fraction = editor.builtin(Glsl::Fract, float, &[id(&instruction.operands[3])]);
            let is_halfway = editor.test(Op::FOrdEqual, &[fraction, half]);
            guard.forbid(editor, is_halfway);
        }
    });
}

/// Computes 1 + k·2⁻²³, where k is from −4 to 3, and is 0 for a `shake` of 0.
fn factor(editor: &mut Editor, buffers: &Buffers, value: Word) -> Word {
    let (uint, float) = (editor.uint(), editor.float());
    let shake = buffers.read(editor, Header::Shake as u32);
    // Each value has a k of its own.
    let (place, top) = (editor.number(value.wrapping_mul(0x9e37_79b9) | 1), editor.number(29));
    let bits = editor.emit(Op::IMul, uint, &[shake, place]);
    let steps = editor.emit(Op::ShiftRightArithmetic, uint, &[bits, top]);
    let steps = editor.emit(Op::ConvertSToF, float, &[steps]);
    let (step, one) = (editor.real(f32::EPSILON), editor.real(1.0));
    let change = editor.emit(Op::FMul, float, &[steps, step]);
    editor.emit(Op::FAdd, float, &[one, change])
}
