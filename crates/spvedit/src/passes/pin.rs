//! Keeps the locals that the author named out of reach of spirv-opt's single-store pass.
//!
//! That pass erases a variable with one store, and counts an initialiser as a store. So each named
//! local gets one for the length of the spirv-opt run.

use model::shard::{Role, TEMPORARY, TYPE_ARGUMENT, VALUE_ARGUMENT};
use rspirv::dr::Operand;
use rspirv::spirv::Op;

use crate::ir::{self, Ir, Parts};

/// Whether a local's name is the author's: not one of ours, nor one of dxc's, which have a dot.
pub fn is_authors(name: &str) -> bool {
    !name.is_empty() && !name.contains('.') && !is_ours(name)
}

fn is_ours(name: &str) -> bool {
    Role::from_marker(name).is_some()
        || [TEMPORARY, TYPE_ARGUMENT, VALUE_ARGUMENT].iter().any(|prefix| name.starts_with(prefix))
}

pub fn pin(ir: &mut Ir) {
    ir.edit_functions(|ir, function| {
        for local in ir::code_mut(function).take_while(|instruction| instruction.is(Op::Variable)) {
            let Some(ty) = ir.pointee(local.ty()).filter(|_| is_authors(ir.name(local.id())))
            else {
                continue;
            };
            local.operands.push(Operand::IdRef(ir.intern(Op::ConstantNull, Some(ty), Vec::new())));
        }
    });
}

/// Removes the initialisers that [`pin`] added. dxc itself gives no local an initialiser.
pub fn unpin(ir: &mut Ir) {
    let code = ir.module.functions.iter_mut().flat_map(ir::code_mut);
    for local in code.filter(|instruction| instruction.is(Op::Variable)) {
        local.operands.truncate(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn only_the_authors_locals_are_pinned_and_only_for_a_while() {
        let (mut ir, _) = load(&action(
            "f",
            "%middle = OpVariable %to_float Function\n%paramDOTx = OpVariable %to_float Function",
        ));
        pin(&mut ir);
        assert_has(
            &ir,
            "%middle = OpVariable %to_float Function %_\n%param.x = OpVariable %to_float Function",
        );
        unpin(&mut ir);
        assert_has(&ir, "%middle = OpVariable %to_float Function");
    }
}
