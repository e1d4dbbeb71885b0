//! Constructors, braces and casts, which all take values apart into scalars and put them together again.

use super::editor::Editor;
use super::sequence::Sequence;
use crate::typed::{Node, NodeKind, Type};

/// A number, vector, matrix or enum within a value.
pub(super) struct Leaf<'t> {
    /// The path from the whole value to this leaf, such as `.lights[1].colour`.
    path: String,
    pub ty: Type<'t>,
    /// The innermost member that the leaf is, or is an element of.
    pub field: Option<Node<'t>>,
    is_inherited: bool,
}

impl<'t> Leaf<'t> {
    /// Adds this value if it is a leaf, or else the leaves of its elements or members.
    fn add_to(self, near: Node<'t>, leaves: &mut Vec<Leaf<'t>>) {
        match &self.ty {
            Type::Array(element, length) => {
                for index in 0..*length {
                    let path = format!("{}[{index}]", self.path);
                    Leaf { path, ty: (**element).clone(), ..self }.add_to(near, leaves);
                }
            }
            Type::Struct { .. } => {
                for member in near.members_of(&self.ty) {
                    let (path, field) = match member.kind() {
                        NodeKind::Field(name) => (format!("{}.{name}", self.path), Some(member)),
                        _ => (self.path.clone(), None),
                    };
                    let is_inherited = self.is_inherited || field.is_none();
                    let ty = member.ty().clone();
                    Leaf { path, ty, field, is_inherited }.add_to(near, leaves);
                }
            }
            _ => leaves.push(self),
        }
    }

    /// The path to each of the leaf's scalars.
    pub fn scalars(&self) -> Vec<String> {
        let path = &self.path;
        match self.ty {
            Type::Vector(_, width) => {
                "xyzw".chars().take(width.into()).map(|it| format!("{path}.{it}")).collect()
            }
            Type::Matrix { rows, columns, .. } => (0..rows * columns)
                .map(|cell| format!("{path}._m{}{}", cell / columns, cell % columns))
                .collect(),
            _ => vec![path.clone()],
        }
    }

    pub fn is_bit_field(&self) -> bool {
        self.field.is_some_and(|field| field.value().is_some())
    }
}

/// The leaves of a value of that type, in the order of its scalars. `near` is any node of the tree.
pub(super) fn leaves<'t>(near: Node<'t>, ty: &Type<'t>) -> Vec<Leaf<'t>> {
    let whole = Leaf { path: String::new(), ty: ty.clone(), field: None, is_inherited: false };
    let mut leaves = Vec::new();
    whole.add_to(near, &mut leaves);
    leaves
}

