//! Makes the reference say what became of each pixel or thread, in a status word.
//!
//! Each pixel or thread has fuel. A loop iteration takes one unit, and every loop ends when none is left.

use std::collections::HashMap;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{GlslStd450Op as Glsl, Op, Scope, StorageClass, Word};

use super::edit::{Editor, builtin_of, id};
use super::interface::Buffers;
use super::loops;
use crate::harness::{Gap, Header};

pub const DEFINED: u32 = 1;
pub const DISCARDED: u32 = 2;

/// A thread has done something that has no defined result.
pub const DOUBTFUL: u32 = 4;

pub fn flag_of(gap: Gap) -> u32 {
    8 << gap as u32
}

#[derive(Clone, Copy, PartialEq)]
pub enum Watch {
    /// Whatever has no defined result takes all of a pixel's fuel.
    Pixels,
    /// A thread goes on after an undefined result, since the others wait for it, and it may never use that result.
    Threads,
}

pub struct StatusGuard {
    watch: Watch,
    /// Whether to note the gaps that a pixel meets, which costs the driver time.
    notes_gaps: bool,
    fuel: Word,
    flags: Word,
    uint: Word,
    bool: Word,
}

fn samples_or_gathers(op: Op) -> bool {
    (Op::ImageSampleImplicitLod as u32..=Op::ImageSampleDrefExplicitLod as u32)
        .contains(&(op as u32))
        || [Op::ImageGather, Op::ImageDrefGather].contains(&op)
}

fn needs_neighbours(op: Op) -> bool {
    (Op::DPdx as u32..=Op::FwidthCoarse as u32).contains(&(op as u32))
        || [Op::ImageSampleImplicitLod, Op::ImageSampleDrefImplicitLod].contains(&op)
}

impl StatusGuard {
    /// Makes a guard. Nothing reads what it records unless [`StatusGuard::apply`] runs.
    pub fn new(editor: &mut Editor, watch: Watch, notes_gaps: bool) -> StatusGuard {
        let (uint, bool) = (editor.uint(), editor.bool());
        let [fuel, flags] = [(); 2].map(|()| editor.variable(StorageClass::Private, uint));
        StatusGuard { watch, notes_gaps, fuel, flags, uint, bool }
    }

    /// Makes the code spend fuel, and end by handing its status word to `write`.
    pub fn apply(&self, editor: &mut Editor, buffers: &Buffers, write: impl Fn(&mut Editor, Word)) {
        let ways_out =
            HashMap::<_, _>::from_iter(editor.module.functions.iter().flat_map(loops::ways_out));
        editor.prepend(|editor| {
            let (fuel, none) = (buffers.read(editor, Header::Fuel as u32), editor.number(0));
            editor.store(self.fuel, fuel);
            editor.store(self.flags, none);
        });
        editor.before_each(|editor, instruction| {
            // An array's layer is a float among the coordinates, of which the driver makes an integer.
            if samples_or_gathers(instruction.class.opcode) {
                self.coordinate(editor, id(&instruction.operands[1]));
            }
            match instruction.class.opcode {
                Op::Return if editor.function == editor.main() => self.end(editor, &write, DEFINED),
                Op::Kill => self.end(editor, &write, DEFINED | DISCARDED),
                Op::LoopMerge => {
                    if self.watch == Watch::Pixels {
                        self.whole_block(editor);
                    }
                    self.spend(editor);
                }
                Op::BranchConditional | Op::Switch => {
                    if let Some(&way_out) = ways_out.get(&editor.label) {
                        self.steer(editor, instruction, way_out);
                    }
                }
                Op::SDiv | Op::SRem | Op::SMod => self.signed_division(editor, instruction),
                Op::AccessChain | Op::InBoundsAccessChain => _ = self.indices(editor, instruction),
                // The DXIL builds `step` and `sign` from these comparisons.
                Op::FOrdLessThan | Op::FUnordNotEqual if self.notes_gaps => {
                    self.note_nans(editor, Gap::Edge, &instruction.operands)
                }
                Op::ExtInst if self.notes_gaps => match builtin_of(instruction) {
                    Some(Glsl::Atan) => self.angle(editor, id(&instruction.operands[2])),
                    Some(Glsl::NMin | Glsl::NMax | Glsl::NClamp) => {
                        self.note_nans(editor, Gap::Nan, &instruction.operands[2..])
                    }
                    _ => {}
                },
                op if needs_neighbours(op) => self.whole_block(editor),
                _ => {}
            }
        });
    }

