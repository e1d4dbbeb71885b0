//! Changes the order in which the driver runs a kernel's threads, by giving each the ids of another.

use fastrand::Rng;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{BuiltIn, Op, Scope, StorageClass, Word};

use crate::harness::Header;
use crate::reference::edit::Editor;
use crate::reference::interface::Buffers;

/// The number of words that [`order`] returns.
pub const WORDS: usize = 7;
/// The most threads that a group can have.
pub const GROUP: u32 = 1024;

/// Returns the groups along each axis, and then a factor and an offset that permute the threads, and two more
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
    for (builtin, private) in IDS.into_iter().zip(ours) {
        while let Some(input) = editor.system_variable(builtin) {
            editor.redirect(input, private);
            editor.remove(input);
        }
    }

    let (index, group) = (editor.add_input(IDS[0], uint), editor.add_input(IDS[2], triple));
    let thread = editor.variable(StorageClass::Private, uint);
    editor.prepend(|editor| {
        let [x, y, z, a, b, c, d] =
            std::array::from_fn(|at| buffers.read(editor, Header::End as u32 + at as u32));
        let (groups, size) = ([x, y, z], size.map(|length| editor.number(length)));
        let (index, group) = (editor.load(index), editor.load(group));
        let [gx, gy, gz] = [0, 1, 2].map(|axis| editor.extract(uint, group, axis));
        let row = editor.multiply_add(gz, y, gy);
        let group = editor.multiply_add(row, x, gx);
        let mut permuted = |number, factor, offset, [x, y, z]: [Word; 3]| {
            let area = editor.emit(Op::IMul, uint, &[x, y]);
            let count = editor.emit(Op::IMul, uint, &[area, z]);
            let moved = editor.multiply_add(number, factor, offset);
            editor.emit(Op::UMod, uint, &[moved, count])
        };
        let (index, group) = (permuted(index, a, b, size), permuted(group, c, d, groups));
        let (local, whole) = (split(editor, index, size), split(editor, group, groups));
        let global =
            [0, 1, 2].map(|axis| editor.multiply_add(whole[axis], size[axis], local[axis]));
        editor.store(ours[0], index);
        for (variable, parts) in ours[1..].iter().zip([local, whole, global]) {
            let value = editor.emit(Op::CompositeConstruct, triple, &parts);
            editor.store(*variable, value);
        }
        let most = editor.number(GROUP);
        let number = editor.multiply_add(group, most, index);
        editor.store(thread, number);
    });
    thread
}

/// Returns the coordinates of the point with that number in a box, where x runs fastest.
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
    editor.before_each(|editor, instruction| {
        if instruction.class.opcode == Op::MemoryBarrier {
            let scope = Operand::IdScope(editor.number(Scope::Workgroup as u32));
            let operands = [&[scope], &instruction.operands[..]].concat();
            *instruction = Instruction::new(Op::ControlBarrier, None, None, operands);
        }
    });
}
