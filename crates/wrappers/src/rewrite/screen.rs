//! Refuses the types that no rule may be run on.

use super::editor::Round;
use crate::typed::{NodeKind, Type};

/// Beyond some size dxc runs out of memory, or writes an instruction too long for SPIR-V.
const NUMBER_LIMIT: u64 = 32_768;

pub(super) fn types(round: &mut Round) {
    for node in round.root.subtree() {
        // The rules would pass over an expression whose type was misread, and miss its faults.
        if node.is_expression() && node.ty().is_misread() {
            let message =
                format!("the type `{}` in dxc's syntax tree is not understood", node.ty());
            round.refuse(node, message, "use a plainer type");
        }
        let holds_value = node.is_variable()
            || matches!(
                node.kind(),
                NodeKind::Parameter(_) | NodeKind::Field(_) | NodeKind::Cast(_)
            );
        if holds_value && node.ty().is_aggregate() && numbers(round, node.ty()) > NUMBER_LIMIT {
            let message =
                format!("`{}` holds more than the limit of {NUMBER_LIMIT} numbers", node.ty());
            round.refuse_at_limit(node, message, "keep so much data in a texture");
        }
    }
}

/// Counts the numbers in a type. An array whose length stands in for a capacity counts as one element.
fn numbers(round: &Round, ty: &Type) -> u64 {
    match ty {
        Type::Vector(_, width) => u64::from(*width),
        Type::Matrix { rows, columns, .. } => u64::from(rows * columns),
        Type::Array(element, length) if round.is_capacity((*length).into()) => {
            numbers(round, element)
        }
        Type::Array(element, length) => numbers(round, element).saturating_mul((*length).into()),
        Type::Struct { .. } => {
            let mut sum: u64 = 0;
            for member in round.root.members_of(ty) {
                sum = sum.saturating_add(numbers(round, member.ty()));
                if sum > NUMBER_LIMIT {
                    break;
                }
            }
            sum
        }
        _ => 1,
    }
}