    fn end(&self, editor: &mut Editor, write: impl Fn(&mut Editor, Word), status: u32) {
        let (status, none) = (editor.number(status), editor.number(0));
        let flags = editor.load(self.flags);
        let status = editor.emit(Op::BitwiseOr, self.uint, &[flags, status]);
        let is_spent = self.is_spent(editor);
        let status = editor.emit(Op::Select, self.uint, &[is_spent, none, status]);
        write(editor, status);
    }

    fn is_spent(&self, editor: &mut Editor) -> Word {
        let (fuel, none) = (editor.load(self.fuel), editor.number(0));
        editor.emit(Op::IEqual, self.bool, &[fuel, none])
    }

    fn spend(&self, editor: &mut Editor) {
        let (fuel, one) = (editor.load(self.fuel), editor.number(1));
        let some = editor.builtin(Glsl::UMax, self.uint, &[fuel, one]);
        let less = editor.emit(Op::ISub, self.uint, &[some, one]);
        editor.store(self.fuel, less);
    }

    fn steer(&self, editor: &mut Editor, branch: &mut Instruction, way_out: Word) {
        // A merge instruction must stay right before its branch.
        let is_merge =
            |it: &mut Instruction| [Op::LoopMerge, Op::SelectionMerge].contains(&it.class.opcode);
        let merge = editor.block.pop_if(is_merge);
        let (choice, way_out) = (id(&branch.operands[0]), Operand::IdRef(way_out));
        let ty = editor.type_of(choice);
        let leaving = if branch.class.opcode == Op::Switch {
            let cases = &branch.operands[2..];
            let mut numbers = (0..).map(Operand::LiteralBit32);
            let label = match cases.chunks(2).find(|case| case[1] == way_out) {
                Some(case) => case[0].clone(),
                None => {
                    numbers.find(|number| !cases.contains(number)).expect("some number is free")
                }
            };
            editor.global(Op::Constant, Some(ty), vec![label])
        } else {
            let op =
                if branch.operands[1] == way_out { Op::ConstantTrue } else { Op::ConstantFalse };
            editor.global(op, Some(ty), Vec::new())
        };
        let is_spent = self.is_spent(editor);
        branch.operands[0] =
            Operand::IdRef(editor.emit(Op::Select, ty, &[is_spent, leaving, choice]));
        editor.block.extend(merge);
    }

    /// Computes whether a boolean, or any of a vector of them, is true.
    pub fn any(&self, editor: &mut Editor, condition: Word) -> Word {
        if editor.type_of(condition) == self.bool {
            return condition;
        }
        editor.emit(Op::Any, self.bool, &[condition])
    }

    pub fn forbid(&self, editor: &mut Editor, condition: Word) {
        if self.watch == Watch::Threads {
            return self.raise(editor, DOUBTFUL, condition);
        }
        let (condition, none) = (self.any(editor, condition), editor.number(0));
        let fuel = editor.load(self.fuel);
        let left = editor.emit(Op::Select, self.uint, &[condition, none, fuel]);
        editor.store(self.fuel, left);
    }

    /// Forbids a division by zero, or of the least integer by −1. Direct3D defines neither.
    fn signed_division(&self, editor: &mut Editor, division: &Instruction) {
        let (dividend, divisor) = (id(&division.operands[0]), id(&division.operands[1]));
        let ty = editor.type_of(divisor);
        let zero = editor.zero(ty);
        let by_zero = editor.test(Op::IEqual, &[divisor, zero]);
        self.forbid(editor, by_zero);
        // Of the negative numbers, only the least stays negative when it is negated.
        let negated = editor.emit(Op::SNegate, ty, &[dividend]);
        let both = editor.emit(Op::BitwiseAnd, ty, &[dividend, negated]);
        let is_least = editor.test(Op::SLessThan, &[both, zero]);
        let minus_one = editor.emit(Op::Not, ty, &[zero]);
        let by_minus_one = editor.test(Op::IEqual, &[divisor, minus_one]);
        let overflows = editor.test(Op::LogicalAnd, &[is_least, by_minus_one]);
        self.forbid(editor, overflows);
    }

