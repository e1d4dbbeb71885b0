//! Statements, and expressions without a value, that the SPIR-V misreads or lacks.

use super::editor::Editor;
use crate::typed::{Kind, Node, Type};

/// With `[branch]` or `[flatten]`, dxc turns a `switch` into `if`s: it evaluates the selector for
/// each, and a nested `break` leaves the loop around them.
pub(super) fn switch_hint<'t>(editor: &mut Editor<'_, 't>, node: Node<'t>) -> Option<String> {
    if node.kind() == Kind::Switch && node.parent().kind() == Kind::Attributed {
        editor.replace(node.parent().span().start..node.span().start, " ".to_owned());
    }
    None
}

/// The dump has checked it, and the SPIR-V back end knows no such declaration.
pub(super) fn static_assertion<'t>(_: &mut Editor<'_, 't>, node: Node<'t>) -> Option<String> {
    let mut declared = node.children().filter(|_| node.kind() == Kind::Declarations);
    (declared.next()?.kind() == Kind::StaticAssert).then(|| ";".to_owned())
}

/// dxc 1.8 lacks the cast, and 1.9 drops its operand.
pub(super) fn cast_to_void<'t>(editor: &mut Editor<'_, 't>, node: Node<'t>) -> Option<String> {
    let is_cast = matches!(node.kind(), Kind::Cast(_)) && *node.ty() == Type::Void;
    is_cast.then(|| format!("({}, 0)", editor.text(node.child(0))))
}
