//! Keeps HLSL's meaning where one variable reaches a call by two ways.
//!
//! HLSL copies `inout` arguments back from left to right, while the tree leaves that order open, so
//! overlapping arguments get copies that are written back in turn.

use ir::{Expr, Function, Obstacle, Place, Program, Stmt, may_overlap};

/// Runs before tidying, when every call is still a statement of its own, and after the callees are finished.
pub fn run(program: &Program, function: &mut Function) -> Result<(), Obstacle> {
    let mut shared_object = None;
    ir::each_expr(&function.body, &mut |call| {
        shared_object = shared_object.take().or_else(|| object_seen_twice(program, call))
    });
    if let Some(obstacle) = shared_object {
        return Err(obstacle);
    }
    ir::each_position_backwards(&mut function.body, |block, index| {
        let Some(call) = block[index].value_mut() else { return };
        let overlapping = overlapping_outputs(program, call);
        let (mut copies_in, mut copies_out) = (Vec::new(), Vec::new());
        for (_, argument) in
            call.children_mut().enumerate().filter(|(at, _)| overlapping.contains(at))
        {
            let (path, ty) =
                (argument.clone(), program.module.typing(&function.locals).of(argument));
            copies_in.push(argument.keep_in_temporary(&mut function.locals, ty));
            copies_out.push(Stmt::Assign(path, None, argument.clone()));
        }
        block.splice(index + 1..index + 1, copies_out);
        block.splice(index..index, copies_in);
    });
    Ok(())
}

fn overlapping_outputs(program: &Program, call: &Expr) -> Vec<usize> {
    let outputs = || program.module.outputs(call);
    let overlaps = |&(own, path): &(usize, &Expr)| {
        outputs().any(|(at, other)| at != own && may_overlap(path, other))
    };
    outputs().filter(overlaps).map(|(position, _)| position).collect()
}

/// A method works on its object in place, while `self` is a copy. That shows only where the method
/// also reaches the object as a global.
fn object_seen_twice(program: &Program, call: &Expr) -> Option<Obstacle> {
    let &Expr::Call(method, ref arguments) = call else { return None };
    let object =
        arguments.first().filter(|object| program.module.place(object) == Some(Place::Statics))?;
    let &Expr::Global(global) = object.root() else { return None };
    let callee = &program.module[method];
    let mutates = callee.parameters[0].direction.writes() || callee.effects.writes_statics;
    if !mutates || !program.declared(method)?.has_self || callee.parameters[0].position != 0 {
        return None;
    }
    program.reach([method.into()]).contains(&global.into()).then(|| {
        let (method, name) = (program.describe(method), program.describe(global));
        Obstacle::new(format!("it calls the method `{method}` on the global `{name}`, which that method also uses by name"))
    })
}
