//! Builds a comma expression, whose steps dxc evaluates from left to right.

use super::editor::Editor;
use super::effects;
use super::values::is_constant;
use crate::typed::{Node, NodeKind, Type};

/// An expression that is built from steps, each done before the next.
pub(super) struct Sequence<'t> {
    at: Node<'t>,
    steps: Vec<String>,
}

impl<'t> Sequence<'t> {
    /// `at` is the expression that the sequence will replace.
    pub fn new(at: Node<'t>) -> Sequence<'t> {
        Sequence { at, steps: Vec::new() }
    }

    pub fn push(&mut self, step: String) {
        self.steps.push(step);
    }

    /// Puts a value into a temporary, and returns that.
    pub fn store(&mut self, editor: &mut Editor, ty: &Type, value: &str) -> String {
        let name = editor.temporary(self.at, ty);
        self.push(format!("{name} = ({value})"));
        name
    }

    /// Evaluates an expression now, and returns text that yields the same value at any later time.
    pub fn keep(&mut self, editor: &mut Editor, node: Node) -> String {
        // No variable can hold a texture, and nothing can change one.
        let is_resource = matches!(node.ty(), Type::Other(_)) && node.bare().is_lvalue();
        match is_constant(node) || is_resource {
            true => editor.operand(node),
            false => self.store(editor, node.ty(), &editor.text(node)),
        }
    }

    /// Like [`Sequence::keep`], but a variable stands for itself if nothing in the whole expression
    /// has a side effect.
    pub fn share(&mut self, editor: &mut Editor, node: Node) -> String {
        let mut named = node.bare();
        while let NodeKind::Member(_) = named.kind() {
            named = named.child(0).bare();
        }
        let is_named = matches!(named.kind(), NodeKind::Name(_) | NodeKind::This);
        match is_named && !effects::has_any(editor, self.at) {
            true => editor.operand(node),
            false => self.keep(editor, node),
        }
    }

    pub fn finish(mut self, value: String) -> String {
        self.push(value);
        format!("({})", self.steps.join(", "))
    }
}
