//! A bit field becomes a whole member, and what is stored in it is cut to its width.
//!
//! This runs once no other rule has anything left to do. By then, only a plain assignment or a
//! scalar in a list writes to a bit field.

use model::Scalar::{Int, Uint};

use super::aggregates::{elements, is_outermost_list, leaves};
use super::editor::{Editor, Round, Rule};
use super::places::is_bit_field;
use crate::typed::{Node, NodeKind, Type};

pub(super) const RULES: &[Rule] = &[assignment, list, size];

/// Takes the `: WIDTH` off every bit field, and returns whether there were any.
pub(super) fn remove_widths(round: &mut Round) -> bool {
    for field in round.root.subtree().filter(|node| matches!(node.kind(), NodeKind::Field(_))) {
        if let Some(width) = field.value() {
            round.edits.replace(field.name_span().end..width.span().end, String::new());
        }
    }
    !round.is_unchanged()
}

fn assignment(editor: &mut Editor, node: Node) -> Option<String> {
    if node.kind() == NodeKind::Binary("=") && is_bit_field(node.child(0)) {
        cut(editor, node.child(1), node.child(0).bare().declaration()?);
    }
    None
}

fn list(editor: &mut Editor, node: Node) -> Option<String> {
    if is_outermost_list(node) && node.ty().is_aggregate() {
        let leaves = leaves(node, node.ty());
        let scalars =
            leaves.iter().flat_map(|leaf| std::iter::repeat_n(leaf, leaf.scalars().len()));
        for (leaf, element) in scalars.zip(elements(node)).filter(|(leaf, _)| leaf.is_bit_field()) {
            cut(editor, element, leaf.field?);
        }
    }
    None
}

fn size(editor: &mut Editor, node: Node) -> Option<String> {
    if node.kind() == NodeKind::Sizeof {
        let message = "this `sizeof` may depend on a bit field, which becomes a whole member";
        editor.round.refuse(node, message, "write the size as a number");
    }
    None
}

fn cut(editor: &mut Editor, value: Node, field: Node) {
    let Some(NodeKind::Integer(width)) = field.value().map(|width| width.written().bare().kind())
    else {
        let message = "the width of this bit field is not a plain number";
        return editor.round.refuse(value, message, "write it as one");
    };
    let ty = field.ty();
    let number = match ty {
        Type::Enum { .. } => field.declaration_of(ty).map_or(ty, Node::ty),
        _ => ty,
    };
    let (whole, spare) = (editor.cast(value, number), 32u64.saturating_sub(width));
    let within_width = match number.class() {
        Some(Uint) if spare > 0 => format!("({ty})({whole} & {}u)", u32::MAX >> spare),
        Some(Int) if spare > 0 => format!("({ty})({whole} << {spare} >> {spare})"),
        _ => return,
    };
    editor.replace(value.span(), within_width);
}
