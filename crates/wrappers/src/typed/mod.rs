//! dxc's syntax tree of a shard: every expression with its type, its implicit conversions, what
//! its names refer to, and its place in the text.

mod dump;
mod names;
mod types;

use std::ops::Range;

use model::Direction;

pub use dump::Unreadable;
pub(crate) use types::{Scalar, Type};

/// What a node is. The comments list its children, where they are fixed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NodeKind<'t> {
    Root,
    Namespace(&'t str),
    /// A template. Its children are its parameters, its pattern, and then its instances.
    Template,
    TemplateParameter(&'t str),
    /// A type or a number, as an instance's name spells it.
    TemplateArgument(&'t str),
    /// Code that depends on a template's parameters. Only its instances have types and children.
    /// The string is clang's name for the declaration.
    Pattern(&'t str),
    Struct(&'t str),
    Base,
    /// A member. Its child is its width, if it is a bit field.
    Field(&'t str),
    /// An enum, whose node has the underlying type.
    Enum(&'t str),
    Enumerator(&'t str),
    Typedef(&'t str),
    /// A function. Its children are its parameters, and its body if it has one.
    Function(&'t str),
    /// A parameter. Its child is its default argument, if it has one.
    Parameter(&'t str),
    /// A variable. Its child is its initialiser, if it has one.
    Variable {
        name: &'t str,
        is_static: bool,
    },
    StaticAssert,
    /// An attribute, by clang's name for it, such as `HLSLBranch`.
    Attribute(&'t str),

    Block,
    Declarations,
    /// A statement with attributes. Its children are the attributes, then the statement.
    Attributed,
    /// Its children are a declared variable, the condition, and the two branches.
    If,
    /// Its children are the start, a declared variable, the condition, the step and the body.
    For,
    /// Its children are a declared variable, the condition and the body.
    While,
    /// Its children are the body and the condition.
    Do,
    /// Its children are a declared variable, the selector and the body.
    Switch,
    /// Its children are the label, an absent child, and the statement.
    Case,
    /// Its child is the statement.
    Default,
    Return,
    /// A child that is left out, such as a missing `else`.
    Absent,

    Integer(u64),
    Float,
    Bool,
    This,
    /// A variable, an enumerator or a function.
    Name(&'t str),
    /// Its child is the object.
    Member(&'t str),
    /// Its child is the vector.
    Swizzle(&'t str),
    /// Named elements of a matrix, such as `._11_22`. Its child is the matrix.
    Cells(&'t str),
    /// An element of an array. Its children are the array and the index.
    Element,
    /// Its children are the callee, then the arguments. A method's callee is a [`NodeKind::Member`].
    Call,
    /// Its children are the callee, the object, then the arguments. `[]` on a vector or matrix is one too.
    OperatorCall,
    /// An argument that a call leaves to its default. It has no text.
    DefaultArgument,
    Prefix(&'t str),
    Postfix(&'t str),
    /// A binary operator, which may also be `=` or `,`.
    Binary(&'t str),
    /// A compound assignment, by its operator without the `=`.
    Compound(&'t str),
    Conditional,
    /// An implicit conversion, by clang's name for it, such as `LValueToRValue`.
    Conversion(&'t str),
    /// `(T)x` or `T(x)`. Its operand is usually a conversion that does the work.
    Cast(&'t str),
    /// The contents of braces, or of a constructor's brackets.
    List,
    Paren,
    /// A `sizeof`, whose operand is not evaluated.
    Sizeof,
    /// Any other node, by clang's name for it.
    Other(&'t str),
}

struct NodeData<'t> {
    kind: NodeKind<'t>,
    ty: Type<'t>,
    /// The type in which a compound assignment computes.
    computes_in: Option<Box<Type<'t>>>,
    span: Range<usize>,
    /// Where a declaration's name starts.
    name_at: usize,
    is_expression: bool,
    is_lvalue: bool,
    is_const: bool,
    is_aliased: bool,
    parent: usize,
    /// The index after the node's last descendant.
    end: usize,
    /// What a name refers to, or the earlier declaration that this one repeats.
    declaration: Option<usize>,
    /// The parameters of a function that is named, as its signature spells them.
    parameters: Vec<(Type<'t>, Direction)>,
}

pub(crate) struct Tree<'t> {
    text: &'t str,
    /// The nodes, each before its descendants.
    nodes: Vec<NodeData<'t>>,
}

impl<'t> Tree<'t> {
    /// `dump` is what `dxc -ast-dump` prints for `text`.
    pub fn read(text: &'t str, dump: &'t str) -> Result<Tree<'t>, Unreadable> {
        Ok(Tree { text, nodes: dump::read(text, dump)? })
    }

    pub fn root(&'t self) -> Node<'t> {
        Node { tree: self, index: 0 }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'t> {
    tree: &'t Tree<'t>,
    index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'t> Node<'t> {
    fn data(self) -> &'t NodeData<'t> {
        &self.tree.nodes[self.index]
    }

    fn at(self, index: usize) -> Node<'t> {
        Node { index, ..self }
    }

    /// A number that tells the node from every other of its tree.
    pub fn id(self) -> usize {
        self.index
    }

    pub fn kind(self) -> NodeKind<'t> {
        self.data().kind
    }

    /// The node's type, without qualifiers and typedefs.
    pub fn ty(self) -> &'t Type<'t> {
        &self.data().ty
    }

    /// The type in which a compound assignment computes, before it converts back.
    pub fn computes_in(self) -> &'t Type<'t> {
        self.data().computes_in.as_deref().unwrap_or(self.ty())
    }

    /// The node's bytes in the text. A statement's `;` is among them only if the statement declares something.
    pub fn span(self) -> Range<usize> {
        self.data().span.clone()
    }

    /// The bytes of a declaration's name.
    pub fn name_span(self) -> Range<usize> {
        let start = self.data().name_at;
        start..dump::token_end(self.tree.text, start)
    }

    /// The node's text in the shard, without any edit.
    pub fn source(self) -> &'t str {
        &self.tree.text[self.span()]
    }

    pub fn is_expression(self) -> bool {
        self.data().is_expression
    }

    pub fn is_lvalue(self) -> bool {
        self.data().is_lvalue
    }

    pub fn is_const(self) -> bool {
        self.data().is_const
    }

    /// Whether the text gives the node's type through a typedef or a template's parameter.
    pub fn is_aliased(self) -> bool {
        self.data().is_aliased
    }

    /// The node's parent. The root is its own parent.
    pub fn parent(self) -> Node<'t> {
        self.at(self.data().parent)
    }

    /// The nodes around this one, from its parent outwards.
    pub fn ancestors(self) -> impl Iterator<Item = Node<'t>> {
        let up = |node: &Node<'t>| (node.index != 0).then(|| node.parent());
        std::iter::successors(up(&self), up)
    }

    pub fn children(self) -> impl Iterator<Item = Node<'t>> {
        let within = move |index: usize| (index < self.data().end).then(|| self.at(index));
        std::iter::successors(within(self.index + 1), move |child| within(child.data().end))
    }

    /// One of the children that a node of this kind always has.
    pub fn child(self, position: usize) -> Node<'t> {
        self.children().nth(position).expect("the reader counts each kind's children")
    }

    /// The node and all that is below it, parents first.
    pub fn subtree(self) -> impl Iterator<Item = Node<'t>> {
        (self.index..self.data().end).map(move |index| self.at(index))
    }

    /// What a name or a member refers to; for a declaration, the earlier one that it repeats.
    /// None for what HLSL itself declares.
    pub fn declaration(self) -> Option<Node<'t>> {
        self.data().declaration.map(|index| self.at(index))
    }

    /// The declaration of a struct or enum type.
    pub fn declaration_of(self, ty: &Type) -> Option<Node<'t>> {
        match ty {
            Type::Struct { declaration, .. } | Type::Enum { declaration, .. } => {
                Some(self.at(*declaration))
            }
            _ => None,
        }
    }

    /// A variable's initialiser, a parameter's default argument, or a bit field's width.
    pub fn value(self) -> Option<Node<'t>> {
        self.children().find(|child| child.is_expression())
    }

    /// A function's parameters.
    pub fn parameters(self) -> impl Iterator<Item = Node<'t>> {
        self.children().filter(|child| matches!(child.kind(), NodeKind::Parameter(_)))
    }

    /// A parameter's direction.
    pub fn direction(self) -> Direction {
        let has = |name| self.children().any(|child| child.kind() == NodeKind::Attribute(name));
        match (has("HLSLInOut"), has("HLSLIn"), has("HLSLOut")) {
            (true, _, _) | (_, true, true) => Direction::InOut,
            (_, _, true) => Direction::Out,
            _ => Direction::In,
        }
    }

    /// The expression inside any brackets, loads and casts that change nothing.
    pub fn bare(mut self) -> Node<'t> {
        while let NodeKind::Paren
        | NodeKind::Conversion("LValueToRValue" | "NoOp")
        | NodeKind::Cast("NoOp") = self.kind()
        {
            self = self.child(0);
        }
        self
    }

    /// The expression as the text spells it, before any implicit conversion.
    pub fn written(mut self) -> Node<'t> {
        while let NodeKind::Conversion(_) = self.kind() {
            self = self.child(0);
        }
        self
    }

    /// The node as a call, if it is one. `[]` on a vector or matrix is not.
    pub fn call(self) -> Option<Call<'t>> {
        if !matches!(self.kind(), NodeKind::Call | NodeKind::OperatorCall)
            || self.subscript().is_some()
        {
            return None;
        }
        let mut callee = self.child(0).written();
        while callee.kind() == NodeKind::Paren {
            callee = callee.child(0).written();
        }
        let mut arguments = self.children().skip(1);
        let (name, object) = match (self.kind(), callee.kind()) {
            (NodeKind::OperatorCall, NodeKind::Name(name)) => (name, arguments.next()),
            (_, NodeKind::Name(name)) => (name, None),
            (_, NodeKind::Member(name)) => (name, Some(callee.child(0))),
            _ => return None,
        };
        let function = callee.declaration();
        let mut declared = function.into_iter().flat_map(Node::parameters);
        let mut built_in = self.tree.nodes[callee.index].parameters.iter().cloned();
        let describe = |node: Node<'t>| {
            let (ty, direction) = match (declared.next(), built_in.next()) {
                (Some(parameter), _) => (parameter.ty().clone(), parameter.direction()),
                (None, Some(parameter)) => parameter,
                (None, None) if name == "GetDimensions" && node.is_lvalue() => {
                    (node.ty().clone(), Direction::Out)
                }
                (None, None) => (node.ty().clone(), Direction::In),
            };
            CallArgument { node, ty, direction }
        };
        Some(Call { name, callee, function, object, arguments: arguments.map(describe).collect() })
    }

    /// The indexed array, vector or matrix, and the index.
    pub fn subscript(self) -> Option<(Node<'t>, Node<'t>)> {
        match self.kind() {
            NodeKind::Element => Some((self.child(0), self.child(1))),
            NodeKind::OperatorCall if self.child(1).ty().scalar().is_some() => {
                Some((self.child(1), self.children().nth(2)?))
            }
            _ => None,
        }
    }
}

pub(crate) struct Call<'t> {
    pub name: &'t str,
    /// The function's name, or the object with the method's.
    pub callee: Node<'t>,
    /// The callee's declaration, which an intrinsic or a texture's method lacks.
    pub function: Option<Node<'t>>,
    pub object: Option<Node<'t>>,
    pub arguments: Vec<CallArgument<'t>>,
}

impl Call<'_> {
    pub fn is_intrinsic(&self) -> bool {
        self.function.is_none() && self.object.is_none()
    }
}

pub(crate) struct CallArgument<'t> {
    pub node: Node<'t>,
    /// The parameter's type. The tree records no conversion where an output argument's type differs from it.
    pub ty: Type<'t>,
    pub direction: Direction,
}
