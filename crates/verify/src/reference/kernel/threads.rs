//! Changes the order in which the driver runs a kernel's threads, by giving each the ids of another.

use std::collections::HashMap;

use fastrand::Rng;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{BuiltIn, Decoration, Op, Scope, StorageClass, Word};

use crate::harness::Header;
use crate::reference::edit::Editor;
use crate::reference::interface::Buffers;

/// The length of [`order`].
pub const WORDS: usize = 7;
/// No group has more threads.
pub const GROUP: u32 = 1024;

/// The groups along each axis, and then a factor and an offset that permute the threads, and two more
/// for the groups. Without `rng` every thread keeps its ids.
pub fn order(groups: [u32; 3], threads: u32, mut rng: Option<Rng>) -> [u32; WORDS] {
    let [[a, b], [c, d]] = [threads, groups.iter().product()].map(|count| {
        let Some(rng) = &mut rng else { return [1, 0] };
        let is_coprime = |factor: &u32| {
            (2..=*factor).all(|it| !factor.is_multiple_of(it) || !count.is_multiple_of(it))
        };
        let factor = std::iter::repeat_with(|| rng.u32(1..=count)).find(is_coprime);
        [factor.expect("1 is coprime to every count"), rng.u32(..count)]
    });
    [groups[0], groups[1], groups[2], a, b, c, d]
}

/// Works out the four ids from the permuted numbers. Returns the variable that holds the thread's number,
/// which is its group's times [`GROUP`], plus its index.
pub fn renumber(editor: &mut Editor, buffers: &Buffers, size: [u32; 3]) -> Word {
    const IDS: [BuiltIn; 4] = {
        use BuiltIn::*;
        [LocalInvocationIndex, LocalInvocationId, WorkgroupId, GlobalInvocationId]
    };
    let uint = editor.uint();
    let triple = editor.vector(uint, 3);
    let ours = [uint, triple, triple, triple].map(|ty| editor.variable(StorageClass::Private, ty));
    let replacement = |&variable: &Word| {
        let builtin = editor.decoration(variable, Decoration::BuiltIn)?.unwrap_built_in();
        Some((variable, ours[IDS.iter().position(|it| *it == builtin)?]))
    };
    let replaced: HashMap<Word, Word> = editor.globals.keys().filter_map(replacement).collect();
    redirect(editor, &replaced);

    let [index, group] = [(uint, IDS[0]), (triple, IDS[2])].map(|(ty, builtin)| {
        let variable = editor.variable(StorageClass::Input, ty);
        editor.decorate(variable, Decoration::BuiltIn, builtin.into());
        editor.module.entry_points[0].operands.push(Operand::IdRef(variable));
        variable
    });
    let thread = editor.variable(StorageClass::Private, uint);
    editor.prepend(|editor| {
        let [x, y, z, a, b, c, d] =
            std::array::from_fn(|at| buffers.read(editor, Header::End as u32 + at as u32));
        let (groups, size) = ([x, y, z], size.map(|length| editor.number(length)));
        let index = editor.emit(Op::Load, uint, &[index]);
        let group = editor.emit(Op::Load, triple, &[group]);
        let [gx, gy, gz] = [0, 1, 2].map(|axis| editor.extract(uint, group, axis));
        let row = multiply_add(editor, gz, y, gy);
        let group = multiply_add(editor, row, x, gx);
        let [index, group] = [(index, a, b, size), (group, c, d, groups)].map(
            |(number, factor, offset, [x, y, z])| {
                let area = editor.emit(Op::IMul, uint, &[x, y]);
                let (count, moved) = (
                    editor.emit(Op::IMul, uint, &[area, z]),
                    multiply_add(editor, number, factor, offset),
                );
                editor.emit(Op::UMod, uint, &[moved, count])
            },
        );
        let (local, whole) = (split(editor, index, size), split(editor, group, groups));
        let global =
            [0, 1, 2].map(|axis| multiply_add(editor, whole[axis], size[axis], local[axis]));
        editor.store(ours[0], index);
        for (variable, parts) in ours[1..].iter().zip([local, whole, global]) {
            let value = editor.emit(Op::CompositeConstruct, triple, &parts);
            editor.store(*variable, value);
        }
        let most = editor.number(GROUP);
        let number = multiply_add(editor, group, most, index);
        editor.store(thread, number);
    });
    thread
}

/// Puts private variables in place of inputs.
fn redirect(editor: &mut Editor, replaced: &HashMap<Word, Word>) {
    editor.rewrite(|editor, mut instruction| {
        if let Some(Operand::IdRef(base)) = instruction.operands.first_mut()
            && let Some(ours) = replaced.get(base)
        {
            *base = *ours;
            if instruction.class.opcode != Op::Load {
                let pointer = vec![StorageClass::Private.into(), Operand::IdRef(editor.uint())];
                instruction.result_type = Some(editor.global(Op::TypePointer, None, pointer));
            }
        }
        editor.block.push(instruction);
    });
    let is_gone =
        |operand: &Operand| operand.id_ref_any().is_some_and(|it| replaced.contains_key(&it));
    let module = &mut editor.module;
    module
        .types_global_values
        .retain(|it| it.result_id.is_none_or(|it| !replaced.contains_key(&it)));
    module.entry_points[0].operands.retain(|it| !is_gone(it));
    for list in [&mut module.annotations, &mut module.debug_names] {
        list.retain(|it| !is_gone(&it.operands[0]));
    }
}

pub fn multiply_add(editor: &mut Editor, value: Word, factor: Word, offset: Word) -> Word {
    let uint = editor.uint();
    let product = editor.emit(Op::IMul, uint, &[value, factor]);
    editor.emit(Op::IAdd, uint, &[product, offset])
}

/// The coordinates of the point with that number in a box, where x runs fastest.
fn split(editor: &mut Editor, mut number: Word, lengths: [Word; 3]) -> [Word; 3] {
    let uint = editor.uint();
    lengths.map(|length| {
        let coordinate = editor.emit(Op::UMod, uint, &[number, length]);
        number = editor.emit(Op::UDiv, uint, &[number, length]);
        coordinate
    })
}

/// Makes a barrier without `WithGroupSync` wait for the group, as the translation does. Direct3D allows
/// that order too.
pub fn wait_at_fences(editor: &mut Editor) {
    editor.rewrite(|editor, mut instruction| {
        if instruction.class.opcode == Op::MemoryBarrier {
            instruction
                .operands
                .insert(0, Operand::IdScope(editor.number(Scope::Workgroup as u32)));
            instruction = Instruction::new(Op::ControlBarrier, None, None, instruction.operands);
        }
        editor.block.push(instruction);
    });
}
