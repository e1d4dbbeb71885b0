//! Expresses in WGSL what it lacks, one pass a file.

mod builtins;
mod comparisons;
mod depths;
pub mod loops;
mod operands;
mod parameters;
mod run_time;
mod statements;
mod switches;
mod swizzles;
pub mod tables;
pub mod textures;

use std::ops::Range;

use ir::{Expr, Function, Id, Obstacle, Program, Storage};

use crate::constants;

/// Lowers a helper of ours, which belongs to no declaration of the source.
fn lower_helper(program: &mut Program, function: &mut Function) -> Result<(), Obstacle> {
    run_for(program, None, function)
}

pub fn run_for(
    program: &mut Program,
    owner: Option<Id>,
    function: &mut Function,
) -> Result<(), Obstacle> {
    if let Some(id) = owner.and_then(Id::function) {
        crate::kernels::entry::run(program, id, function)?;
    }
    textures::mark_comparisons(&mut program.module, function);
    comparisons::run(&program.module, function);
    builtins::run(program, function)?;
    operands::run(&program.module, function);
    run_time::run(program, function)?;
    let module = &program.module;
    // This runs while every declaration without a value is still the author's, before later passes
    // add their own.
    loops::mend_bodies(module, function);
    statements::run(program, function);
    let is_checked = owner.is_none_or(|owner| !program.host.unchecked.contains(&owner));
    crate::memory::accesses::run(program, function, is_checked);
    let module = &program.module;
    textures::separate_operands(module, function);
    swizzles::run(module, function);
    // This must follow the passes that add statements to a loop's header.
    loops::reshape_all(module, function);
    switches::run(function);
    parameters::run(module, function);
    Ok(())
}

/// Lowers the values that were worked out at build time, which may be infinite or NaN, and then
/// what depends on the whole program.
pub fn finish(program: &mut Program) {
    for id in program.module.ids() {
        lower_values(program, id).unwrap_or_else(|obstacle| program.refuse_for(id, obstacle));
    }
    depths::run(program);
    tables::run(program);
}

/// Lowers a function's default arguments, or a global's first value.
fn lower_values(program: &mut Program, id: Id) -> Result<(), Obstacle> {
    match id {
        Id::Function(id) => {
            let mut defaults = std::mem::take(&mut program.module[id].defaults);
            defaults.iter_mut().try_for_each(|value| run_time::in_value(program, value))?;
            program.module[id].defaults = defaults;
        }
        Id::Global(id) if let Some(mut value) = program.module[id].value.take() => {
            run_time::in_value(program, &mut value)?;
            let module = &mut program.module;
            if module[id].storage == Storage::Static && constants::needs_run_time(module, &value) {
                let message = "its first value is infinite or NaN, which WGSL allows no global";
                let help = "start it at 3.402823466e38, or assign it in a function";
                return Err(Obstacle::new(message).with_help(help));
            }
            module[id].value = Some(value);
        }
        Id::Global(_) | Id::Struct(_) => {}
    }
    Ok(())
}

/// Whether the expression costs nothing to repeat.
pub fn is_cheap(expression: &Expr) -> bool {
    match expression {
        Expr::Literal(_) | Expr::Local(_) | Expr::Global(_) => true,
        Expr::Member(..) | Expr::Swizzle(..) | Expr::Index(..) | Expr::Worded(..) => {
            expression.children().all(is_cheap)
        }
        _ => false,
    }
}

fn swizzle(vector: &Expr, range: Range<u8>) -> Expr {
    match vector {
        Expr::Swizzle(base, components) => {
            base.clone().swizzled(range.map(|index| components[usize::from(index)]))
        }
        _ => vector.clone().swizzled(range),
    }
}
