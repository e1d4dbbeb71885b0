//! In HLSL a NaN differs from everything, itself included. Under Tint and naga it differs from nothing.

use ir::{BinaryOp, Builtin, Expr, Function, Module, Typing, UnaryOp};
use model::Scalar;

/// A value that is compared with itself is being tested for a NaN. `passes::results` has
/// mended any other `!=` whose operand may be one.
pub fn run(module: &Module, function: &mut Function) {
    let typing = module.typing(&function.locals);
    ir::each_expr_mut(&mut function.body, &mut |node| {
        let Expr::Binary(op @ (BinaryOp::Equal | BinaryOp::NotEqual), left, right) = node else {
            return;
        };
        if left == right && is_float(typing, left) && module.is_pure(left) {
            let is_nan = Expr::Builtin(Builtin::IsNan, vec![left.take()]);
            *node = if *op == BinaryOp::Equal { Expr::unary(UnaryOp::Not, is_nan) } else { is_nan };
        }
    });
}

/// The opposite of a condition, also for a NaN.
pub fn negate(typing: Typing, condition: Expr) -> Expr {
    match &condition {
        Expr::Binary(BinaryOp::Equal, left, _) if is_float(typing, left) => {
            Expr::unary(UnaryOp::Not, condition)
        }
        _ => ir::negate(condition, typing),
    }
}

fn is_float(typing: Typing, operand: &Expr) -> bool {
    typing.of(operand).scalar() == Some(Scalar::Float)
}
