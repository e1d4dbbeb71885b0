//! Gives each loop a form that WGSL has.
//!
//! Afterwards a loop either fits a `for`, with at most one statement in its start and in its step,
//! or has only a body and a step, which becomes its `continuing` block.

use ir::{Block, Expr, Function, Loop, Module, Stmt, Type, Typing};

pub fn mend_bodies(module: &Module, function: &mut Function) {
    let typing = module.typing(&function.locals);
    ir::each_stmt_mut(&mut function.body, &mut |statement| {
        if let Stmt::Loop(Loop { body, .. }) | Stmt::DoWhile(body, _) = statement {
            mend_body(typing, &function.result, body);
        }
    });
}

pub fn reshape_all(module: &Module, function: &mut Function) {
    let typing = module.typing(&function.locals);
    ir::each_position_backwards(&mut function.body, |block, index| {
        if let Stmt::Loop(looped) = &mut block[index] {
            let before = reshape(typing, looped);
            block.splice(index..index, before);
        }
    });
}

fn mend_body(typing: Typing, result: &Type, body: &mut Block) {
    ir::each_block_mut(body, &mut |block| {
        // After `discard` the code goes on running, and the jump that followed it is lost.
        if ir::last_code(block) == Some(&Stmt::Discard) {
            match typing.module.zero(result) {
                None if *result != Type::Void => {}
                zero => block.push(Stmt::Return(zero)),
            }
        }
        // Tint and naga both fail to zero a variable again on each round.
        for statement in block {
            if let Stmt::Declare(local, value @ None) = statement
                && !typing.locals[*local].is_temporary()
            {
                *value = typing.module.zero(&typing.locals[*local].ty);
            }
        }
    });
}

/// Gives a loop one of WGSL's forms. Returns the statements that must now stand before the loop.
fn reshape(typing: Typing, looped: &mut Loop) -> Block {
    if !fits_header(&looped.step) && !ir::leaves_by(&looped.body, &Stmt::Continue) {
        let kept = last_for_header(&mut looped.step);
        looped.body.extend(std::mem::replace(&mut looped.step, kept));
    }
    if fits_header(&looped.step) {
        let kept = last_for_header(&mut looped.start);
        return std::mem::replace(&mut looped.start, kept);
    }
    if let Some(condition) = looped.condition.take() {
        looped.body.insert(0, break_unless(typing, condition));
    }
    std::mem::take(&mut looped.start)
}

/// Takes off the last statement, if it can stand in a header without the others.
fn last_for_header(block: &mut Block) -> Block {
    let Some((last, others)) = block.split_last() else { return Vec::new() };
    let last = std::slice::from_ref(last);
    let is_needed =
        |other: &Stmt| matches!(other, Stmt::Declare(local, _) if ir::mentions(last, *local) > 0);
    let stands_alone = fits_header(last) && !others.iter().any(is_needed);
    block.split_off(block.len() - usize::from(stands_alone))
}

pub fn fits_header(statements: &[Stmt]) -> bool {
    matches!(statements, [] | [Stmt::Declare(..) | Stmt::Assign(..) | Stmt::Evaluate(_)])
}

pub fn break_unless(typing: Typing, condition: Expr) -> Stmt {
    Stmt::If(super::comparisons::negate(typing, condition), vec![Stmt::Break], Vec::new())
}
