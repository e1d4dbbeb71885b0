//! Conditions and jumps.

use crate::{BinaryOp, Expr, Stmt, Type, Typing, UnaryOp, each_stmt};

/// Whether no path through the statement reaches the one after it.
pub fn always_jumps(statement: &Stmt) -> bool {
    match statement {
        // Code after `discard` stays, since a function still needs its `return`.
        Stmt::Return(_) | Stmt::Break | Stmt::Continue => true,
        Stmt::If(_, then, otherwise) => {
            [then, otherwise].iter().all(|arm| crate::last_code(arm).is_some_and(always_jumps))
        }
        Stmt::Switch(_, cases) => {
            let mut breaks = false;
            each_stmt(std::slice::from_ref(statement), &mut |inner| {
                breaks |= *inner == Stmt::Break
            });
            let ends_in_jump = cases
                .last()
                .and_then(|case| crate::last_code(&case.body))
                .is_some_and(always_jumps);
            !breaks && ends_in_jump && cases.iter().any(|case| case.labels.contains(&None))
        }
        _ => false,
    }
}

/// Whether a loop's body has that `break` or `continue` of the loop itself.
pub fn leaves_by(body: &[Stmt], jump: &Stmt) -> bool {
    body.iter().any(|statement| match statement {
        Stmt::Loop(_) | Stmt::DoWhile(..) => false,
        Stmt::Switch(..) if *jump == Stmt::Break => false,
        _ => statement == jump || statement.blocks().any(|inner| leaves_by(inner, jump)),
    })
}

/// The opposite of a scalar condition, as briefly as keeps its value.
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
