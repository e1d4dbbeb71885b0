//! Moves a declaration without a value down to the assignments that give it one.

use ir::{Block, Expr, Function, Local, LocalId, Stmt, is_mentioned, mentions};

use crate::Context;

pub fn sink(_: Context, function: &mut Function) {
    let locals = &mut function.locals;
    ir::each_position_backwards(&mut function.body, |block, index| {
        let Stmt::Declare(local, None) = block[index] else { return };
        // A temporary may become several; what the author named stays one variable.
        let may_sink = |starts: usize| starts == 1 || locals[local].is_temporary();
        if count_starts(&block[index + 1..], local).is_some_and(may_sink) {
            block.remove(index);
            declare_at_starts(block, index, local, locals);
        }
    });
}

fn is_start(statement: &Stmt, local: LocalId) -> bool {
    matches!(statement, Stmt::Assign(target, None, value) if *target == Expr::Local(local) && !is_mentioned(value, local))
}

/// In how many places the local's life starts with a plain assignment, if all its uses follow one
/// in the same block. No value then passes from one of those places to another.
fn count_starts(block: &[Stmt], local: LocalId) -> Option<usize> {
    let mut starts = 0;
    for statement in block {
        if is_start(statement, local) {
            return Some(starts + 1);
        }
        if statement.expressions().any(|expression| is_mentioned(expression, local)) {
            return None;
        }
        for inner in statement.blocks() {
            starts += count_starts(inner, local)?;
        }
    }
    Some(starts)
}

fn declare_at_starts(block: &mut Block, from: usize, local: LocalId, locals: &mut Vec<Local>) {
    for index in from..block.len() {
        if is_start(&block[index], local) {
            locals.push(locals[local].clone());
            let fresh = locals.len() - 1;
            ir::replace_expr(&mut block[index..], &Expr::Local(local), &Expr::Local(fresh));
            if let Stmt::Assign(_, _, value) = &mut block[index] {
                block[index] = Stmt::Declare(fresh, Some(value.take()));
            }
            return;
        }
        for inner in block[index].blocks_mut().filter(|inner| mentions(inner, local) > 0) {
            declare_at_starts(inner, 0, local, locals);
        }
    }
}
