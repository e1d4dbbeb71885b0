//! Static members of structs.
//!
//! dxc 1.8 has no variable for one that is defined after its struct, or that lies in a nested
//! struct. And a template's static member has no item of its own, so its value must go to its users.

use model::Scalar::Float;
use model::source::with_words_replaced;

use super::editor::{Editor, Round};
use super::instances::template_arguments;
use crate::typed::{Node, NodeKind, Type};

pub(super) fn static_member(editor: &mut Editor, node: Node) -> Option<String> {
    let member = first_declaration(node)?;
    let NodeKind::Variable { name, .. } = member.kind() else { return None };
    let is_in_template = member.ancestors().any(is_struct_instance);
    let is_nested = member.parent().parent().is_struct();
    // dxc rounds a `min16float` member to 16 bits, since its value in the struct must stay a constant.
    let is_narrow = member.ty().scalar().is_some_and(|it| it.is_narrow() && it.class == Float);
    if !is_in_template && !is_nested && !is_narrow && member.value().is_some() {
        return None;
    }
    if super::effects::has_any(editor, node) {
        let message = "a static member is named through an object with a side effect";
        editor.round.refuse(node, message, "name it through its struct");
    }
    let is_number = member.is_const() && matches!(member.ty(), Type::Scalar(_));
    if is_number && member.value().is_some() && (is_in_template || needs_constant(node)) {
        return folded(editor, node);
    }
    if is_in_template {
        return copy_of_value(editor, node, member);
    }
    if is_number && needs_constant(node) {
        return folded(editor, node);
    }
    // The wrapper that reads the member is rewritten too, and so shows what this variable stands for.
    let stand_in = format!("spx_member_{}_{name}", ordinal(editor.round, member));
    let outermost = member.ancestors().take_while(|scope| scope.is_struct()).last()?;
    let declaration = format!("static {}; ", member.ty().declare(&stand_in));
    if !editor.round.text().contains(&declaration) {
        editor.round.edits.insert(outermost.span().start, &declaration);
    }
    Some(stand_in)
}

/// The declaration in its struct of the static member that the node names.
fn first_declaration(node: Node<'_>) -> Option<Node<'_>> {
    let named = node.declaration().filter(|_| node.is_expression())?;
    Some(named.declaration().unwrap_or(named)).filter(|member| member.is_static_member())
}

/// A number that tells the member from others of its name, and is the same in every round.
fn ordinal(round: &Round, member: Node) -> usize {
    let namesakes = round.root.subtree().filter(|other| other.kind() == member.kind());
    namesakes.take_while(|&other| other != member).count()
}

fn is_struct_instance(scope: Node) -> bool {
    scope.is_struct() && scope.is_instance()
}

fn needs_constant(node: Node) -> bool {
    let mut below = node;
    for above in node.ancestors() {
        match above.kind() {
            NodeKind::Case => return above.child(0) == below,
            NodeKind::Variable { .. } => return above.is_const(),
            _ => below = above,
        }
    }
    false
}

/// Makes dxc fold a constant member into its use, by converting it to a wider type and back.
fn folded(editor: &mut Editor, node: Node) -> Option<String> {
    let wide = if node.ty().class() == Some(Float) { "double" } else { "int64_t" };
    let cast = node.ancestors().find(|above| matches!(above.kind(), NodeKind::Cast(_)));
    let is_folded = cast.is_some_and(|cast| cast.ty().to_string() == wide);
    (!is_folded).then(|| format!("(({})({wide}){})", node.ty(), editor.text(node)))
}

/// A local with the initialiser that the member has in this instance.
fn copy_of_value(editor: &mut Editor, node: Node, member: Node) -> Option<String> {
    let mut globals = editor.round.root.subtree();
    let definition =
        globals.find(|other| !other.is_expression() && other.declaration() == Some(member));
    let value = definition.unwrap_or(member).value().filter(|_| member.is_const());
    let Some(value) = value else {
        let message = "a static member of a template must be a constant with a value";
        editor.round.refuse(node, message, "make it a global variable");
        return None;
    };
    let mut text = value.source().to_owned();
    for instance in member.ancestors().filter(|&scope| is_struct_instance(scope)) {
        let arguments = template_arguments(instance).unwrap_or_default();
        let argument =
            |word: &str| Some(arguments.iter().find(|it| it.name == word)?.text.to_owned());
        text = with_words_replaced(&text, argument);
    }
    Some(editor.initialised_temporary(node, member.ty(), &format!(" = {text}")))
}

/// dxc 1.8 compiles the definition of a template's static member as if it were no template. Once
/// nothing else is left to do, every user has its own copy of the value.
pub(super) fn remove_template_definitions(round: &mut Round) {
    for pattern in round.root.subtree().filter(|node| node.kind() == NodeKind::Pattern("VarDecl")) {
        round.edits.replace(pattern.span(), String::new());
    }
}
