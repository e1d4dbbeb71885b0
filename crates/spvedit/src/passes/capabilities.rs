//! Drops the capabilities, extensions, decorations and hints that the code does not need.
//!
//! dxc declares many in any library, and `RayQueryKHR` alone makes SPIRV-Cross throw. So does
//! `RelaxedPrecision`, without which `min16float` is a `float`. `precise` has no ES 3.00 form, and
//! a loop hint would become a macro that only SPIRV-Cross's own header defines.

use rspirv::dr::Operand;
use rspirv::spirv::{Capability, LoopControl, Op, SelectionControl};

use crate::ir::{self, Ir, Parts};

pub fn run(ir: &mut Ir) {
    for instruction in ir.module.functions.iter_mut().flat_map(ir::code_mut) {
        let (kept, no_hint): (_, Operand) = match instruction.class.opcode {
            Op::LoopMerge => (2, LoopControl::NONE.into()),
            Op::SelectionMerge => (1, SelectionControl::NONE.into()),
            _ => continue,
        };
        instruction.operands.splice(kept.., [no_hint]);
    }
    ir.module.capabilities = vec![ir::directive(Op::Capability, vec![Capability::Shader.into()])];
    ir.module.extensions.clear();
    ir.module.annotations.clear();
    ir.module.debug_string_source.retain(|source| source.is(Op::Source));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn unused_declarations_and_hints_go() {
        let code = "%x = OpUndef %float\nOpBranch %head\n%head = OpLabel\nOpLoopMerge %end %head Unroll\nOpBranch %end\n%end = OpLabel";
        let mut ir =
            Ir::load(&assemble("OpDecorate %x RelaxedPrecision", &action("f", code))).unwrap();
        run(&mut ir);
        assert_has(&ir, "OpLoopMerge %end %head None");
        assert_has(&ir, "OpCapability Shader\n%_ = OpExtInstImport \"GLSL.std.450\"");
        assert_lacks(&ir, "RelaxedPrecision");
    }
}
