//! Values that a loop computes and later code uses.
//!
//! SwiftShader runs a loop until its last thread leaves. A thread that left earlier then holds what a
//! later round made of the value, such as 0 for a load. So each such value goes through memory.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use rspirv::dr::{Function, Instruction, Operand};
use rspirv::spirv::{Op, StorageClass, Word};

use crate::harness::Header;
use crate::reference::edit::{Editor, id};
use crate::reference::interface::Buffers;
use crate::reference::loops::loop_merge;

struct SpirvLoop {
    /// The label of the block that follows the loop.
    merge: Word,
    blocks: HashSet<Word>,
}

pub fn apply(editor: &mut Editor, buffers: &Buffers) {
    hide_breaks(editor, buffers);
    let loops = Vec::from_iter(editor.module.functions.iter().flat_map(loops_of));
    let mut homes = HashMap::new();
    for block in editor.module.functions.iter().flat_map(|function| &function.blocks) {
        let values = block.instructions.iter().filter(|it| is_number(editor, it));
        homes.extend(values.filter_map(|it| Some((it.result_id?, block.label_id()?))));
    }
    // An outer loop comes first, so this is the last loop to end between a value and its use.
    let exit = |value: Word, user: Word| {
        let home = homes.get(&value)?;
        let left = loops.iter().find(|it| it.blocks.contains(home) && !it.blocks.contains(&user));
        left.map(|it| it.merge)
    };
    let mut escaping: BTreeMap<Word, BTreeSet<Word>> = BTreeMap::new();
    each_use(editor, &mut |value, user| {
        if let Some(merge) = exit(*value, user) {
            escaping.entry(merge).or_default().insert(*value);
        }
    });

    let mut variables = HashMap::new();
    for &value in escaping.values().flatten() {
        let (ty, length) = (editor.type_of(value), editor.number(2));
        let pair =
            editor.global(Op::TypeArray, None, vec![Operand::IdRef(ty), Operand::IdRef(length)]);
        variables.entry(value).or_insert_with(|| editor.variable(StorageClass::Private, pair));
    }
    // The index is 0. The driver cannot know that, and so cannot optimise the variable away.
    let place = |editor: &mut Editor, value: Word| {
        let pointer = editor.pointer(StorageClass::Private, editor.type_of(value));
        let index = buffers.read(editor, Header::Fill as u32);
        editor.emit(Op::AccessChain, pointer, &[variables[&value], index])
    };
    let (mut unsaved, mut loaded) = (Vec::new(), HashMap::new());
    editor.before_each(|editor, instruction| {
        if instruction.class.opcode != Op::Phi {
            for value in escaping.remove(&editor.label).unwrap_or_default() {
                let place = place(editor, value);
                loaded.insert((value, editor.label), editor.load(place));
            }
            for value in std::mem::take(&mut unsaved) {
                let place = place(editor, value);
                editor.store(place, value);
            }
        }
        unsaved.extend(instruction.result_id.filter(|value| variables.contains_key(value)));
    });
    each_use(editor, &mut |value, user| {
        *value = exit(*value, user).map_or(*value, |merge| loaded[&(*value, merge)]);
    });
}

/// To keep the code before a `break` inside a loop that has a wave operation, dxc makes that `break` depend
/// on a constant array of one word. The driver must not see through that.
fn hide_breaks(editor: &mut Editor, buffers: &Buffers) {
    editor.before_each(|editor, instruction| {
        if [Op::AccessChain, Op::InBoundsAccessChain].contains(&instruction.class.opcode)
            && let [Operand::IdRef(array), index] = &mut instruction.operands[..]
            && editor.globals.get(array).is_some_and(|it| it.operands.len() == 2)
            && let Some(ty) = editor.pointee(editor.type_of(*array))
            && (editor.globals[&ty].class.opcode, editor.words_in(ty)) == (Op::TypeArray, 1)
        {
            *index = Operand::IdRef(buffers.read(editor, Header::Fill as u32));
        }
    });
}

fn is_number(editor: &Editor, instruction: &Instruction) -> bool {
    let kind = instruction.result_type.map(|ty| editor.globals[&ty].class.opcode);
    matches!(kind, Some(Op::TypeBool | Op::TypeInt | Op::TypeFloat | Op::TypeVector))
}

/// Visits each id that an instruction uses, with the label of the block in which it is needed.
fn each_use(editor: &mut Editor, visit: &mut impl FnMut(&mut Word, Word)) {
    for block in editor.module.functions.iter_mut().flat_map(|function| &mut function.blocks) {
        let label = block.label_id().expect("a block has a label");
        for Instruction { class, operands, .. } in &mut block.instructions {
            for at in 0..operands.len() {
                // A phi needs each value in the block that it names next.
                let user = if class.opcode == Op::Phi { id(&operands[at | 1]) } else { label };
                operands[at].id_ref_any_mut().into_iter().for_each(|value| visit(value, user));
            }
        }
    }
}

fn loops_of(function: &Function) -> Vec<SpirvLoop> {
    let blocks = function.blocks.iter().filter_map(|block| Some((block.label_id()?, block)));
    let by_label: HashMap<Word, _> = blocks.clone().collect();
    let found = blocks.filter_map(|(header, block)| {
        let merge = id(&loop_merge(block)?.operands[0]);
        let successors = |label: &Word| {
            let targets =
                by_label[label].instructions.last().into_iter().flat_map(|it| &it.operands);
            targets
                .filter_map(Operand::id_ref_any)
                .filter(|it| by_label.contains_key(it) && *it != merge)
        };
        Some(SpirvLoop { merge, blocks: model::graph::reach([header], successors).collect() })
    });
    found.collect()
}
