//! Mends `sincos(x, v.xz, v.yw)` and its like, where dxc stores to the swizzle's *value*.

use std::collections::HashMap;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Op, Word};

use crate::ir::{self, Ir, Parts};

pub fn run(ir: &mut Ir) {
    ir.edit_functions(|ir, function| {
        let mut values: HashMap<Word, Instruction> = HashMap::new();
        for block in &mut function.blocks {
            for instruction in std::mem::take(&mut block.instructions) {
                let swizzle = values
                    .get(&instruction.word(0))
                    .filter(|target| instruction.is(Op::Store) && target.is(Op::VectorShuffle));
                let Some((swizzle, read)) = swizzle.and_then(|swizzle| {
                    Some((swizzle, values.get(&swizzle.word(0)).filter(|read| read.is(Op::Load))?))
                }) else {
                    if instruction.is(Op::Load) || instruction.is(Op::VectorShuffle) {
                        values.insert(instruction.id(), instruction.clone());
                    }
                    block.instructions.push(instruction);
                    continue;
                };
                let (pointer, width) =
                    (read.word(0), Word::from(ir.describe(read.ty()).width().unwrap_or(0)));
                let load = ir.value(Op::Load, read.ty(), ir::ids([pointer]));
                let source = |component: Word| {
                    (2..swizzle.operands.len())
                        .position(|index| swizzle.word(index) == component)
                        .map_or(component, |new| width + new as Word)
                };
                let mut operands = ir::ids([load.id(), instruction.word(1)]);
                operands.extend((0..width).map(source).map(Operand::LiteralBit32));
                let merged = ir.value(Op::VectorShuffle, read.ty(), operands);
                let store = ir::statement(Op::Store, [pointer, merged.id()]);
                block.instructions.extend([load, merged, store]);
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_store_merges_into_the_vector() {
        let code = "%v = OpVariable %to_vec3 Function\n%new = OpUndef %vec2\n%old = OpLoad %vec3 %v
            %zx = OpVectorShuffle %vec2 %old %old 2 0\nOpStore %zx %new";
        let (mut ir, _) = load(&format!(
            "%vec3 = OpTypeVector %float 3\n%to_vec3 = OpTypePointer Function %vec3\n{}",
            action("f", code)
        ));
        run(&mut ir);
        assert_has(
            &ir,
            "%_ = OpLoad %vec3 %v\n%_ = OpVectorShuffle %vec3 %_ %new 4 1 3\nOpStore %v %_",
        );
    }
}
