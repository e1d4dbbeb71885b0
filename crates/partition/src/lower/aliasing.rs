//! Keeps HLSL's meaning where one variable reaches a call by two ways.
//!
//! Both languages copy `inout` arguments in and out. HLSL copies back from left to right, while
//! GLSL leaves the order open, so overlapping arguments get copies that are written back in turn.

use glsl::{Expr, Function, Stmt};

use crate::access::{Place, may_overlap};
use crate::program::Program;

/// Runs before tidying, when every call is still a statement of its own.
pub fn run(program: &Program, function: &mut Function) -> Result<(), String> {
    let mut shared_object = None;
    glsl::each_expr(&function.body, &mut |call| {
        shared_object = shared_object.take().or_else(|| object_seen_twice(program, call))
    });
    if let Some(problem) = shared_object {
        return Err(problem);
    }
    let mut body = std::mem::take(&mut function.body);
    glsl::each_block_mut(&mut body, &mut |block| {
        for index in (0..block.len()).rev() {
            let (Stmt::Evaluate(call) | Stmt::Declare(_, Some(call)) | Stmt::Assign(_, None, call)) =
                &mut block[index]
            else {
                continue;
            };
            let outputs = program.outputs(call);
            let Expr::Call(_, arguments) = call else { continue };
            let overlaps = |&a: &usize| {
                outputs.iter().any(|&b| a != b && may_overlap(&arguments[a], &arguments[b]))
            };
            let (mut copies_in, mut copies_out) = (Vec::new(), Vec::new());
            for position in outputs.iter().copied().filter(overlaps).collect::<Vec<_>>() {
                let ty = program.typing(&function.locals).of(&arguments[position]);
                let copy = function.add_local("", ty);
                let path = std::mem::replace(&mut arguments[position], Expr::Local(copy));
                copies_in.push(Stmt::Declare(copy, Some(path.clone())));
                copies_out.push(Stmt::Assign(path, None, Expr::Local(copy)));
            }
            block.splice(index + 1..index + 1, copies_out);
            block.splice(index..index, copies_in);
        }
    });
    function.body = body;
    Ok(())
}

/// A method works on its object in place, while `self` is a copy. That shows only where the method
/// also reaches the object as a global.
fn object_seen_twice(program: &Program, call: &Expr) -> Option<String> {
    let Expr::Call(key, arguments) = call else { return None };
    let routine = program.routines.get(key)?;
    let object =
        arguments.first().filter(|object| program.place(object) == Some(Place::Statics))?;
    let Expr::Global(global) = object.root() else { return None };
    let mutates = routine.code.parameters[0].1.writes() || routine.effects.writes_statics;
    if !mutates || !program.source_function(routine.item()?)?.has_self {
        return None;
    }
    let (mut pending, mut seen) = (vec![key.clone()], std::collections::HashSet::new());
    while let Some(next) = pending.pop() {
        pending.extend(program.uses(&next).into_iter().filter(|used| seen.insert(used.clone())));
    }
    let (method, name) = (program.describe(key), program.describe(global));
    seen.contains(global).then(|| format!("it calls the method `{method}` on the global `{name}`, which that method also uses by name"))
}
