//! Hides from SPIRV-Cross that what is stored in an output is a constant.
//!
//! It takes an array with one constant store for a look-up table, even if that is a parameter, and
//! drops the store.

use std::collections::HashSet;

use rspirv::dr::Operand;
use rspirv::spirv::Op;

use crate::ir::{Ir, Parts};

pub fn run(ir: &mut Ir) {
    ir.edit_functions(|ir, function| {
        let is_array = |ty| ir.pointee(ty).is_some_and(|ty| ir.global_is(ty, Op::TypeArray));
        let outputs = function.parameters.iter().filter(|parameter| is_array(parameter.ty()));
        let outputs: HashSet<_> = outputs.map(Parts::id).collect();
        for block in function.blocks.iter_mut().filter(|_| !outputs.is_empty()) {
            for mut instruction in std::mem::take(&mut block.instructions) {
                if instruction.is(Op::Store)
                    && let [Operand::IdRef(place), Operand::IdRef(value), ..] =
                        &mut instruction.operands[..]
                    && outputs.contains(place)
                    && let Some(ty) = ir.global(*value).map(Parts::ty)
                {
                    let copy = ir.value(Op::CopyObject, ty, vec![Operand::IdRef(*value)]);
                    *value = copy.id();
                    block.instructions.push(copy);
                }
                block.instructions.push(instruction);
            }
        }
    });
}