    /// Forbids sampling at a coordinate that no integer can hold.
    fn coordinate(&self, editor: &mut Editor, value: Word) {
        let ty = editor.type_of(value);
        let mut bound = editor.real(2f32.powi(31));
        if let [_, Operand::LiteralBit32(width)] = editor.globals[&ty].operands[..] {
            bound = editor.emit(Op::CompositeConstruct, ty, &vec![bound; width as usize]);
        }
        let size = editor.builtin(Glsl::FAbs, ty, &[value]);
        let is_beyond = editor.test(Op::FOrdGreaterThanEqual, &[size, bound]);
        self.forbid(editor, is_beyond);
    }

    /// DXIL's atan2 is the atan of y / x. The targets leave atan2(0, 0) undefined, and SwiftShader's
    /// own is wrong for a y of −0.
    fn angle(&self, editor: &mut Editor, quotient: Word) {
        let is_division =
            |it: &&Instruction| it.result_id == Some(quotient) && it.class.opcode == Op::FDiv;
        let Some(y) = editor.block.iter().rfind(is_division).map(|it| id(&it.operands[0])) else {
            return;
        };
        let is_nan = editor.test(Op::IsNan, &[quotient]);
        self.note(editor, Gap::Edge, is_nan);
        if editor.type_of(y) == editor.float() {
            let (bits, sign) = (editor.emit(Op::Bitcast, self.uint, &[y]), editor.number(1 << 31));
            let is_minus_zero = editor.test(Op::IEqual, &[bits, sign]);
            self.note(editor, Gap::Edge, is_minus_zero);
        }
    }

    /// Forbids running without all four pixels, which are the subgroup. A derivative needs them, as do SwiftShader's
    /// loops.
    fn whole_block(&self, editor: &mut Editor) {
        let [scope, all] = [Scope::Subgroup as u32, 0b1111].map(|number| editor.number(number));
        let yes = editor.global(Op::ConstantTrue, Some(self.bool), Vec::new());
        let masks = editor.vector(self.uint, 4);
        let ballot = editor.emit(Op::GroupNonUniformBallot, masks, &[scope, yes]);
        let present = editor.extract(self.uint, ballot, 0);
        let has_diverged = editor.test(Op::INotEqual, &[present, all]);
        self.forbid(editor, has_diverged);
    }

    /// Forbids an index that is out of range, and makes it the last, as a browser does.
    fn indices(&self, editor: &mut Editor, chain: &mut Instruction) -> Option<()> {
        let mut ty = editor.pointee(editor.type_of(id(&chain.operands[0])))?;
        for operand in &mut chain.operands[1..] {
            let (index, container) = (id(operand), editor.globals[&ty].clone());
            let (member, length) = match container.class.opcode {
                Op::TypeStruct => (editor.value_of(index)? as usize, None),
                Op::TypeArray => (0, editor.value_of(id(&container.operands[1]))),
                Op::TypeVector | Op::TypeMatrix => {
                    (0, Some(container.operands[1].unwrap_literal_bit32()))
                }
                Op::TypeRuntimeArray => (0, None),
                _ => return None,
            };
            ty = id(&container.operands[member]);
            let known = editor.value_of(index);
            if let Some(length) = length.filter(|&length| known.is_none_or(|at| at >= length)) {
                let last = editor.number(length - 1);
                let is_outside = editor.test(Op::UGreaterThan, &[index, last]);
                self.forbid(editor, is_outside);
                *operand = Operand::IdRef(editor.builtin(Glsl::UMin, self.uint, &[index, last]));
            }
        }
        Some(())
    }

    fn note_nans(&self, editor: &mut Editor, gap: Gap, operands: &[Operand]) {
        for operand in operands {
            let is_nan = editor.test(Op::IsNan, &[id(operand)]);
            self.note(editor, gap, is_nan);
        }
    }

    pub fn note(&self, editor: &mut Editor, gap: Gap, condition: Word) {
        if self.notes_gaps {
            self.raise(editor, flag_of(gap), condition);
        }
    }

    fn raise(&self, editor: &mut Editor, flag: u32, condition: Word) {
        let (condition, flag) = (self.any(editor, condition), editor.number(flag));
        let flags = editor.load(self.flags);
        let raised = editor.emit(Op::BitwiseOr, self.uint, &[flags, flag]);
        let flags = editor.emit(Op::Select, self.uint, &[condition, raised, flags]);
        editor.store(self.flags, flags);
    }
}
