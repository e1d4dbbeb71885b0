//! Gives each global its initialiser, as a function that returns the value.
//!
//! dxc runs initialisers at the top of the entry point, all in one. The wrappers repeat each in a
//! function of its own, which leaves the value in a local; this pass returns that local. Default
//! arguments and struct layouts come the same way.

use model::shard::Role;
use rspirv::dr::Instruction;
use rspirv::spirv::Op;

use crate::ir::{self, Ir, Parts};
use crate::roles::{self, Roles};

pub fn run(ir: &mut Ir, roles: &Roles) {
    let calls_default = |call: &Instruction| {
        call.is(Op::FunctionCall)
            && matches!(roles.of(call.word(0)), Some(Role::DefaultArgument(..)))
    };
    ir.edit_functions(|ir, function| {
        // A template calls the wrappers of its default arguments only to have them instantiated.
        ir::remove(function, calls_default);
        let Some((variable, ty)) =
            roles::result(ir, function).filter(|_| roles.has_code(ir::id_of(function)))
        else {
            return;
        };
        ir.names.remove(&variable);
        ir.retype(function, ty);
        for block in &mut function.blocks {
            if block.instructions.pop_if(|last| last.is(Op::Return)).is_some() {
                let load = ir.read(ty, variable);
                let give = ir::statement(Op::ReturnValue, [load.id()]);
                block.instructions.extend([load, give]);
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_wrapper_returns_its_result() {
        let code = "%spx_initialiser_0 = OpVariable %to_bool Function\n%spx_result = OpVariable %to_float Function\nOpStore %spx_result %one";
        let (mut ir, roles) = load(&action("wrapper", code));
        run(&mut ir, &roles);
        assert_has(&ir, "%wrapper = OpFunction %float None %_");
        assert_has(&ir, "OpStore %_ %one\n%_ = OpLoad %float %_\nOpReturnValue %_");
    }
}
