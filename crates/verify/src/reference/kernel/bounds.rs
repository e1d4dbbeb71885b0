//! Keeps an access that is outside a buffer on Direct3D outside it on the driver too.

use std::collections::HashMap;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{GlslStd450Op as Glsl, Op, StorageClass, Word};

use crate::reference::edit::{Editor, id};

/// No buffer here has this many elements, and no index below it overflows on its way to an address.
const FAR: u32 = 1 << 22;

/// Direct3D checks an element's index. Vulkan checks its address, which may wrap around into the buffer.
pub fn keep_far_indices_outside(editor: &mut Editor, storages: &HashMap<Word, (usize, u32)>) {
    let sums = editor.definitions(&[Op::IAdd, Op::IMul]);
    editor.before_each(|editor, instruction| {
        if instruction.class.opcode == Op::AccessChain
            && let Some(&(_, words)) = storages.get(&id(&instruction.operands[0]))
            && let Some(Operand::IdRef(place)) = instruction.operands.get_mut(2)
        {
            let loaded = instruction.result_type.and_then(|pointer| editor.pointee(pointer));
            let width = editor.words_in(loaded.expect("it is a pointer"));
            let stride = words / width;
            let (uint, far) = (editor.uint(), editor.number(FAR));
            let element = element_index(editor, &sums, *place, stride).unwrap_or(*place);
            let is_far = editor.test(Op::UGreaterThanEqual, &[element, far]);
            let outside = editor.number(FAR * 16 / width);
            let near = editor.builtin(Glsl::UMin, uint, &[*place, outside]);
            *place = editor.emit(Op::Select, uint, &[is_far, outside, near]);
        }
    });
}

/// Returns the `i` of an index that the converter has written as `i * stride + offset`.
fn element_index(
    editor: &Editor,
    sums: &HashMap<Word, Instruction>,
    place: Word,
    stride: u32,
) -> Option<Word> {
    let sum = sums.get(&place).filter(|_| stride > 1)?;
    let [left, right] = [0, 1].map(|at| id(&sum.operands[at]));
    match sum.class.opcode {
        Op::IMul => (editor.value_of(right) == Some(stride)).then_some(left),
        _ => element_index(editor, sums, left, stride),
    }
}

/// SwiftShader checks the bounds of no atomic on a buffer. One that strays goes to the spare word that
/// follows every buffer, and yields 0.
pub fn check_atomics(editor: &mut Editor) {
    let mut chains = editor.definitions(&[Op::AccessChain]);
    chains.retain(|_, chain| {
        let class = editor.class_of(id(&chain.operands[0]));
        chain.operands.len() == 3 && class == Some(StorageClass::StorageBuffer)
    });
    editor.rewrite(|editor, instruction| {
        let pointer = instruction.operands.first().and_then(Operand::id_ref_any);
        let chain = pointer
            .and_then(|it| chains.get(&it))
            .filter(|_| instruction.class.opname.starts_with("Atomic"));
        let (Some(chain), Some(ty)) = (chain, instruction.result_type) else {
            return editor.block.push(instruction);
        };
        let ([buffer, member, index], uint) =
            ([0, 1, 2].map(|at| id(&chain.operands[at])), editor.uint());
        let length = editor.push(Op::ArrayLength, uint, vec![Operand::IdRef(buffer), 0u32.into()]);
        let is_outside = editor.test(Op::UGreaterThanEqual, &[index, length]);
        let index = editor.builtin(Glsl::UMin, uint, &[index, length]);
        let mut operands = instruction.operands.clone();
        let pointer_type = chain.result_type.expect("it has a type");
        operands[0] =
            Operand::IdRef(editor.emit(Op::AccessChain, pointer_type, &[buffer, member, index]));
        let (before, zero) = (editor.push(instruction.class.opcode, ty, operands), editor.zero(ty));
        editor.replace(&instruction, Op::Select, &[is_outside, zero, before]);
    });
}
