//! Corrects `isnan` and `isinf` of a matrix, to which dxc 1.8 gives the matrix's own type.

use std::collections::HashMap;

use model::{Scalar, Type};
use rspirv::dr::Operand;
use rspirv::spirv::{Op, Word};

use crate::ir::{self, Ir, Parts};

pub fn run(ir: &mut Ir) {
    ir.edit_functions(|ir, function| {
        // The new type of each row that was corrected.
        let mut rows: HashMap<Word, Word> = HashMap::new();
        for instruction in ir::code_mut(function) {
            if matches!(instruction.class.opcode, Op::IsNan | Op::IsInf)
                && let Type::Vector(Scalar::Float, width) = ir.describe(instruction.ty())
            {
                let truth = ir.intern(Op::TypeBool, None, Vec::new());
                let row = ir.intern(
                    Op::TypeVector,
                    None,
                    vec![Operand::IdRef(truth), Operand::LiteralBit32(width.into())],
                );
                instruction.result_type = Some(row);
                rows.insert(instruction.id(), row);
            } else if let Some(&row) =
                rows.get(&instruction.word(0)).filter(|_| instruction.is(Op::CompositeConstruct))
            {
                let uint = ir.intern(
                    Op::TypeInt,
                    None,
                    vec![Operand::LiteralBit32(32), Operand::LiteralBit32(0)],
                );
                let length = ir.intern(
                    Op::Constant,
                    Some(uint),
                    vec![Operand::LiteralBit32(instruction.operands.len() as u32)],
                );
                instruction.result_type =
                    Some(ir.intern(Op::TypeArray, None, ir::ids([row, length])));
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn rows_become_booleans_and_the_matrix_an_array() {
        let code = "%row = OpUndef %vec2\n%test = OpIsNan %vec2 %row\n%all = OpCompositeConstruct %mat2 %test %test";
        let types = "%mat2 = OpTypeMatrix %vec2 2\n%bvec2 = OpTypeVector %bool 2\n%two = OpConstant %uint 2\n%rows = OpTypeArray %bvec2 %two\n";
        let (mut ir, _) = load(&format!("{types}{}", action("f", code)));
        run(&mut ir);
        assert_has(
            &ir,
            "%test = OpIsNan %bvec2 %row\n%all = OpCompositeConstruct %rows %test %test",
        );
    }
}
