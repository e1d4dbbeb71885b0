//! Corrects `lit`, for which dxc multiplies by the exponent where it should raise to it.
//!
//! Only `lit` yields this run of instructions: code that an author writes loads a variable anew
//! for each use, so its `min` and its product never share an operand.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{GlslStd450Op, Op};

use crate::ir::{Ir, Parts};

pub fn run(ir: &mut Ir) {
    for block in ir.module.functions.iter_mut().flat_map(|function| &mut function.blocks) {
        for start in 0..block.instructions.len() {
            let [diffuse, least, is_behind, product, select, ..] = &mut block.instructions[start..]
            else {
                break;
            };
            let is_lit = diffuse.is_extended(GlslStd450Op::FMax)
                && least.is_extended(GlslStd450Op::FMin)
                && least.word(2) == diffuse.word(3)
                && is_behind.is(Op::FOrdLessThan)
                && is_behind.word(0) == least.id()
                && product.is(Op::FMul)
                && product.word(0) == least.word(3)
                && select.is(Op::Select)
                && (select.word(0), select.word(2)) == (is_behind.id(), product.id());
            if is_lit {
                let mut operands = vec![
                    least.operands[0].clone(),
                    Operand::LiteralExtInstInteger(GlslStd450Op::Pow as u32),
                ];
                operands.append(&mut product.operands);
                *product =
                    Instruction::new(Op::ExtInst, product.result_type, product.result_id, operands);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn after_run(factor: &str) -> Ir {
        let (mut ir, _) = load(&action(
            "f",
            &format!(
                "%l = OpUndef %float\n%h = OpUndef %float\n%h_again = OpUndef %float\n%m = OpUndef %float
                %diffuse = OpExtInst %float %std FMax %one %l\n%least = OpExtInst %float %std FMin %l %h
                %behind = OpFOrdLessThan %bool %least %one\n%power = OpFMul %float {factor} %m
                %specular = OpSelect %float %behind %one %power"
            ),
        ));
        run(&mut ir);
        ir
    }

    #[test]
    fn the_product_becomes_a_power() {
        assert_has(
            &after_run("%h"),
            &format!("%power = OpExtInst %float %_ {} %h %m", GlslStd450Op::Pow as u32),
        );
    }

    #[test]
    fn an_authors_own_product_stays() {
        assert_has(&after_run("%h_again"), "%power = OpFMul %float %h_again %m");
    }
}
