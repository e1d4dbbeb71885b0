//! A parameter cannot be assigned, so the body works on a variable that starts as its copy.

use ir::{Expr, Function, Module, Stmt};

pub fn run(module: &Module, function: &mut Function) {
    let written = module.written_locals(&function.body);
    for index in (0..function.parameters.len()).rev() {
        let parameter = function.parameters[index];
        if parameter.direction.writes() || !written.contains(&parameter.local) {
            continue;
        }
        let variable = function.locals[parameter.local].clone();
        let given = function.add_local(&format!("{}_in", variable.name), variable.ty);
        function.parameters[index].local = given;
        function.body.insert(0, Stmt::Declare(parameter.local, Some(Expr::Local(given))));
    }
}
