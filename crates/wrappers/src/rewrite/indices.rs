//! Constant indices past the end of an array, which no target accepts anywhere.
//!
//! dxc accepts one in code that is never run, such as `TAPS > 2 ? taps[2] : taps[1]`. It also
//! overlooks one that a member follows, such as `slots[4].v`.

use super::editor::{Editor, Round};
use super::effects;
use crate::typed::{Node, NodeKind, Type};

pub(super) fn out_of_bounds(editor: &mut Editor, node: Node) -> Option<String> {
    let round = &*editor.round;
    if node.kind() == NodeKind::Conditional && matches!(node.child(0).ty(), Type::Scalar(_)) {
        let taken = if round.integer(node.child(0))? == 0 { 2 } else { 1 };
        let untaken = node.child(3 - taken);
        let is_needless = untaken.subtree().any(|part| stray_index(round, part).is_some())
            && !effects::has_any(editor, node.child(0))
            && !effects::has_any(editor, untaken);
        return is_needless.then(|| editor.operand(node.child(taken)));
    }
    let index = stray_index(round, node)?;
    if may_be_unreachable(round, node) {
        editor.replace(node.child(1).span(), "0".to_owned());
    } else {
        let help = format!("it indexes a `{}`", node.child(0).ty());
        editor.round.refuse(node, format!("array index {index} is out of bounds"), &help);
    }
    None
}

fn stray_index(round: &Round, node: Node) -> Option<i64> {
    let &Type::Array(_, length) = node.subscript()?.0.ty() else { return None };
    let index = round.integer(node.child(1))?;
    // A capacity's length is not known yet.
    let is_capacity =
        |part: Node| matches!(part.kind(), NodeKind::Integer(it) if round.is_capacity(it));
    let has_capacity = round.is_capacity(length.into()) || node.child(1).subtree().any(is_capacity);
    (!has_capacity && !(0..i64::from(length)).contains(&index)).then_some(index)
}

/// Whether a constant condition keeps, or may keep, the node from being run.
fn may_be_unreachable(round: &Round, node: Node) -> bool {
    // A condition that is constant but has no value here, such as one on floats, may go either way.
    let may_be = |condition: Node, outcome: bool| match round.integer(condition) {
        Some(value) => (value != 0) == outcome,
        None => condition.is_expression() && round.is_evaluable(condition),
    };
    node.outwards().any(|inner| {
        let outer = inner.parent();
        let position = outer.children().position(|child| child == inner).unwrap_or(0);
        match (outer.kind(), position) {
            (NodeKind::Conditional, 1 | 2) => may_be(outer.child(0), position == 2),
            (NodeKind::If, 2 | 3) => may_be(outer.child(1), position == 3),
            (NodeKind::While, 2) => may_be(outer.child(1), false),
            (NodeKind::For, 3 | 4) => may_be(outer.child(2), false),
            (NodeKind::Binary("&&"), 1) => may_be(outer.child(0), false),
            (NodeKind::Binary("||"), 1) => may_be(outer.child(0), true),
            (NodeKind::Switch, 2) => round.is_evaluable(outer.child(1)),
            // An earlier `if (TAPS <= 2) return x;` may have left the block.
            (NodeKind::Block, _) => outer.children().take(position).any(|earlier| {
                earlier.kind() == NodeKind::If && round.is_evaluable(earlier.child(1))
            }),
            _ => false,
        }
    })
}
