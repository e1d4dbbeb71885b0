//! Static and constant locals.
//!
//! dxc makes a static local a global, with a flag that guards its initialisation. With a constant
//! first value the flag is needless, and if nothing writes it later it is a plain `const` local.

use glsl::{Expr, Function, Stmt, UnaryOp};

use crate::access::Place;
use crate::import::FLAG_SUFFIX;
use crate::program::{Owner, Program};
use crate::values::{is_constant, zero};

pub fn run(program: &mut Program, function: &mut Function, const_locals: &[String]) {
    let mut body = std::mem::take(&mut function.body);
    let mut made_local = Vec::new();
    let written = written_globals(program, &body);
    glsl::each_block_mut(&mut body, &mut |block| {
        block.retain_mut(|statement| {
            let Some((flag, key, value)) = constant_initialisation(program, statement) else {
                return true;
            };
            program.variables.remove(&flag);
            if written.iter().filter(|&name| *name == key).count() > 1 {
                program.variables.entry(key).and_modify(|variable| variable.value = Some(value));
                return false;
            }
            let Some(variable) = program.variables.remove(&key) else { return true };
            let Owner::Function(_, name) = &variable.owner else { return true };
            let local = function.add_local(name, variable.ty);
            function.locals[local].is_const = true;
            made_local.push((Expr::Global(key), local));
            *statement = Stmt::Declare(local, Some(value));
            true
        });
    });
    glsl::each_expr_mut(&mut body, &mut |node| {
        if let Some((_, local)) = made_local.iter().find(|(global, _)| global == node) {
            *node = Expr::Local(*local);
        }
    });
    for key in written {
        if let Some(variable) = program.variables.get(&key).filter(|variable| {
            variable.value.is_none() && matches!(variable.owner, Owner::Function(..))
        }) {
            let value = zero(program, &variable.ty);
            program.variables.entry(key).and_modify(|variable| variable.value = value);
        }
    }
    function.body = body;
    restore_const(program, function, const_locals);
}

/// The key of the global in each write.
fn written_globals(program: &Program, body: &[Stmt]) -> Vec<String> {
    let mut paths: Vec<&Expr> = Vec::new();
    glsl::each_stmt(body, &mut |statement| {
        if let Stmt::Assign(target, ..) = statement {
            paths.push(target);
        }
    });
    glsl::each_expr(body, &mut |node| {
        paths.extend(
            program.outputs(node).into_iter().filter_map(|index| node.children().nth(index)),
        )
    });
    paths
        .into_iter()
        .filter_map(
            |path| if let Expr::Global(key) = path.root() { Some(key.clone()) } else { None },
        )
        .collect()
}

/// In `if (!flag) { variable = value; flag = true; }`, the two keys and the value.
fn constant_initialisation(program: &Program, statement: &Stmt) -> Option<(String, String, Expr)> {
    let Stmt::If(Expr::Unary(UnaryOp::Not, tested), then, _) = statement else { return None };
    let [
        Stmt::Assign(Expr::Global(key), None, value),
        Stmt::Assign(set @ Expr::Global(flag), None, _),
    ] = &then[..]
    else {
        return None;
    };
    let (Owner::Function(_, name), Owner::Function(_, flag_name)) =
        (&program.variables.get(key)?.owner, &program.variables.get(flag)?.owner)
    else {
        return None;
    };
    let is_guard = **tested == *set && flag_name.strip_suffix(FLAG_SUFFIX) == Some(name);
    (is_guard && is_constant(program, &[], value))
        .then(|| (flag.clone(), key.clone(), value.clone()))
}

/// A local that the author declared `const` is so again, where GLSL allows it.
fn restore_const(program: &Program, function: &mut Function, names: &[String]) {
    if names.is_empty() {
        return;
    }
    let written = program.block_access(&function.body).writes;
    let locals = &mut function.locals;
    glsl::each_stmt(&function.body, &mut |statement| {
        if let Stmt::Declare(local, Some(value)) = statement
            && names.contains(&locals[*local].name)
            && !written.contains(&Place::Local(*local))
        {
            locals[*local].is_const = is_constant(program, locals, value);
        }
    });
}
