//! Tells which expressions dxc works out while it compiles, and their values.

use model::Scalar::{Int, Uint};

use crate::typed::{Kind, Node, Type};

/// Whether the expression is made of literals and enumerators by operators alone.
pub(super) fn is_constant(node: Node) -> bool {
    node.subtree().all(|part| match part.kind() {
        Kind::Name { .. } => part
            .declaration()
            .is_some_and(|declared| matches!(declared.kind(), Kind::Enumerator(_))),
        Kind::This | Kind::DefaultArgument => false,
        _ => true,
    })
}

/// Whether dxc works the expression out while it compiles.
pub(super) fn is_folded(node: Node) -> bool {
    matches!(node.ty(), Type::Scalar(_))
        && is_constant(node)
        && node.subtree().all(|part| part.kind() != Kind::Binary(","))
}

/// The value of arithmetic on integer literals, in 64 bits whatever their type.
pub(super) fn integer(node: Node) -> Option<i64> {
    let operand = |position| integer(node.child(position));
    Some(match node.kind() {
        _ if !matches!(node.ty().class(), Some(Int | Uint)) => return None,
        Kind::Integer(value) => value.cast_signed(),
        Kind::Paren | Kind::Prefix("+") | Kind::Conversion(_) | Kind::Cast(_) => operand(0)?,
        Kind::List if node.children().count() == 1 => operand(0)?,
        Kind::Prefix("-") => operand(0)?.wrapping_neg(),
        Kind::Prefix("~") => !operand(0)?,
        Kind::Binary(operator) => {
            let (left, right) = (operand(0)?, operand(1)?);
            match operator {
                "+" => left.wrapping_add(right),
                "-" => left.wrapping_sub(right),
                "*" => left.wrapping_mul(right),
                "/" => left.checked_div(right)?,
                "%" => left.checked_rem(right)?,
                "&" => left & right,
                "|" => left | right,
                "^" => left ^ right,
                "<<" => left.wrapping_shl(right as u32),
                ">>" => left.wrapping_shr(right as u32),
                _ => return None,
            }
        }
        _ => return None,
    })
}
