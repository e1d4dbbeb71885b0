//! Literals, and the expressions that are made of nothing else.
//!
//! A literal without a suffix is *abstract*: it takes its type from its surroundings, and until it
//! has one, WGSL computes with it in 64 bits. So a suffix is needed only where nothing else gives
//! the type, or where 64 bits would give another result.

use ir::evaluate::scalars_of;
use ir::{BinaryOp, Expr, Literal, Module, UnaryOp, Wording, text};

pub fn digits(literal: Literal) -> String {
    match literal {
        Literal::Bool(value) => value.to_string(),
        Literal::Int(value) => value.to_string(),
        Literal::Uint(value) => value.to_string(),
        Literal::Float(value) => text::float(value).unwrap_or_else(|| format!("{value:e}")),
    }
}

/// The two readings of an abstract expression.
#[derive(Clone, Copy)]
struct Readings {
    /// The value as the tree means it, in 32 bits.
    narrow: Literal,
    /// The value as WGSL works it out, in 64 bits.
    wide: f64,
}

/// Whether the expression can stand without a suffix, and then has no type of its own.
pub fn is_abstract(expression: &Expr) -> bool {
    readings(expression).is_some()
}

/// Works a constant out in both ways. None unless the two agree at every step.
fn readings(expression: &Expr) -> Option<Readings> {
    let Readings { narrow, wide } = match expression {
        Expr::Literal(Literal::Bool(_)) => return None,
        Expr::Literal(literal) => {
            Readings { narrow: *literal, wide: digits(*literal).parse().ok()? }
        }
        Expr::Worded(inner, wording) => match (readings(inner)?, wording) {
            (Readings { narrow: narrow @ Literal::Float(_), .. }, Wording::Digits(digits)) => {
                Readings { narrow, wide: digits.parse().ok()? }
            }
            (readings, _) => readings,
        },
        Expr::Unary(UnaryOp::Negate, operand) => {
            let Readings { narrow, wide } = readings(operand)?;
            Readings { narrow: narrow.negated(), wide: -wide }
        }
        Expr::Binary(op, left, right) => {
            let (left, right) = (readings(left)?, readings(right)?);
            let wide = match op {
                BinaryOp::Add => left.wide + right.wide,
                BinaryOp::Subtract => left.wide - right.wide,
                BinaryOp::Multiply => left.wide * right.wide,
                BinaryOp::Divide => left.wide / right.wide,
                _ => return None,
            };
            let operation =
                Expr::binary(*op, Expr::Literal(left.narrow), Expr::Literal(right.narrow));
            Readings { narrow: *scalars_of(&Module::default(), &operation).ok()?.first()?, wide }
        }
        _ => return None,
    };
    let agree = match narrow {
        Literal::Float(value) => value == wide as f32,
        whole => whole.value() == wide,
    };
    agree.then_some(Readings { narrow, wide })
}
