//! Makes a kernel list, in its output, every access of the memory that its threads share.

use std::collections::{HashMap, HashSet};

use rspirv::dr::Instruction;
use rspirv::spirv::{Op, Scope, StorageClass, Word};

use super::live::{self, Lane};
use super::threads::GROUP;
use crate::reference::edit::{Editor, id};
use crate::reference::guard::DEFINED;
use crate::reference::interface::Buffers;

/// The output has the list's length, the threads' status, and then the entries.
const HEAD: u32 = 2;
const ENTRY: u32 = 4;
pub const WORDS: usize = (HEAD + (ENTRY << 20)) as usize;

#[derive(Clone, Copy, Debug)]
pub struct LoggedAccess {
    pub group: u32,
    pub thread: u32,
    /// How many barriers the thread had passed.
    pub phase: u32,
    pub kind: AccessKind,
    /// The index of a storage. Any higher number stands for a `groupshared` variable.
    pub memory: usize,
    /// The index of a word, which may lie outside the memory.
    pub word: u32,
    /// What a write stored.
    pub value: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AccessKind {
    Read,
    Write,
    /// An atomic whose effect depends on when it happens: an exchange, or one whose result is used.
    Ordered,
    /// An atomic that commutes with others of the same operation, which the number identifies.
    Commuting(u32),
}

impl AccessKind {
    const BITS: u32 = 4;

    fn code(self) -> u32 {
        match self {
            AccessKind::Read => 0,
            AccessKind::Write => 1,
            AccessKind::Ordered => 2,
            AccessKind::Commuting(number) => 3 + number,
        }
    }

    fn of_code(code: u32) -> AccessKind {
        let plain = [AccessKind::Read, AccessKind::Write, AccessKind::Ordered];
        plain.get(code as usize).copied().unwrap_or_else(|| AccessKind::Commuting(code - 3))
    }
}

/// The bit at which the phase starts in an entry's second word. Below it are the memory and, lowest, the kind.
const PHASE: u32 = 14;

pub fn accesses(output: &[u32]) -> Option<Vec<LoggedAccess>> {
    let access = |entry: &[u32]| LoggedAccess {
        group: entry[0] / GROUP,
        thread: entry[0] % GROUP,
        phase: entry[1] >> PHASE,
        kind: AccessKind::of_code(entry[1] % (1 << AccessKind::BITS)),
        memory: ((entry[1] % (1 << PHASE)) >> AccessKind::BITS) as usize,
        word: entry[2],
        value: entry[3],
    };
    let entries = output[HEAD as usize..].get(..output[0] as usize)?;
    Some(entries.chunks(ENTRY as usize).map(access).collect())
}

/// Returns the status of a dispatch. It has `DEFINED` if every thread's status does, and each other flag
/// that any thread's has.
pub fn status(output: &[u32]) -> u32 {
    output[1] ^ DEFINED
}

/// Adds a thread's status to that of the dispatch.
pub fn write_status(editor: &mut Editor, buffers: &Buffers, status: Word) {
    let (uint, defined) = (editor.uint(), editor.number(DEFINED));
    let troubles = editor.emit(Op::BitwiseXor, uint, &[status, defined]);
    atomic(editor, buffers, Op::AtomicOr, 1, troubles);
}

fn atomic(editor: &mut Editor, buffers: &Buffers, op: Op, at: u32, value: Word) -> Word {
    let [at, scope, relaxed] = [at, Scope::Device as u32, 0].map(|it| editor.number(it));
    let (pointer, uint) = (buffers.output(editor, at), editor.uint());
    editor.emit(op, uint, &[pointer, scope, relaxed, value])
}

/// `thread` is the variable with the thread's number. `memories` gives each variable's storage, and the
/// words in one of its elements.
pub fn apply(
    editor: &mut Editor,
    buffers: &Buffers,
    thread: Word,
    mut memories: HashMap<Word, (usize, u32)>,
) {
    let shared = editor.variables_in(StorageClass::Workgroup).into_iter();
    let numbers = (0..1 << (PHASE - AccessKind::BITS)).rev();
    memories.extend(shared.zip(numbers.map(|number| (number, 1))));

    let (uint, zero) = (editor.uint(), editor.number(0));
    let phase = editor.variable(StorageClass::Private, uint);
    editor.prepend(|editor| editor.store(phase, zero));
    let makers = [Op::AccessChain, Op::InBoundsAccessChain, Op::ImageTexelPointer, Op::Load];
    let origins = editor.definitions(&makers);
    let log = AccessLog { buffers, thread, phase, memories, live: live::lanes(editor), origins };
    editor.before_each(|editor, instruction| _ = log.note(editor, instruction));
}

struct AccessLog<'b> {
    buffers: &'b Buffers,
    thread: Word,
    phase: Word,
    memories: HashMap<Word, (usize, u32)>,
    live: HashSet<Lane>,
    /// The instruction that makes each pointer and each image.
    origins: HashMap<Word, Instruction>,
}

