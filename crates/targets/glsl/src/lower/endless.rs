//! WebGL rejects a loop that it sees no way out of, and to it `discard` is none.

use ir::{Expr, Function, Literal, Module, Place, Stmt};

/// Gives each such loop a `break` that is never taken.
pub fn run(module: &Module, function: &mut Function) {
    ir::each_block_mut(&mut function.body, &mut |block| {
        for statement in block {
            let Stmt::Loop(looped) = &*statement else { continue };
            let writes = || module.block_access(std::slice::from_ref(statement)).writes;
            let never_ends = match looped.condition.as_ref().map(Expr::plain) {
                None | Some(Expr::Literal(Literal::Bool(true)) | Expr::Global(_)) => true,
                Some(Expr::Local(local)) => !writes().contains(&Place::Local(*local)),
                Some(_) => false,
            };
            if let Stmt::Loop(looped) = statement
                && never_ends
                && !ir::leaves_by(&looped.body, &Stmt::Break)
                && !returns(&looped.body)
            {
                let never = Expr::Literal(Literal::Bool(false));
                looped.body.insert(0, Stmt::If(never, vec![Stmt::Break], Vec::new()));
            }
        }
    });
}

fn returns(block: &[Stmt]) -> bool {
    let mut found = false;
    ir::each_stmt(block, &mut |statement| found |= matches!(statement, Stmt::Return(_)));
    found
}
