//! Finds what evaluating an expression reads and writes.

use std::collections::BTreeSet;

use super::editor::Editor;
use crate::shard::OWN_PREFIX;
use crate::statics::{MEMORY, OBJECT};
use crate::typed::{Node, NodeKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Variable<'t> {
    /// A local or a parameter is identified by its declaration's node.
    Local(usize),
    /// A static is identified by its name, because callees in other shards name it too.
    Static(&'t str),
    This,
}

#[derive(Default)]
pub(super) struct Effects<'t> {
    pub reads: BTreeSet<Variable<'t>>,
    /// All that the expression may write. A callee is taken to write every static that its body mentions.
    writes: BTreeSet<Variable<'t>>,
    /// What the expression is plainly seen to write, which is enough to warn the author.
    evident_writes: BTreeSet<Variable<'t>>,
}

impl<'t> Effects<'t> {
    pub fn of<'r: 't>(editor: &Editor<'_, 'r>, node: Node<'t>) -> Effects<'t> {
        let mut effects = Effects::default();
        effects.add(editor, node);
        effects
    }

    pub fn add<'r: 't>(&mut self, editor: &Editor<'_, 'r>, node: Node<'t>) {
        for node in node.subtree() {
            self.reads.extend(variable(node));
            match node.kind() {
                NodeKind::Binary("=")
                | NodeKind::Compound(_)
                | NodeKind::Prefix("++" | "--")
                | NodeKind::Postfix(_) => self.write(root(node.child(0)), true),
                _ => self.add_call(editor, node),
            }
        }
    }

    fn add_call<'r: 't>(&mut self, editor: &Editor<'_, 'r>, node: Node<'t>) {
        let Some(call) = node.call() else { return };
        for argument in call.arguments.iter().filter(|argument| argument.direction.writes()) {
            self.write(root(argument.node), true);
        }
        if call.function.is_none() {
            return;
        }
        // These stubs take the value of the place that they update.
        let updates = ["spx_Interlocked", "spx_Increment", "spx_Decrement", "spx_store_"];
        if updates.iter().any(|stub| call.name.starts_with(stub)) {
            self.write(root(call.arguments[0].node), false);
        }
        let shard = editor.round.shard;
        let reach = shard.facts.statics.get(call.name.trim_start_matches(OWN_PREFIX));
        if let Some(object) = call.object {
            self.write(root(object), reach.is_some_and(|reach| reach.assigned.contains(OBJECT)));
        }
        let Some(reach) = reach else { return };
        for name in &reach.mentioned {
            self.reads.insert(Variable::Static(name));
            self.write(Some(Variable::Static(name)), reach.assigned.contains(name));
        }
    }

    fn write(&mut self, variable: Option<Variable<'t>>, is_evident: bool) {
        self.writes.extend(variable);
        self.evident_writes.extend(variable.filter(|_| is_evident));
    }

    pub fn has_writes(&self) -> bool {
        !self.writes.is_empty()
    }

    /// Whether it could matter which of the two is evaluated first. What is written also counts as read.
    pub fn may_conflict(&self, other: &Effects) -> bool {
        !self.writes.is_disjoint(&other.reads) || !other.writes.is_disjoint(&self.reads)
    }

    pub fn evidently_conflicts(&self, other: &Effects) -> bool {
        !self.evident_writes.is_disjoint(&other.reads)
            || !other.evident_writes.is_disjoint(&self.reads)
    }
}

pub(super) fn has_any(editor: &Editor, node: Node) -> bool {
    Effects::of(editor, node).has_writes()
}

/// The variable that the node itself names, unless that is a constant.
fn variable(node: Node<'_>) -> Option<Variable<'_>> {
    if node.kind() == NodeKind::This {
        return Some(Variable::This);
    }
    let declaration = node.declaration().filter(|_| node.is_expression() && !node.is_const())?;
    match (declaration.kind(), declaration.parent().kind()) {
        (NodeKind::Parameter(_), _) | (NodeKind::Variable { .. }, NodeKind::Declarations) => {
            Some(Variable::Local(declaration.id()))
        }
        (NodeKind::Variable { name, .. }, _) if name.starts_with(MEMORY) => {
            Some(Variable::Static(MEMORY))
        }
        (NodeKind::Variable { name, .. }, _) => Some(Variable::Static(name)),
        _ => None,
    }
}

/// The variable of which the expression is a part.
pub(super) fn root(mut node: Node<'_>) -> Option<Variable<'_>> {
    loop {
        if let Some(variable) = variable(node) {
            return Some(variable);
        }
        node = match node.kind() {
            NodeKind::Binary(",") => node.child(1),
            NodeKind::Paren
            | NodeKind::Conversion(_)
            | NodeKind::Cast(_)
            | NodeKind::Member(_)
            | NodeKind::Swizzle(_)
            | NodeKind::Cells(_)
            | NodeKind::Binary("=")
            | NodeKind::Compound(_)
            | NodeKind::Prefix("++" | "--") => node.child(0),
            _ => node.subscript()?.0,
        };
    }
}
