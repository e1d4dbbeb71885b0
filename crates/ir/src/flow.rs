//! Conditions and jumps.

use crate::{BinaryOp, Expr, Stmt, Type, Typing, UnaryOp, any_stmt};

/// Whether no path through the statement reaches the one after it.
pub fn always_jumps(statement: &Stmt) -> bool {
    match statement {
        // Code after `discard` stays, since a function still needs its `return`.
        Stmt::Return(_) | Stmt::Break | Stmt::Continue => true,
        Stmt::If(_, then, otherwise) => ends_in_jump(then) && ends_in_jump(otherwise),
        Stmt::Switch(_, cases) => {
            let breaks = any_stmt(std::slice::from_ref(statement), &|inner| *inner == Stmt::Break);
            let last_jumps = cases.last().is_some_and(|case| ends_in_jump(&case.body));
            !breaks && last_jumps && cases.iter().any(|case| case.labels.contains(&None))
        }
        _ => false,
    }
}

/// Whether no path through the block reaches its end.
pub fn ends_in_jump(block: &[Stmt]) -> bool {
    crate::last_code(block).is_some_and(always_jumps)
}

/// Whether a loop's body has a `jump`, which is `break` or `continue`, that belongs to that loop.
pub fn leaves_by(body: &[Stmt], jump: &Stmt) -> bool {
    body.iter().any(|statement| match statement {
        Stmt::Loop(_) | Stmt::DoWhile(..) => false,
        Stmt::Switch(..) if *jump == Stmt::Break => false,
        _ => statement == jump || statement.blocks().any(|inner| leaves_by(inner, jump)),
    })
}

/// The opposite of a scalar condition, in the shortest form that has the same value.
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
        other => Expr::unary(UnaryOp::Not, other),
    }
}
