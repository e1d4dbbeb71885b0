//! Spells out the gathers that SwiftShader gets wrong: it ignores an offset that is not a constant,
//! and gives zeros for a texture of integers.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Dim, GlslStd450Op as Glsl, ImageOperands, Op, Word};

use super::edit::{Editor, id};

/// The texel that each component of a gather's result comes from, counted from the top left of the four.
const CORNERS: [[f32; 2]; 4] = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];

pub fn apply(editor: &mut Editor) {
    editor.rewrite(|editor, instruction| {
        if instruction.class.opcode != Op::ImageGather || by_loads(editor, &instruction).is_none() {
            editor.block.push(instruction);
        }
    });
}

/// Defines the gather's result by four loads, which clamp as every sampler here does. It adds nothing,
/// and returns None, for a gather that the driver can be trusted with.
fn by_loads(editor: &mut Editor, gather: &Instruction) -> Option<()> {
    let [sampled, place, channel] = [0, 1, 2].map(|at| id(&gather.operands[at]));
    let (offset, is_variable) = match gather.operands[3..] {
        [Operand::ImageOperands(ImageOperands::OFFSET), Operand::IdRef(offset)] => {
            (Some(offset), true)
        }
        [Operand::ImageOperands(ImageOperands::CONST_OFFSET), Operand::IdRef(offset)] => {
            (Some(offset), false)
        }
        [] | [_] => (None, false),
        _ => return None,
    };
    let (float, texel_type) = (editor.float(), gather.result_type?);
    let scalar = id(&editor.globals[&texel_type].operands[0]);
    let image_type = id(&editor.globals[&editor.type_of(sampled)].operands[0]);
    let described = &editor.globals[&image_type].operands;
    if described[1] != Operand::Dim(Dim::Dim2D) || (scalar == float && !is_variable) {
        return None;
    }
    let (width, channel) =
        (2 + described[3].unwrap_literal_bit32(), editor.value_of(channel).unwrap_or(0));

    let int = editor.int();
    let (ints, floats) = (editor.vector(int, width), editor.vector(float, width));
    let (image, level) = (editor.emit(Op::Image, image_type, &[sampled]), editor.zero(int));
    let size = editor.emit(Op::ImageQuerySizeLod, ints, &[image, level]);
    let size = editor.emit(Op::ConvertSToF, floats, &[size]);
    let [zero, half, one] = [0.0, 0.5, 1.0].map(|value| editor.real(value));
    let mut texels = Vec::new();
    for corner in CORNERS {
        let mut coordinates: Vec<Word> = Vec::new();
        for axis in 0..width {
            let [given, length] = [place, size].map(|vector| editor.extract(float, vector, axis));
            let whole = match corner.get(axis as usize) {
                // An array's layer is a whole number already, or is rounded to one.
                None => editor.builtin(Glsl::RoundEven, float, &[given]),
                Some(&step) => {
                    let scaled = editor.emit(Op::FMul, float, &[given, length]);
                    let shifted = editor.emit(Op::FSub, float, &[scaled, half]);
                    let mut step = editor.real(step);
                    if let Some(offset) = offset {
                        let part = editor.extract(int, offset, axis);
                        let part = editor.emit(Op::ConvertSToF, float, &[part]);
                        step = editor.emit(Op::FAdd, float, &[step, part]);
                    }
                    let first = editor.builtin(Glsl::Floor, float, &[shifted]);
                    editor.emit(Op::FAdd, float, &[first, step])
                }
            };
            let last = editor.emit(Op::FSub, float, &[length, one]);
            coordinates.push(editor.builtin(Glsl::FClamp, float, &[whole, zero, last]));
        }
        let coordinates = editor.emit(Op::CompositeConstruct, floats, &coordinates);
        let coordinates = editor.emit(Op::ConvertFToS, ints, &[coordinates]);
        let [image, coordinates, level] = [image, coordinates, level].map(Operand::IdRef);
        let operands = vec![image, coordinates, ImageOperands::LOD.into(), level];
        let texel = editor.push(Op::ImageFetch, texel_type, operands);
        texels.push(editor.extract(scalar, texel, channel));
    }
    editor.replace(gather, Op::CompositeConstruct, &texels);
    Some(())
}
