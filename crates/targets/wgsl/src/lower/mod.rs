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

use ir::{Expr, Function, Local, Obstacle, Program, Stmt, Storage, Type};

use crate::constants;

/// Lowers a helper.
fn run(program: &mut Program, function: &mut Function) -> Result<(), Obstacle> {
    run_for(program, None, function)
}

pub fn run_for(
    program: &mut Program,
    owner: Option<ir::Id>,
    function: &mut Function,
) -> Result<(), Obstacle> {
    if let Some(id) = owner.and_then(ir::Id::function) {
        crate::kernels::entry::run(program, id, function)?;
    }
    textures::mark_comparisons(&mut program.module, function);
    comparisons::run(&program.module, function);
    builtins::run(program, function, &run)?;
    operands::run(&program.module, function);
    run_time::run(program, function, &run)?;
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
    // After the passes that add statements to a loop's header.
    loops::reshape_all(module, function);
    switches::run(function);
    parameters::run(module, function);
    Ok(())
}

/// Lowers the values that were worked out at build time, which may be infinite or NaN, and then
/// what depends on the whole program.
pub fn finish(program: &mut Program) {
    for id in program.module.ids() {
        let mut values = match id {
            ir::Id::Function(id) => std::mem::take(&mut program.module[id].defaults),
            ir::Id::Global(id) => Vec::from_iter(program.module[id].value.take()),
            ir::Id::Struct(_) => continue,
        };
        let mut outcome =
            values.iter_mut().try_for_each(|value| run_time::in_value(program, value, &run));
        let needs_run_time =
            values.iter().any(|value| constants::needs_run_time(&program.module, value));
        match id {
            ir::Id::Function(id) => program.module[id].defaults = values,
            ir::Id::Global(id)
                if needs_run_time && program.module[id].storage == Storage::Static =>
            {
                let obstacle = Obstacle::new(
                    "its first value is infinite or NaN, which WGSL allows no global",
                );
                outcome =
                    Err(obstacle
                        .with_help("start it at 3.402823466e38, or assign it in a function"));
            }
            ir::Id::Global(id) => program.module[id].value = values.pop(),
            ir::Id::Struct(_) => {}
        }
        if let Err(obstacle) = outcome {
            program.refuse_for(id, obstacle);
        }
    }
    depths::run(program);
    tables::run(program);
}

/// Whether it costs nothing to repeat.
pub fn is_cheap(expression: &Expr) -> bool {
    match expression {
        Expr::Literal(_) | Expr::Local(_) | Expr::Global(_) => true,
        Expr::Member(..) | Expr::Swizzle(..) | Expr::Index(..) | Expr::Worded(..) => {
            expression.children().all(is_cheap)
        }
        _ => false,
    }
}

/// Replaces `value` with a new temporary, and returns its declaration.
pub fn keep_in_temporary(locals: &mut Vec<Local>, ty: Type, value: &mut Expr) -> Stmt {
    let temporary = locals.len();
    locals.push(Local::new("", ty));
    Stmt::Declare(temporary, Some(std::mem::replace(value, Expr::Local(temporary))))
}

fn swizzle(vector: &Expr, range: Range<u8>) -> Expr {
    match vector {
        Expr::Swizzle(base, components) => {
            Expr::Swizzle(base.clone(), range.map(|index| components[usize::from(index)]).collect())
        }
        _ => Expr::Swizzle(Box::new(vector.clone()), range.collect()),
    }
}
