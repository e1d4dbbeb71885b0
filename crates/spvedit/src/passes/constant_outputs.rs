//! Hides from SPIRV-Cross that what is stored in an output is a constant.
//!
//! SPIRV-Cross takes an array with one constant store for a look-up table, even if the array is a
//! parameter, and drops the store.

use std::collections::HashSet;

use rspirv::dr::Operand;
use rspirv::spirv::Op;

use crate::ir::{self, Ir, Parts};

pub fn run(ir: &mut Ir) {
    ir.edit_functions(|ir, function| {
        let is_array = |ty| ir.pointee(ty).is_some_and(|ty| ir.global_is(ty, Op::TypeArray));
        let outputs = function.parameters.iter().filter(|parameter| is_array(parameter.ty()));
        let outputs: HashSet<_> = outputs.map(Parts::id).collect();
        if outputs.is_empty() {
            return;
        }
        ir::rewrite(function, |mut store, code| {
            if store.is(Op::Store)
                && outputs.contains(&store.word(0))
                && let Some(ty) = ir.global(store.word(1)).map(Parts::ty)
            {
                let copy = ir.value(Op::CopyObject, ty, ir::ids([store.word(1)]));
                store.operands[1] = Operand::IdRef(copy.id());
                code.push(copy);
            }
            code.push(store);
        })
    });
}
