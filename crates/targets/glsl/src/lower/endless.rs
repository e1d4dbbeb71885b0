//! WebGL rejects a loop that it sees no way out of, and does not count `discard` as a way out.

use ir::{Expr, Function, Literal, Module, Place, Stmt};

/// Gives each such loop a `break` that is never taken.
pub fn run(module: &Module, function: &mut Function) {
    ir::each_stmt_mut(&mut function.body, &mut |statement| {
        let Stmt::Loop(looped) = &*statement else { return };
        let writes = || module.block_access(std::slice::from_ref(statement)).writes;
        let never_ends = match looped.condition.as_ref().map(Expr::plain) {
            None | Some(Expr::Literal(Literal::Bool(true)) | Expr::Global(_)) => true,
            Some(Expr::Local(local)) => !writes().contains(&Place::Local(*local)),
            Some(_) => false,
        };
        if let Stmt::Loop(looped) = statement
            && never_ends
            && !ir::leaves_by(&looped.body, &Stmt::Break)
            && !ir::any_stmt(&looped.body, &|inner| matches!(inner, Stmt::Return(_)))
        {
            let never = Expr::bool(false);
            looped.body.insert(0, Stmt::If(never, vec![Stmt::Break], Vec::new()));
        }
    });
}
