//! Declares the stubs and the arrays that stand in for memory and for operations across threads.

use std::hash::{DefaultHasher, Hash, Hasher};

use model::Memory;
use model::shard::Role;

use super::editor::Editor;
use crate::typed::{Kind, Node};

/// The name of a stub for an operation, which takes each parameter by value. Types are HLSL text.
pub(super) fn operation(
    editor: &mut Editor,
    user: Node,
    name: &str,
    result: &str,
    parameters: &[&str],
) -> String {
    let declare = |(position, ty)| format!("{ty} a{position}");
    let parameters = Vec::from_iter(parameters.iter().enumerate().map(declare)).join(", ");
    let marker = Role::Operation(name.to_owned()).marker();
    let rest = format!("({parameters}) {{ bool {marker}; for (;;) {{}} }}");
    declare_for(editor, user, result, &format!("spx_{name}_"), &rest)
}

/// The name of an array whose elements stand for those of any buffer of that element type.
pub(super) fn window(editor: &mut Editor, user: Node, element: &str) -> String {
    declare_for(editor, user, &format!("static {element}"), Memory::WINDOW, "[2];")
}

/// Writes a declaration just before the one that holds `user`, where the types that it uses are known.
fn declare_for(editor: &mut Editor, user: Node, head: &str, prefix: &str, rest: &str) -> String {
    let is_global = |node: &Node| matches!(node.parent().kind(), Kind::Root | Kind::Namespace(_));
    let start = user.ancestors().find(is_global).unwrap_or(user).span().start;
    let mut hasher = DefaultHasher::new();
    (start, head, rest).hash(&mut hasher);
    let name = format!("{prefix}{:x}", hasher.finish());
    if !editor.round.text().contains(&name) {
        editor.round.edits.insert(start, &format!("{head} {name}{rest} "));
    }
    name
}
