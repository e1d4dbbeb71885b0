//! What several rules ask of a node.

use crate::typed::{Call, Node, NodeKind, Type};

impl<'t> Node<'t> {
    /// The node and then the nodes around it, from its parent outwards.
    pub(super) fn outwards(self) -> impl Iterator<Item = Node<'t>> {
        std::iter::once(self).chain(self.ancestors())
    }

    /// Whether the node is a declaration outside every function, struct and template.
    pub(super) fn is_global(self) -> bool {
        matches!(self.parent().kind(), NodeKind::Root | NodeKind::Namespace(_))
    }

    /// The global declaration that is the node or holds it.
    pub(super) fn global(self) -> Node<'t> {
        self.outwards().find(|node| node.is_global()).unwrap_or(self)
    }

    pub(super) fn is_struct(self) -> bool {
        matches!(self.kind(), NodeKind::Struct(_))
    }

    pub(super) fn is_variable(self) -> bool {
        matches!(self.kind(), NodeKind::Variable { .. })
    }

    pub(super) fn is_static_member(self) -> bool {
        self.is_variable() && self.parent().is_struct()
    }

    /// Whether the node is an implicit conversion or a cast.
    pub(super) fn converts(self) -> bool {
        matches!(self.kind(), NodeKind::Conversion(_) | NodeKind::Cast(_))
    }

    /// Whether the node is a struct or a function that is an instance of a template.
    pub(super) fn is_instance(self) -> bool {
        self.children().next().is_some_and(|it| matches!(it.kind(), NodeKind::TemplateArgument(_)))
    }

    /// The base classes and the fields of a struct type. The node may be any of the tree.
    pub(super) fn members_of(self, ty: &Type) -> impl Iterator<Item = Node<'t>> {
        let declared = self.declaration_of(ty).into_iter().flat_map(Node::children);
        declared.filter(|member| matches!(member.kind(), NodeKind::Base | NodeKind::Field(_)))
    }

    /// A function's body.
    pub(super) fn body(self) -> Option<Node<'t>> {
        self.children().find(|child| child.kind() == NodeKind::Block)
    }

    /// The node as a call of an intrinsic, if it is one.
    pub(super) fn intrinsic(self) -> Option<Call<'t>> {
        self.call().filter(Call::is_intrinsic)
    }
}
