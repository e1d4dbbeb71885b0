//! Which components of which values can have an effect. Unoptimised DXIL reads all of `a[i]` for
//! `a[i].zw`, and a race for the others would be none.

use std::collections::{HashMap, HashSet};

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Op, Word};

use crate::reference::edit::{Editor, id};

/// A value, and the index of one of its components. A scalar has only the first.
pub type Lane = (Word, u32);

pub fn lanes(editor: &Editor) -> HashSet<Lane> {
    let definitions: HashMap<Word, &Instruction> =
        editor.code().filter_map(|it| Some((it.result_id?, it))).collect();
    let inputs = |instruction: &Instruction| -> Vec<Lane> {
        let values = instruction.operands.iter().filter_map(Operand::id_ref_any);
        values.flat_map(|value| (0..4).map(move |lane| (value, lane))).collect()
    };
    let has_effect = |it: &&Instruction| {
        it.result_id.is_none()
            || it.class.opcode == Op::FunctionCall
            || it.class.opname.starts_with("Atomic")
    };
    let sources = |&(value, lane): &Lane| {
        let Some(definition) = definitions.get(&value) else { return Vec::new() };
        let (operands, width) =
            (&definition.operands, definition.result_type.map(|ty| editor.words_in(ty)));
        match (definition.class.opcode, &operands[..]) {
            (Op::Bitcast | Op::CopyObject, [whole]) => vec![(id(whole), lane)],
            (Op::CompositeExtract, [whole, Operand::LiteralBit32(at)]) if width == Some(1) => {
                vec![(id(whole), *at)]
            }
            (Op::CompositeConstruct, _) if width == Some(operands.len() as u32) => {
                Vec::from_iter(operands.get(lane as usize).map(|part| (id(part), 0)))
            }
            _ => inputs(definition),
        }
    };
    model::graph::reach(editor.code().filter(has_effect).flat_map(inputs), sources).collect()
}
