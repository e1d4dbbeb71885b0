//! Makes the reference say when a sample has no defined result.
//!
//! The harness has a variable `fuel`. Each loop iteration takes one, and every loop ends when none is
//! left. An index outside its array, an integer division by zero or with overflow, or `frexp` of a
//! number that is not finite takes all of it.

use std::collections::HashSet;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{GlslStd450Op, Op, Word};

use super::edit::{Editor, id};

const FREXP: Operand = Operand::LiteralExtInstInteger(GlslStd450Op::FrexpStruct as u32);

struct Guard {
    fuel: Word,
    uint: Word,
    bool: Word,
}

pub fn apply(editor: &mut Editor, prefix: &str) {
    let fuel = editor.named(&format!("{prefix}fuel")).expect("the harness declares it");
    let uint = editor.pointee(editor.type_of(fuel)).expect("a variable is a pointer");
    let guard = Guard { fuel, uint, bool: editor.global(Op::TypeBool, None, Vec::new()) };
    let loop_exits: HashSet<Word> = (editor.module.all_inst_iter())
        .filter(|it| it.class.opcode == Op::LoopMerge)
        .map(|it| id(&it.operands[0]))
        .collect();

    editor.rewrite(editor.named(&format!("src.{prefix}main")), |editor, mut instruction| {
        match instruction.class.opcode {
            Op::BranchConditional if loop_exits.contains(&id(&instruction.operands[2])) => {
                guard.iteration(editor, &mut instruction.operands[0]);
            }
            Op::UDiv | Op::UMod => guard.division(editor, &instruction, false),
            Op::SDiv | Op::SRem | Op::SMod => guard.division(editor, &instruction, true),
            Op::ExtInst if instruction.operands[1] == FREXP => {
                guard.finite(editor, id(&instruction.operands[2]));
            }
            Op::AccessChain => _ = guard.indices(editor, &mut instruction),
            _ => {}
        }
        editor.block.push(instruction);
    });
}

impl Guard {
    fn number(&self, editor: &mut Editor, value: u32) -> Word {
        editor.global(Op::Constant, Some(self.uint), vec![Operand::LiteralBit32(value)])
    }

    fn keep_if(&self, editor: &mut Editor, condition: Word, fuel: Word) {
        let none = self.number(editor, 0);
        let left = editor.emit(Op::Select, self.uint, &[condition, fuel, none]);
        editor.store(self.fuel, left);
    }

    fn require(&self, editor: &mut Editor, mut condition: Word) {
        if editor.type_of(condition) != self.bool {
            condition = editor.emit(Op::All, self.bool, &[condition]);
        }
        let fuel = editor.emit(Op::Load, self.uint, &[self.fuel]);
        self.keep_if(editor, condition, fuel);
    }

    fn iteration(&self, editor: &mut Editor, condition: &mut Operand) {
        // A merge instruction must stay right before its branch.
        let merge = editor.block.pop_if(|it| it.class.opcode == Op::LoopMerge);
        let one = self.number(editor, 1);
        let fuel = editor.emit(Op::Load, self.uint, &[self.fuel]);
        let has_more = editor.emit(Op::UGreaterThan, self.bool, &[fuel, one]);
        let less = editor.emit(Op::ISub, self.uint, &[fuel, one]);
        self.keep_if(editor, has_more, less);
        let both = editor.emit(Op::LogicalAnd, self.bool, &[id(condition), has_more]);
        *condition = Operand::IdRef(both);
        editor.block.extend(merge);
    }

    fn division(&self, editor: &mut Editor, division: &Instruction, is_signed: bool) {
        let (dividend, divisor) = (id(&division.operands[0]), id(&division.operands[1]));
        let ty = editor.type_of(divisor);
        let zero = editor.zero(ty);
        let bools = editor.bools_like(ty);
        let mut is_fine = editor.emit(Op::INotEqual, bools, &[divisor, zero]);
        if is_signed {
            // Of the negative numbers, only the least stays negative when it is negated.
            let negated = editor.emit(Op::SNegate, ty, &[dividend]);
            let both = editor.emit(Op::BitwiseAnd, ty, &[dividend, negated]);
            let is_not_least = editor.emit(Op::SGreaterThanEqual, bools, &[both, zero]);
            let minus_one = editor.emit(Op::Not, ty, &[zero]);
            let is_not_minus_one = editor.emit(Op::INotEqual, bools, &[divisor, minus_one]);
            let fits = editor.emit(Op::LogicalOr, bools, &[is_not_least, is_not_minus_one]);
            is_fine = editor.emit(Op::LogicalAnd, bools, &[is_fine, fits]);
        }
        self.require(editor, is_fine);
    }

    fn finite(&self, editor: &mut Editor, value: Word) {
        let bools = editor.bools_like(editor.type_of(value));
        for test in [Op::IsNan, Op::IsInf] {
            let is_odd = editor.emit(test, bools, &[value]);
            let is_fine = editor.emit(Op::LogicalNot, bools, &[is_odd]);
            self.require(editor, is_fine);
        }
    }

    /// An index that is out of range also becomes zero, so that the driver survives it.
    fn indices(&self, editor: &mut Editor, chain: &mut Instruction) -> Option<()> {
        let mut ty = editor.pointee(editor.type_of(id(&chain.operands[0])))?;
        for operand in &mut chain.operands[1..] {
            let (index, container) = (id(operand), editor.globals[&ty].clone());
            let constant = |id: Word| match editor.globals.get(&id)?.operands[..] {
                [Operand::LiteralBit32(value)] => Some(value),
                _ => None,
            };
            let (member, length) = match container.class.opcode {
                Op::TypeStruct => (constant(index)? as usize, None),
                Op::TypeArray => (0, constant(id(&container.operands[1]))),
                Op::TypeVector | Op::TypeMatrix => {
                    (0, Some(container.operands[1].unwrap_literal_bit32()))
                }
                _ => return None,
            };
            ty = id(&container.operands[member]);
            if let Some(length) = length.filter(|_| constant(index).is_none()) {
                let (length, index_type) = (self.number(editor, length), editor.type_of(index));
                let fits = editor.emit(Op::ULessThan, self.bool, &[index, length]);
                self.require(editor, fits);
                let zero = editor.zero(index_type);
                *operand =
                    Operand::IdRef(editor.emit(Op::Select, index_type, &[fits, index, zero]));
            }
        }
        Some(())
    }
}
