//! WGSL tells only an entry point its lane and the wave's size, so a function that needs one of
//! them takes it as a further parameter.

use ir::{Builtin, Expr, Function, Id, Obstacle, Parameter, Program, Type};
use model::Direction;

pub const DIRECTIVE: &str = "enable subgroups;\n";

/// Each input with the name of its parameter.
pub const LANE_INPUTS: [(Builtin, &str); 2] =
    [(Builtin::LaneIndex, "lane_index"), (Builtin::LaneCount, "lane_count")];

/// The position of the first added parameter, which no parameter of the source has.
const FIRST_POSITION: usize = usize::MAX - LANE_INPUTS.len();

pub fn pass_lanes(program: &mut Program, owner: Id, code: &mut Function) {
    let mut has_waves = false;
    ir::each_expr_mut(&mut code.body, &mut |node| match node {
        Expr::Call(callee, arguments) => {
            for added in &program.module[*callee].parameters[arguments.len()..] {
                let (builtin, _) = LANE_INPUTS[added.position - FIRST_POSITION];
                arguments.push(Expr::Builtin(builtin, Vec::new()));
                has_waves = true;
            }
        }
        Expr::Builtin(builtin, _) => has_waves |= builtin.is_wave(),
        _ => {}
    });
    let Some(id) = owner.function().filter(|_| has_waves && code.workgroup_size().is_none()) else {
        return;
    };
    for (position, (builtin, name)) in (FIRST_POSITION..usize::MAX).zip(LANE_INPUTS) {
        if code.has_builtin(|used| used == builtin) {
            // Only a kernel can supply the new parameter.
            code.effects.waves = true;
            let local = code.add_local(name, Type::UINT);
            code.parameters.push(Parameter { local, direction: Direction::In, position });
            ir::replace_expr(&mut code.body, &Expr::Builtin(builtin, vec![]), &Expr::Local(local));
            // The function's defaults are no longer those of its last parameters.
            program.defaults.remove(&id);
        }
    }
}

/// A device without `subgroups` rejects a whole module that enables them. So where functions may be
/// left out, those with wave operations are, unless a kernel needs the feature in any case.
pub fn refuse_unless_dispatched(program: &mut Program) {
    let users = program.module.functions.ids_where(|function| function.effects.waves);
    if users.iter().any(|&id| program.module[id].workgroup_size().is_some()) {
        return;
    }
    for id in users {
        let message = "it uses wave operations, with which the whole module would need `subgroups`";
        let help = "call it from a kernel, or build it without --keep-going";
        program.refuse_for(id, Obstacle::new(message).with_help(help));
    }
}
