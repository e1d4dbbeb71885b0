//! Declares the stubs and the arrays that stand in for memory and for operations across threads.

use std::fmt::Display;
use std::hash::{DefaultHasher, Hash, Hasher};

use model::Memory;
use model::shard::Role;
use model::source::words;

use super::editor::{Editor, Round};
use crate::typed::{Node, NodeKind, Type};

/// The name of a stub for an operation, which takes each parameter by value. Types are HLSL text.
pub(super) fn operation(
    editor: &mut Editor,
    user: Node,
    name: &str,
    result: &str,
    parameters: &[&str],
) -> String {
    declare_for(editor, user, result, &format!("spx_{name}_"), &after_name(name, parameters))
}

/// Declares a stub for an operation on built-in types, in front of the library's own declarations.
/// Its name, which is returned, shows the first parameter's type, so that no two compete for a call.
pub(super) fn shared(
    round: &mut Round,
    operation: &str,
    result: &Type,
    parameters: &[&Type],
) -> String {
    let first: String = words(&parameters[0].to_string()).collect();
    let name = format!("spx_{operation}_{first}");
    if !round.functions.contains_key(name.as_str()) {
        // The writer leaves an empty line for these stubs, after its directives.
        let lines = round.text().split_inclusive('\n').take_while(|line| line.starts_with('#'));
        let stub = format!("{result} {name}{} ", after_name(operation, parameters));
        round.edits.insert(lines.map(str::len).sum::<usize>() + 1, &stub);
    }
    name
}

/// Writes a stub's parameters and its body, whose marker tells the operation.
fn after_name(operation: &str, parameters: &[impl Display]) -> String {
    let declared = parameters.iter().enumerate().map(|(position, ty)| format!("{ty} a{position}"));
    let marker = Role::Operation(operation.to_owned()).marker();
    format!("({}) {{ bool {marker}; for (;;) {{}} }}", Vec::from_iter(declared).join(", "))
}

/// The operation that a function stands for, if it is one of these stubs.
pub(super) fn operation_of(function: Node) -> Option<String> {
    let marker = function.body()?.children().next()?.children().next()?;
    let NodeKind::Variable { name, .. } = marker.kind() else { return None };
    if let Role::Operation(name) = Role::from_marker(name)? { Some(name) } else { None }
}

/// The name of an array whose elements stand for those of any buffer of that element type.
pub(super) fn window(editor: &mut Editor, user: Node, element: &str) -> String {
    declare_for(editor, user, &format!("static {element}"), Memory::WINDOW, "[2];")
}

/// Writes a declaration just before the one that holds `user`, where the types that it uses are known.
fn declare_for(editor: &mut Editor, user: Node, head: &str, prefix: &str, rest: &str) -> String {
    let start = user.global().span().start;
    let mut hasher = DefaultHasher::new();
    (start, head, rest).hash(&mut hasher);
    let name = format!("{prefix}{:x}", hasher.finish());
    if !editor.round.text().contains(&name) {
        editor.round.edits.insert(start, &format!("{head} {name}{rest} "));
    }
    name
}
