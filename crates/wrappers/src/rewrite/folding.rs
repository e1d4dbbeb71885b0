//! Mends the constants that dxc's SPIR-V folds to another value than the translation must have.

use model::Scalar::{Float, Int};
use model::shard::UNCHANGED;

use super::aggregates::{is_outermost_list, leaves};
use super::editor::Editor;
use super::stubs;
use super::values::largest_count;
use crate::typed::{Node, NodeKind, Scalar, Type};

/// dxc's evaluator caps a shift's count, and code masks it. The SPIR-V uses the evaluator in more
/// places than the DXIL, and not for a constant's twin. So the count is brought into range as the
/// DXIL would: `1u << 33u` becomes `1u << 31u` in a constant's initialiser, and `1u << 1u` elsewhere.
pub(super) fn shift_out_of_range(editor: &mut Editor, node: Node) -> Option<String> {
    let NodeKind::Binary(operator @ ("<<" | ">>")) = node.kind() else { return None };
    let (value, count, round) = (node.child(0), node.child(1), &*editor.round);
    if !matches!(node.ty(), Type::Scalar(_)) || !round.is_evaluable(count) {
        return None;
    }
    let known = round.integer(count);
    if !round.is_evaluable(value) {
        // The DXIL shifts `c ? 1 : 2` in 64 bits, which no target has.
        if node.ty().is_literal() && known.is_some_and(|count| (32..64).contains(&(count & 63))) {
            let message = "dxc shifts this in 64 bits, because nothing beside it has a type";
            editor.round.refuse(count, message, "cast the shifted value to `int` or `uint`");
        }
        return None;
    }
    let (most, shifted) = (largest_count(node), editor.text(value));
    if let Some(known) = known {
        let (operator, in_range) = round.shift(node, known);
        let cast =
            if count.ty().is_literal() { String::new() } else { format!("({})", count.ty()) };
        return (in_range != known).then(|| format!("({shifted} {operator} {cast}{in_range})"));
    }
    let masked = count.written().bare();
    let is_mask = |mask: i64| (0..=most).contains(&mask);
    if masked.kind() == NodeKind::Binary("&") && round.integer(masked.child(1)).is_some_and(is_mask)
    {
        return None;
    }
    let count = format!("({})", editor.text(count));
    if !round.is_evaluated(node) {
        return Some(format!("({shifted} {operator} ({count} & {most}))"));
    }
    let capped = |count: &str| format!("(({count} > {most} ? {most} : {count}) & {most})");
    let other = if operator == "<<" { ">>" } else { "<<" };
    let (forwards, backwards) = (capped(&count), capped(&format!("-{count}")));
    Some(format!("({count} < 0 ? {shifted} {other} {backwards} : {shifted} {operator} {forwards})"))
}

/// A `min16float` has 32 bits in every target, but dxc rounds a constant to 16 as it converts it:
/// `max(x, 1e-8)` would become `max(x, 0.0)`. So the constant first goes through a stub that dxc
/// cannot fold, and that `lift` takes out again. The same holds for the narrow integers.
pub(super) fn narrowed_constant(editor: &mut Editor, node: Node) -> Option<String> {
    let (own, user) = (node.ty().scalar().filter(|_| node.is_expression())?, node.parent());
    let narrow = match user.kind() {
        _ if user.converts() => user.ty().scalar().filter(|it| it.is_narrow())?,
        NodeKind::List if node.kind() != NodeKind::List => {
            let list = node.ancestors().find(|&list| is_outermost_list(list))?;
            editor.round.has_narrow_types.then_some(())?;
            let scalars = leaves(node, list.ty()).into_iter().filter_map(|leaf| leaf.ty.scalar());
            scalars.filter(|it| it.is_narrow()).max_by_key(|it| it.class == Float)?
        }
        _ => return None,
    };
    // A static member's value must stay a constant. The wrapper that repeats the value keeps all its digits.
    if own.is_narrow()
        || !editor.round.is_evaluable(node)
        || node.ancestors().any(Node::is_static_member)
    {
        return None;
    }
    // Most such constants are small integers, which stay exact unless dxc goes on to compute with them.
    let is_small = editor.round.integer(node).is_some_and(|value| (-2048..2048).contains(&value));
    let is_operand = |above: Node| {
        matches!(above.kind(), NodeKind::Binary(_)) && editor.round.is_evaluable(above)
    };
    if is_small && (narrow.class != Float || !node.ancestors().any(is_operand)) {
        return None;
    }
    let wide = node.ty().with_scalar(match own.is_literal() {
        true if own.class == Int && narrow.class != Float => Scalar::INT,
        true => Scalar::FLOAT,
        false => own,
    });
    let stub = stubs::shared(editor.round, UNCHANGED, &wide, &[&wide]);
    let call = format!("{stub}({})", editor.cast(node, &wide));
    // An implicit conversion must still happen, where a wider operand would now promote the others.
    let is_implicit = matches!(user.kind(), NodeKind::Conversion(_));
    Some(if is_implicit { format!("(({}){call})", user.ty()) } else { call })
}
