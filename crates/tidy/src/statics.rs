//! Static and constant locals. What is constant is the target's to say, so this follows its lowering.
//!
//! dxc makes a static local a global, with a flag that guards its initialisation. With a constant
//! first value the flag is needless, and if nothing writes it later it is a plain `const` local.

use ir::{Expr, Function, GlobalId, Origin, Place, Program, Stmt, Target, UnaryOp};

/// `const_locals` has the names that the source declares `const`.
pub fn run(
    program: &mut Program,
    target: &dyn Target,
    function: &mut Function,
    const_locals: &[String],
) {
    let mut body = std::mem::take(&mut function.body);
    let (mut written, mut needless, mut made_local) = (Vec::new(), Vec::new(), Vec::new());
    program.module.each_written(&body, &mut |path| {
        if let Expr::Global(id) = path.root() {
            written.push(*id);
        }
    });
    ir::each_block_mut(&mut body, &mut |block| {
        block.retain_mut(|statement| {
            let Some(Guarded { flag, variable, value }) = guarded(program, statement) else {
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

/// `if (!flag) { variable = value; flag = true; }`
struct Guarded<'s> {
    flag: GlobalId,
    variable: GlobalId,
    value: &'s Expr,
}

fn guarded<'s>(program: &Program, statement: &'s Stmt) -> Option<Guarded<'s>> {
    let Stmt::If(Expr::Unary(UnaryOp::Not, tested), then, _) = statement else { return None };
    let &[
        Stmt::Assign(Expr::Global(variable), None, ref value),
        Stmt::Assign(Expr::Global(flag), None, _),
    ] = &then[..]
    else {
        return None;
    };
    let Origin::StaticLocal { name, is_flag: false, .. } = program.origin(variable) else {
        return None;
    };
    let is_its_flag = matches!(program.origin(flag), Origin::StaticLocal { name: own, is_flag: true, .. } if own == name);
    (is_its_flag && **tested == Expr::Global(flag)).then_some(Guarded { flag, variable, value })
}

/// A local that the author declared `const` is so again, where the target allows it.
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
