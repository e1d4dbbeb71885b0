//! Drops the types, constants and globals that no function uses, with their names and decorations.

use std::collections::HashSet;

use rspirv::dr::Function;
use rspirv::spirv::Word;

use crate::ir::{Ir, Parts};

pub fn run(ir: &mut Ir) {
    let module = &mut ir.module;
    let code =
        module.functions.iter().flat_map(Function::all_inst_iter).chain(&module.entry_points);
    let mut live: HashSet<Word> =
        code.flat_map(|instruction| instruction.uses().chain(instruction.result_id)).collect();
    // A global refers only to earlier ones, so one backward pass finds all that are needed.
    for global in module.types_global_values.iter().rev() {
        if live.contains(&global.id()) {
            live.extend(global.uses());
        }
    }
    module.types_global_values.retain(|global| live.contains(&global.id()));
    module.annotations.retain(|decoration| live.contains(&decoration.word(0)));
    module.debug_names.retain(|name| live.contains(&name.word(0)));
    ir.names.retain(|id, _| live.contains(id));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn what_a_used_type_is_made_of_stays() {
        let (mut ir, _) = load(&action("f", "%x = OpUndef %vec2"));
        run(&mut ir);
        assert_has(
            &ir,
            "%void = OpTypeVoid\n%float = OpTypeFloat 32\n%vec2 = OpTypeVector %float 2\n%action = OpTypeFunction %void",
        );
        assert!(!ir.names.values().any(|name| name == "one"));
    }
}
