//! Turns the branches that dxc made of `?:`, `&&` and `||` back into those operators.

use glsl::{BinaryOp, Block, Expr, Function, Literal, Local, LocalId, Stmt, Typing, UnaryOp};
use model::Type;

use crate::access::is_mentioned;
use crate::limits::is_aggregate;
use crate::program::Program;

/// Keeps a long chain of choices from growing into an expression that WebGL finds too deep.
const DEPTH_LIMIT: usize = 60;

pub fn run(program: &Program, function: &mut Function) {
    let locals = &function.locals;
    glsl::each_block_mut(&mut function.body, &mut |block| {
        for index in (0..block.len()).rev() {
            if let Stmt::If(condition, then, otherwise) = &mut block[index] {
                if then.is_empty() && !otherwise.is_empty() {
                    std::mem::swap(then, otherwise);
                    *condition = negate(condition.take(), program.typing(locals));
                }
                form_ternary(&mut block[index], locals);
                form_logical(block, index, locals);
            }
        }
        if let Some(last) = block.iter().position(always_jumps) {
            block.truncate(last + 1);
        }
    });
}

fn always_jumps(statement: &Stmt) -> bool {
    match statement {
        // Code after `discard` stays, since a function still needs its `return`.
        Stmt::Return(_) | Stmt::Break | Stmt::Continue => true,
        Stmt::If(_, then, otherwise) => {
            [then, otherwise].iter().all(|arm| arm.last().is_some_and(always_jumps))
        }
        Stmt::Switch(_, cases) => {
            let mut breaks = false;
            glsl::each_stmt(std::slice::from_ref(statement), &mut |inner| {
                breaks |= *inner == Stmt::Break
            });
            let ends_in_jump =
                cases.last().and_then(|case| case.body.last()).is_some_and(always_jumps);
            !breaks && ends_in_jump && cases.iter().any(|case| case.labels.contains(&None))
        }
        _ => false,
    }
}

pub fn negate(condition: Expr, typing: Typing) -> Expr {
    let opposite = |op, operand: &Expr| match op {
        BinaryOp::Equal => Some(BinaryOp::NotEqual),
        BinaryOp::NotEqual => Some(BinaryOp::Equal),
        // With a NaN, `!(a < b)` is not `a >= b`.
        _ if typing.of(operand) == Type::FLOAT => None,
        BinaryOp::Less => Some(BinaryOp::GreaterOrEqual),
        BinaryOp::Greater => Some(BinaryOp::LessOrEqual),
        BinaryOp::LessOrEqual => Some(BinaryOp::Greater),
        BinaryOp::GreaterOrEqual => Some(BinaryOp::Less),
        _ => None,
    };
    match condition {
        Expr::Unary(UnaryOp::Not, operand) => *operand,
        Expr::Binary(op, left, right) if let Some(opposite) = opposite(op, &left) => {
            Expr::Binary(opposite, left, right)
        }
        other => Expr::Unary(UnaryOp::Not, Box::new(other)),
    }
}

/// The temporary that a block only assigns, and its value.
fn sole_assignment<'b>(block: &'b mut Block, locals: &[Local]) -> Option<(LocalId, &'b mut Expr)> {
    match &mut block[..] {
        [Stmt::Assign(Expr::Local(local), None, value)]
            if locals[*local].name.is_empty() && value.depth() < DEPTH_LIMIT =>
        {
            Some((*local, value))
        }
        _ => None,
    }
}

fn form_ternary(statement: &mut Stmt, locals: &[Local]) {
    let Stmt::If(condition, then, otherwise) = statement else { return };
    let Some(((local, chosen), (other, fallback))) =
        sole_assignment(then, locals).zip(sole_assignment(otherwise, locals))
    else {
        return;
    };
    if local == other && !is_aggregate(&locals[local].ty) {
        let choice = Expr::Ternary(
            Box::new(condition.take()),
            Box::new(chosen.take()),
            Box::new(fallback.take()),
        );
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
        (&*first, sole_assignment(then, locals))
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
            Expr::binary(BinaryOp::Or, Expr::Unary(UnaryOp::Not, Box::new(other)), second.take())
        }
    };
    block.remove(index);
}
