//! Assignments and steps whose target the SPIR-V finds twice, at another time, or not at all.

use super::editor::Editor;
use super::effects::Effects;
use super::places;
use super::sequence::Sequence;
use crate::typed::{Node, NodeKind, Type};

/// Whether the DXIL finds the target of an assignment of that type before it evaluates the value.
pub(super) fn finds_target_first(ty: &Type) -> bool {
    ty.is_aggregate() || matches!(ty, Type::Matrix { .. })
}

pub(super) fn assignment(editor: &mut Editor, node: Node) -> Option<String> {
    let operator = match node.kind() {
        NodeKind::Binary("=") => None,
        NodeKind::Compound(operator) => Some(operator),
        _ => return None,
    };
    let (target, value) = (node.child(0), node.child(1));
    let (ty, computed) = (target.ty(), node.computes_in());
    // The SPIR-V always evaluates the value first.
    let is_target_first = finds_target_first(ty);
    let finding = places::finding(editor, target);
    let is_misordered = is_target_first && finding.may_conflict(&Effects::of(editor, value));
    let is_read_apart = places::is_value(target.bare()) || ty.rows().is_some();
    let is_found_twice = operator.is_some() && is_read_apart && finding.has_writes();
    let is_unsupported = operator.is_some_and(|operator| {
        let is_arithmetic =
            super::matrices::is_arithmetic(operator) && computed.class() == ty.class();
        ty.rows().is_some() && !is_arithmetic
            || !computed.has_shape_of(ty)
            || places::is_bit_field(target)
    });
    let is_misplaced = places::is_roundabout(target) || places::is_misfound(editor, target);
    if !(is_misordered || is_found_twice || is_unsupported || is_misplaced) {
        return None;
    }

    let mut sequence = Sequence::new(node);
    let early = is_target_first.then(|| places::resolve(editor, &mut sequence, target));
    let is_in_order = !finding.has_writes() && !super::effects::has_any(editor, value);
    let value = if is_in_order { editor.operand(value) } else { sequence.keep(editor, value) };
    let place = early.unwrap_or_else(|| places::resolve(editor, &mut sequence, target));
    Some(sequence.finish(match operator {
        None => format!("{place} = {value}"),
        Some(operator) if is_unsupported => {
            format!("{place} = ({ty})(({computed}){place} {operator} {value})")
        }
        Some(operator) => format!("{place} {operator}= {value}"),
    }))
}

pub(super) fn step(editor: &mut Editor, node: Node) -> Option<String> {
    let (NodeKind::Prefix(step @ ("++" | "--")) | NodeKind::Postfix(step)) = node.kind() else {
        return None;
    };
    let target = node.child(0);
    let is_sound = !places::path(target).any(places::is_value)
        && !places::is_bit_field(target)
        && !places::is_misfound(editor, target);
    if is_sound {
        return None;
    }
    let mut sequence = Sequence::new(node);
    let place = places::resolve(editor, &mut sequence, target).to_string();
    let update = format!("{place} {}= 1", &step[..1]);
    if let NodeKind::Prefix(_) = node.kind() {
        return Some(sequence.finish(update));
    }
    let old = sequence.store(editor, target.ty(), &place);
    sequence.push(update);
    Some(sequence.finish(old))
}
