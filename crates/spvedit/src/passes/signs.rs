//! Corrects two operations for which dxc 1.8 takes one kind of number for another.
//!
//! It gives `abs` of a `uint` the signed operation, and converts an enum to a float with a bit cast.
//! Where a shard has an enum, the wrappers negate each true `asfloat` twice, which tells the two apart.

use std::collections::HashSet;

use model::shard::Plan;
use model::{Scalar, Type};
use rspirv::dr::Instruction;
use rspirv::spirv::{GlslStd450Op, Op, Word};

use crate::ir::{self, Ir, Parts};

pub fn run(ir: &mut Ir, plan: &Plan) {
    ir.edit_functions(|ir, function| {
        let negations = || ir::code(function).filter(|instruction| instruction.is(Op::FNegate));
        let negated: HashSet<Word> = negations().map(|negation| negation.word(0)).collect();
        let marked: HashSet<Word> = negations()
            .filter(|first| negated.contains(&first.id()))
            .map(|first| first.word(0))
            .collect();
        let unsigned: HashSet<Word> = ir::code(function)
            .filter(|value| ir.describe(value.ty()) == Type::UINT)
            .map(Parts::id)
            .collect();
        for old in ir::code_mut(function) {
            let (opcode, operand) = if old.is_extended(GlslStd450Op::SAbs)
                && ir.describe(old.ty()).scalar() == Some(Scalar::Uint)
            {
                (Op::CopyObject, old.word(2))
            } else if plan.marks_asfloat
                && old.is(Op::Bitcast)
                && ir.describe(old.ty()) == Type::FLOAT
                && !marked.contains(&old.id())
            {
                let is_unsigned = unsigned.contains(&old.word(0))
                    || ir
                        .global(old.word(0))
                        .is_some_and(|constant| ir.describe(constant.ty()) == Type::UINT);
                (if is_unsigned { Op::ConvertUToF } else { Op::ConvertSToF }, old.word(0))
            } else {
                continue;
            };
            *old = Instruction::new(opcode, old.result_type, old.result_id, ir::ids([operand]));
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn an_unmarked_bit_cast_is_a_conversion_and_an_unsigned_abs_a_copy() {
        let code = "%u = OpUndef %uint\n%same = OpExtInst %uint %std SAbs %u\n%converted = OpBitcast %float %u
            %bits = OpBitcast %float %u\n%_a = OpFNegate %float %bits\n%_b = OpFNegate %float %_a";
        let (mut ir, _) = load(&action("f", code));
        run(&mut ir, &Plan { marks_asfloat: true, ..Plan::default() });
        assert_has(
            &ir,
            "%same = OpCopyObject %uint %u\n%converted = OpConvertUToF %float %u\n%bits = OpBitcast %float %u",
        );
    }
}
