//! Mends `v.rgb[i] = x`, where dxc writes to a copy of the swizzle and drops it.
//!
//! The copy is stored to the value that it was made from. `swizzle_stores` then makes that a real
//! store; for any other kind of value spirv-val rejects it, so the write is never lost unseen.

use std::collections::HashMap;

use rspirv::spirv::{Op, Word};

use crate::ir::{self, Ir, Parts};

/// dxc's name for a vector that it puts in memory only to index it.
const COPY: &str = "temp.var.vector";

pub fn run(ir: &mut Ir) {
    ir.edit_functions(|ir, function| {
        // Each copy's type and original value, and the copy that each pointer leads into.
        let mut types: HashMap<Word, Word> = HashMap::new();
        let mut originals: HashMap<Word, Word> = HashMap::new();
        let mut pointers: HashMap<Word, Word> = HashMap::new();
        for block in &mut function.blocks {
            for instruction in std::mem::take(&mut block.instructions) {
                let mut written = Vec::new();
                match instruction.class.opcode {
                    Op::Variable if ir.name(instruction.id()) == COPY => {
                        types.extend(ir.pointee(instruction.ty()).map(|ty| (instruction.id(), ty)))
                    }
                    Op::AccessChain if types.contains_key(&instruction.word(0)) => {
                        pointers.extend([(instruction.id(), instruction.word(0))])
                    }
                    Op::Store if types.contains_key(&instruction.word(0)) => {
                        originals.extend([(instruction.word(0), instruction.word(1))])
                    }
                    Op::Store | Op::FunctionCall => written
                        .extend(instruction.uses().filter_map(|id| pointers.get(&id).copied())),
                    _ => {}
                }
                block.instructions.push(instruction);
                for (copy, &original) in
                    written.into_iter().filter_map(|copy| Some((copy, originals.get(&copy)?)))
                {
                    let load = ir.value(Op::Load, types[&copy], ir::ids([copy]));
                    block
                        .instructions
                        .extend([load.clone(), ir::statement(Op::Store, [original, load.id()])]);
                }
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn after_run(access: &str) -> Ir {
        let code = format!(
            "%tempDOTvarDOTvector = OpVariable %to_vec2 Function\n%i = OpUndef %uint\n%swizzle = OpUndef %vec2
            OpStore %tempDOTvarDOTvector %swizzle\n%element = OpAccessChain %to_float %tempDOTvarDOTvector %i\n{access}"
        );
        let (mut ir, _) =
            load(&format!("%to_vec2 = OpTypePointer Function %vec2\n{}", action("f", &code)));
        run(&mut ir);
        ir
    }

    #[test]
    fn a_write_is_passed_on_and_a_read_is_not() {
        assert_has(
            &after_run("OpStore %element %one"),
            "OpStore %element %one\n%_ = OpLoad %vec2 %temp.var.vector\nOpStore %swizzle %_",
        );
        assert_lacks(&after_run("%x = OpLoad %float %element"), "OpStore %swizzle");
    }
}