/// The expressions in a list, and in the braces within it.
pub(super) fn elements(list: Node<'_>) -> Vec<Node<'_>> {
    let flatten = |it| if is_list(it) { elements(it) } else { vec![it] };
    list.children().flat_map(flatten).collect()
}

fn is_list(node: Node) -> bool {
    node.kind() == NodeKind::List
}

pub(super) fn is_outermost_list(node: Node) -> bool {
    is_list(node) && !is_list(node.parent())
}

/// dxc 1.8 takes the arguments of a constructor within another for the outer one's own, so
/// `float2(int2(p))` is `p`. It does not look behind a comma, so this writes `(0, int2(p))`.
pub(super) fn nested_constructor(editor: &mut Editor, node: Node) -> Option<String> {
    fn has_conversion(list: Node, class: Option<model::Scalar>) -> bool {
        let is_converted = |element: Node| {
            element.ty().class() != class
                || is_list(element.bare()) && has_conversion(element.bare(), class)
        };
        list.children().any(is_converted)
    }
    let class = node.ty().class();
    if !is_list(node.parent()) || is_list(node) || !is_list(node.bare()) {
        return None;
    }
    let outer = node.ancestors().find(|&list| is_outermost_list(list))?;
    let is_lost = has_conversion(node.bare(), class)
        && leaves(node, outer.ty()).iter().any(|leaf| leaf.ty.class() != class);
    is_lost.then(|| format!("(0, {})", editor.text(node)))
}

/// Spells out the scalars of a struct in a list, where the SPIR-V would overlook bases and bit fields.
pub(super) fn list(editor: &mut Editor, node: Node) -> Option<String> {
    if !is_outermost_list(node) {
        return None;
    }
    let has_bit_fields =
        node.ty().is_aggregate() && leaves(node, node.ty()).iter().any(Leaf::is_bit_field);
    for element in elements(node) {
        let leaves = leaves(node, element.ty());
        let is_overlooked = leaves.iter().any(|leaf| leaf.is_inherited || leaf.is_bit_field());
        // Each bit field must get an expression of its own, to be masked.
        let is_scalar = matches!(element.ty(), Type::Scalar(_) | Type::Enum { .. });
        if (is_overlooked || has_bit_fields && !is_scalar)
            && can_spell_out(editor, element, element.ty())
        {
            let mut sequence = Sequence::new(element);
            let value = sequence.keep(editor, element);
            let mut scalars =
                leaves.iter().flat_map(Leaf::scalars).map(|path| format!("{value}{path}"));
            let Some(first) = scalars.next() else { continue };
            let scalars: Vec<String> =
                [sequence.finish(first)].into_iter().chain(scalars).collect();
            editor.replace(element.span(), scalars.join(", "));
        }
    }
    None
}

/// Spells out a cast between arrays, structs, vectors and matrices, since each dxc fails on some of them.
pub(super) fn cast(editor: &mut Editor, node: Node) -> Option<String> {
    if node.kind() != NodeKind::Conversion("FlatConversion") {
        return None;
    }
    let (value, ty) = (node.child(0), node.ty());
    if value.ty() == ty || value.written().kind() == NodeKind::Integer(0) {
        return None;
    }
    let targets = leaves(node, ty);
    let is_awkward =
        |leaf: &Leaf| leaf.is_inherited || leaf.is_bit_field() || leaf.ty.scalar().is_none();
    let is_spread_well = matches!(value.ty(), Type::Scalar(_)) && !targets.iter().any(is_awkward);
    if is_spread_well
        || !can_spell_out(editor, node, ty)
        || !can_spell_out(editor, node, value.ty())
    {
        return None;
    }
    let mut sequence = Sequence::new(node);
    let source = sequence.share(editor, value);
    let scalars: Vec<String> = leaves(node, value.ty()).iter().flat_map(Leaf::scalars).collect();
    // A single scalar goes to every leaf.
    let mut scalars = scalars.iter().cycle().map(|path| format!("{source}{path}"));
    let mut build = |leaf: &Leaf| {
        let arguments: Vec<String> = scalars.by_ref().take(leaf.scalars().len()).collect();
        match &arguments[..] {
            [only] => format!("({}){only}", leaf.ty),
            _ => format!("{}({})", leaf.ty, arguments.join(", ")),
        }
    };
    if !ty.is_aggregate() {
        return Some(sequence.finish(build(targets.first()?)));
    }
    let result = editor.temporary(node, ty);
    for leaf in &targets {
        sequence.push(format!("{result}{} = {}", leaf.path, build(leaf)));
    }
    Some(sequence.finish(result))
}

/// Whether each scalar of the type can be named. If not, this refuses the conversion.
fn can_spell_out(editor: &mut Editor, at: Node, ty: &Type) -> bool {
    let leaves = leaves(at, ty);
    let paths: std::collections::HashSet<&str> =
        leaves.iter().map(|leaf| leaf.path.as_str()).collect();
    let is_capacity =
        |length: &u32| paths.iter().any(|path| path.contains(&format!("[{}]", length - 1)));
    let problem = if editor.round.shard.plan.sentinels.values().any(is_capacity) {
        "its length is a capacity"
    } else if paths.len() < leaves.len() {
        "a member hides one of its base class"
    } else if leaves.iter().any(|leaf| matches!(leaf.ty, Type::Other(_))) {
        "it holds more than numbers"
    } else {
        return true;
    };
    let message =
        format!("dxc's SPIR-V is not reliable for this conversion of `{ty}`, and {problem}");
    editor.round.refuse(at, message, "assign the members or elements one by one");
    false
}
