//! Turns the branches that dxc made of `?:`, `&&` and `||` back into those operators.

use ir::{
    BinaryOp, Block, Expr, Function, Literal, Local, LocalId, Stmt, UnaryOp, always_jumps,
    is_mentioned, negate,
};

use crate::Context;

/// The two limits keep an expression from growing deeper than WebGL allows. A chain such as
/// `a ? x : b ? y : z` gains only one level for each arm, so it may go on for longer.
const DEPTH_LIMIT: usize = 60;
const CHAIN_LIMIT: usize = 200;

pub fn run(Context { module, .. }: Context, function: &mut Function) {
    let locals = &function.locals;
    ir::each_block_mut(&mut function.body, &mut |block| {
        for index in (0..block.len()).rev() {
            if let Stmt::If(condition, then, otherwise) = &mut block[index] {
                if then.is_empty() && !otherwise.is_empty() {
                    std::mem::swap(then, otherwise);
                    *condition = negate(condition.take(), module.typing(locals));
                }
                form_ternary(&mut block[index], locals);
                form_logical(block, index, locals);
            }
        }
        join_stores(block, locals);
        if let Some(last) = block.iter().position(always_jumps) {
            block.truncate(last + 1);
        }
    });
}

/// A whole block of `T inner; inner = value; outer = inner;` is `outer = value;`. Other passes would
/// do that too, but would take a round for each arm of a chain.
fn join_stores(block: &mut Block, locals: &[Local]) {
    if let [
        Stmt::Declare(inner, None),
        Stmt::Assign(Expr::Local(stored), None, value),
        Stmt::Assign(outer @ Expr::Local(_), None, Expr::Local(copied)),
    ] = &mut block[..]
        && locals[*inner].is_temporary()
        && [*stored, *copied] == [*inner; 2]
        && !is_mentioned(value, *inner)
    {
        *block = vec![Stmt::Assign(outer.take(), None, value.take())];
    }
}

/// The temporary that a block only assigns, and its value, if that is less deep than `limit`.
fn sole_assignment<'b>(
    block: &'b mut Block,
    locals: &[Local],
    limit: usize,
) -> Option<(LocalId, &'b mut Expr)> {
    match &mut block[..] {
        [Stmt::Assign(Expr::Local(local), None, value)]
            if locals[*local].is_temporary() && value.depth() < limit =>
        {
            Some((*local, value))
        }
        _ => None,
    }
}

fn form_ternary(statement: &mut Stmt, locals: &[Local]) {
    let Stmt::If(condition, then, otherwise) = statement else { return };
    let Some(((local, chosen), (other, fallback))) = sole_assignment(then, locals, DEPTH_LIMIT)
        .zip(sole_assignment(otherwise, locals, CHAIN_LIMIT))
    else {
        return;
    };
    if local == other && !locals[local].ty.is_aggregate() {
        let choice = Expr::ternary(condition.take(), chosen.take(), fallback.take());
        *statement = Stmt::Assign(Expr::Local(local), None, choice);
    }
}

/// `t = false; if (a) t = b;` is `a && b`, and `t = true; if (!a) t = b;` is `a || b`.
fn form_logical(block: &mut Block, index: usize, locals: &[Local]) {
    let [.., start, Stmt::If(condition, then, otherwise)] = &mut block[..=index] else { return };
    let (Stmt::Declare(started, Some(first)) | Stmt::Assign(Expr::Local(started), None, first)) =
        start
    else {
        return;
    };
    let (Expr::Literal(Literal::Bool(is_or)), Some((local, second))) =
        (&*first, sole_assignment(then, locals, DEPTH_LIMIT))
    else {
        return;
    };
    if local != *started
        || !otherwise.is_empty()
        || is_mentioned(condition, local)
        || is_mentioned(second, local)
        || condition.depth() >= DEPTH_LIMIT
    {
        return;
    }
    *first = match (is_or, condition.take()) {
        (false, left) => Expr::binary(BinaryOp::And, left, second.take()),
        (true, Expr::Unary(UnaryOp::Not, left)) => Expr::binary(BinaryOp::Or, *left, second.take()),
        (true, other) => {
            Expr::binary(BinaryOp::Or, Expr::unary(UnaryOp::Not, other), second.take())
        }
    };
    block.remove(index);
}