impl AccessLog<'_> {
    fn note(&self, editor: &mut Editor, instruction: &Instruction) -> Option<()> {
        let (op, uint) = (instruction.class.opcode, editor.uint());
        let operand = |at: usize| id(&instruction.operands[at]);
        let (kind, value) = match op {
            Op::ControlBarrier | Op::MemoryBarrier => {
                let (phase, step) = (editor.load(self.phase), editor.number(1 << PHASE));
                let next = editor.emit(Op::IAdd, uint, &[phase, step]);
                editor.store(self.phase, next);
                return None;
            }
            Op::Load | Op::ImageRead | Op::ImageFetch | Op::AtomicLoad => (AccessKind::Read, None),
            Op::Store => (AccessKind::Write, Some(operand(1))),
            Op::ImageWrite => (AccessKind::Write, Some(operand(2))),
            Op::AtomicExchange | Op::AtomicCompareExchange => (AccessKind::Ordered, None),
            _ if !instruction.class.opname.starts_with("Atomic") => return None,
            _ if self.live.contains(&(instruction.result_id?, 0)) => (AccessKind::Ordered, None),
            _ => (AccessKind::Commuting(op as u32 - Op::AtomicIIncrement as u32), None),
        };
        let (variable, first, count) = match op {
            Op::ImageRead | Op::ImageFetch | Op::ImageWrite => {
                let variable = id(&self.origins.get(&operand(0))?.operands[0]);
                let count = self.memories.get(&variable)?.1;
                (variable, texel_start(editor, operand(0), operand(1), count), count)
            }
            _ => {
                let (variable, first, ty) = self.locate(editor, operand(0))?;
                (variable, first, editor.words_in(ty))
            }
        };
        let site = (self.memories[&variable].0 as u32) << AccessKind::BITS | kind.code();
        let is_live = |&lane: &u32| {
            instruction.result_id.is_some_and(|it| self.live.contains(&(it, lane.min(3))))
        };
        let lanes =
            Vec::from_iter((0..count).filter(|lane| kind != AccessKind::Read || is_live(lane)));
        self.append(editor, site, first, &lanes, value);
        None
    }

    /// Returns the variable that a pointer leads into, the index of the first word there, and the type there.
    fn locate(&self, editor: &mut Editor, pointer: Word) -> Option<(Word, Word, Word)> {
        let Some(origin) = self.origins.get(&pointer) else {
            self.memories.get(&pointer)?;
            let ty = editor.type_in(pointer);
            return (editor.globals[&ty].class.opcode != Op::TypeImage)
                .then(|| (pointer, editor.number(0), ty));
        };
        let base = id(&origin.operands[0]);
        if origin.class.opcode == Op::ImageTexelPointer {
            self.memories.get(&base)?;
            return Some((base, id(&origin.operands[1]), editor.uint()));
        }
        let (variable, mut word, mut ty) = self.locate(editor, base)?;
        for index in origin.operands[1..].iter().map(id) {
            let container = editor.globals[&ty].clone();
            let (count, step) = if container.class.opcode == Op::TypeStruct {
                let member = editor.value_of(index)? as usize;
                ty = id(&container.operands[member]);
                let before =
                    container.operands[..member].iter().map(|it| editor.words_in(id(it))).sum();
                (editor.number(1), before)
            } else {
                ty = id(&container.operands[0]);
                (index, editor.words_in(ty))
            };
            let step = editor.number(step);
            word = editor.multiply_add(count, step, word);
        }
        Some((variable, word, ty))
    }

    /// Adds an entry for the word at each offset in `lanes` from `first`.
    fn append(
        &self,
        editor: &mut Editor,
        site: u32,
        first: Word,
        lanes: &[u32],
        value: Option<Word>,
    ) {
        let (uint, length, site) =
            (editor.uint(), editor.number(ENTRY * lanes.len() as u32), editor.number(site));
        let start = atomic(editor, self.buffers, Op::AtomicIAdd, 0, length);
        let [thread, phase] = [self.thread, self.phase].map(|it| editor.load(it));
        let described = editor.emit(Op::BitwiseOr, uint, &[phase, site]);
        for (entry, &lane) in (0..).zip(lanes) {
            let offset = editor.number(lane);
            let word = editor.emit(Op::IAdd, uint, &[first, offset]);
            let stored = value.map(|value| bits_of(editor, value, lane));
            for (at, part) in
                (HEAD + ENTRY * entry..).zip([thread, described, word].into_iter().chain(stored))
            {
                let at = editor.number(at);
                let at = editor.emit(Op::IAdd, uint, &[start, at]);
                let pointer = self.buffers.output(editor, at);
                editor.store(pointer, part);
            }
        }
    }
}

/// Returns the bits of a scalar, or of one component of a vector.
fn bits_of(editor: &mut Editor, mut value: Word, lane: u32) -> Word {
    let (uint, (scalar, width)) = (editor.uint(), editor.components(editor.type_of(value)));
    if width > 1 {
        value = editor.extract(scalar, value, lane);
    }
    if scalar == uint { value } else { editor.emit(Op::Bitcast, uint, &[value]) }
}

/// Returns the index of a texel's first word, which is far outside for a texel that the image lacks.
fn texel_start(editor: &mut Editor, image: Word, place: Word, channels: u32) -> Word {
    let (uint, bool, ty) = (editor.uint(), editor.bool(), editor.type_of(place));
    let size = editor.emit(Op::ImageQuerySize, ty, &[image]);
    let mut index = editor.number(0);
    let mut is_outside = editor.global(Op::ConstantFalse, Some(bool), Vec::new());
    for axis in (0..editor.words_in(ty)).rev() {
        let [coordinate, length] = [place, size].map(|vector| bits_of(editor, vector, axis));
        let is_beyond = editor.test(Op::UGreaterThanEqual, &[coordinate, length]);
        is_outside = editor.emit(Op::LogicalOr, bool, &[is_outside, is_beyond]);
        index = editor.multiply_add(index, length, coordinate);
    }
    let [channels, far] = [channels, 1 << 30].map(|it| editor.number(it));
    let word = editor.emit(Op::IMul, uint, &[index, channels]);
    editor.emit(Op::Select, uint, &[is_outside, far, word])
}
