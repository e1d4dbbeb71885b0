//! Restores static and constant locals. The target decides what is constant, so this follows its lowering.
//!
//! dxc makes a static local a global, with a flag that guards its initialisation. With a constant
//! first value the flag is needless, and if nothing writes it later it is a plain `const` local.

use ir::{Expr, Function, GlobalId, Origin, Place, Program, Stmt, Target};

/// `const_locals` has the names that the source declares `const`.
pub fn run(
    program: &mut Program,
    target: &dyn Target,
    function: &mut Function,
    const_locals: &[String],
) {
    let mut body = std::mem::take(&mut function.body);
    let written = program.module.written_globals(&body);
    let (mut needless, mut made_local) = (Vec::new(), Vec::new());
    ir::each_block_mut(&mut body, &mut |block| {
        block.retain_mut(|statement| {
            let Some((flag, variable, value)) = guarded(program, statement) else {
                return true;
            };
            if !target.is_constant(program.module.typing(&function.locals), value) {
                return true;
            }
            needless.push(flag);
            let global = &mut program.module[variable];
            if written.iter().filter(|&&id| id == variable).count() > 1 {
                global.value = Some(value.clone());
                return false;
            }
            let local = function.add_local(&global.name, global.ty.clone());
            function.locals[local].is_const = true;
            needless.push(variable);
            made_local.push((Expr::Global(variable), local));
            *statement = Stmt::Declare(local, Some(value.clone()));
            true
        });
    });
    ir::each_expr_mut(&mut body, &mut |node| {
        if let Some((_, local)) = made_local.iter().find(|(global, _)| global == node) {
            *node = Expr::Local(*local);
        }
    });
    for id in written {
        if matches!(program.origin(id), Origin::StaticLocal { .. })
            && program.module[id].value.is_none()
        {
            program.module[id].value = program.module.zero(&program.module[id].ty);
        }
    }
    needless.into_iter().for_each(|id| program.module.remove(id));
    function.body = body;
    restore_const(program, target, function, const_locals);
}

/// Returns the flag, the variable and the value of `if (!flag) { variable = value; flag = true; }`.
fn guarded<'s>(program: &Program, statement: &'s Stmt) -> Option<(GlobalId, GlobalId, &'s Expr)> {
    let (flag, then) = program.static_guard(statement)?;
    let &[
        Stmt::Assign(Expr::Global(variable), None, ref value),
        Stmt::Assign(Expr::Global(set), None, _),
    ] = then
    else {
        return None;
    };
    let is_its_flag = matches!(program.origin(variable), Origin::StaticLocal { name, is_flag: false, .. } if *name == program.describe(flag));
    (is_its_flag && set == flag).then_some((flag, variable, value))
}

/// Makes each local that the author declared `const` a constant again, where the target allows it.
fn restore_const(
    program: &Program,
    target: &dyn Target,
    function: &mut Function,
    names: &[String],
) {
    if names.is_empty() {
        return;
    }
    let written = program.module.block_access(&function.body).writes;
    let locals = &mut function.locals;
    ir::each_stmt(&function.body, &mut |statement| {
        if let Stmt::Declare(local, Some(value)) = statement
            && names.contains(&locals[*local].name)
            && !written.contains(&Place::Local(*local))
        {
            locals[*local].is_const = target.is_constant(program.module.typing(locals), value);
        }
    });
}
