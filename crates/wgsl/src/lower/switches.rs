//! No case falls through in WGSL, so one that does gets a copy of the code that follows it.

use ir::{Block, Expr, Function, Local, Stmt};

pub fn run(function: &mut Function) {
    let locals = &mut function.locals;
    ir::each_block_mut(&mut function.body, &mut |block| {
        for statement in block {
            let Stmt::Switch(_, cases) = statement else { continue };
            for next in (1..cases.len()).rev() {
                if !ir::last_code(&cases[next - 1].body).is_some_and(ir::always_jumps) {
                    let rest = with_own_locals(cases[next].body.clone(), locals);
                    cases[next - 1].body.extend(rest);
                }
            }
        }
    });
}

/// Each local is declared in one place, so that it can be named for that place.
fn with_own_locals(mut copy: Block, locals: &mut Vec<Local>) -> Block {
    let mut renumbered = std::collections::HashMap::new();
    ir::each_block_mut(&mut copy, &mut |block| {
        for statement in block {
            if let Stmt::Declare(local, _) = statement {
                renumbered.insert(*local, locals.len());
                locals.push(locals[*local].clone());
                *local = locals.len() - 1;
            }
        }
    });
    ir::each_expr_mut(&mut copy, &mut |node| {
        if let Expr::Local(local) = node {
            *local = renumbered.get(local).copied().unwrap_or(*local);
        }
    });
    copy
}
