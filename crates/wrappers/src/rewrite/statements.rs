//! Statements, and expressions without a value, that the SPIR-V misreads or lacks.

use super::editor::Editor;
use super::effects::{Effects, has_any};
use crate::typed::{Node, NodeKind, Scalar, Type};

/// With `[branch]` or `[flatten]`, dxc turns a `switch` into `if`s: it evaluates the selector for
/// each, and a nested `break` leaves the loop around them.
pub(super) fn switch_hint(editor: &mut Editor, node: Node) -> Option<String> {
    if node.kind() == NodeKind::Switch && node.parent().kind() == NodeKind::Attributed {
        editor.replace(node.parent().span().start..node.span().start, " ".to_owned());
    }
    None
}

/// Where dxc can tell an `if`'s outcome, as in `if (step(x) || true)`, it drops the whole condition.
/// It cannot tell the value of an assignment, so the condition is assigned to a temporary.
pub(super) fn known_condition(editor: &mut Editor, node: Node) -> Option<String> {
    let is_condition = node.parent().kind() == NodeKind::If && node.parent().child(1) == node;
    if !is_condition || node.bare().kind() == NodeKind::Binary("=") || !has_any(editor, node) {
        return None;
    }
    let hides_operand = |part: Node| match part.kind() {
        NodeKind::Binary(",") => true,
        NodeKind::Binary("&&" | "||") => part.child(1).subtree().any(|leaf| {
            Effects::of(editor, leaf).reads.is_empty() && *leaf.ty() == Type::Scalar(Scalar::BOOL)
        }),
        _ => false,
    };
    let is_in_doubt = node.subtree().any(hides_operand);
    is_in_doubt.then(|| format!("{} = ({})", editor.temporary(node, node.ty()), editor.text(node)))
}

/// Removes a static assertion, which the parser has checked and the SPIR-V back end does not know.
pub(super) fn static_assertion(_: &mut Editor, node: Node) -> Option<String> {
    let mut declared = node.children().filter(|_| node.kind() == NodeKind::Declarations);
    (declared.next()?.kind() == NodeKind::StaticAssert).then(|| ";".to_owned())
}

/// Turns `(void)x` into `(x, 0)`, since dxc 1.8 lacks the cast, and 1.9 drops its operand.
pub(super) fn cast_to_void(editor: &mut Editor, node: Node) -> Option<String> {
    let is_cast = matches!(node.kind(), NodeKind::Cast(_)) && *node.ty() == Type::Void;
    is_cast.then(|| format!("({}, 0)", editor.text(node.child(0))))
}

/// `(a, b)` is a value to dxc's parser, and a pointer to its SPIR-V, which not every user loads.
/// The value of an assignment is always loaded, so this writes `(a, copy = b)`.
pub(super) fn variable_after_comma(editor: &mut Editor, node: Node) -> Option<String> {
    if node.kind() == NodeKind::Binary(",") && node.child(1).is_lvalue() && !is_discarded(node) {
        let last = node.child(1);
        let copy = editor.temporary(node, last.ty());
        editor.replace(last.span(), format!("{copy} = {}", editor.text(last)));
    }
    None
}

/// Whether nothing uses the expression's value.
pub(super) fn is_discarded(node: Node) -> bool {
    let user = node.parent();
    match user.kind() {
        NodeKind::Binary(",") if user.child(0) == node => true,
        NodeKind::Binary(",") | NodeKind::Paren => is_discarded(user),
        NodeKind::For => user.child(2) != node,
        NodeKind::If | NodeKind::While | NodeKind::Do | NodeKind::Switch => user.child(1) != node,
        NodeKind::Block | NodeKind::Case | NodeKind::Default | NodeKind::Attributed => true,
        _ => false,
    }
}

/// The SPIR-V has no variable for the `k` of `for (; int k = n - i; i++)`, so it is declared before the loop.
pub(super) fn variable_in_for_condition(editor: &mut Editor, node: Node) -> Option<String> {
    let declared = (node.kind() == NodeKind::For).then(|| node.child(1).children().next())??;
    let NodeKind::Variable { name, .. } = declared.kind() else { return None };
    // A variable of the same name from further out would be hidden from the loop's start.
    if model::source::words(node.child(0).source()).any(|word| word == name) {
        return None;
    }
    let (value, rest) = (declared.value()?, &editor.round.text()[node.span().end..]);
    // The span of a body without braces lacks its `;`.
    let semicolon = rest.trim_start().starts_with(';').then(|| rest.find(';')).flatten();
    let span = node.span().start..node.span().end + semicolon.map_or(0, |at| at + 1);
    let before = editor.text_of(span.start..declared.span().start);
    let (variable, after) =
        (declared.ty().declare(name), editor.text_of(value.span().end..span.end));
    let text = format!("{{ {variable}; {before}({name} = {}){after} }}", editor.text(value));
    editor.replace(span, text);
    None
}
