//! Mends scalars to which the SPIR-V gives the wrong type, or which it evaluates in the wrong order.

use model::Scalar::{Bool, Float, Int, Uint};

use super::editor::Editor;
use super::effects::Effects;
use super::sequence::Sequence;
use super::values::is_folded;
use crate::typed::{Node, NodeKind, Scalar, Type};

/// In `scalar * vector` and `scalar * matrix`, the SPIR-V evaluates the right side first.
pub(super) fn scalar_before_vector(editor: &mut Editor, node: Node) -> Option<String> {
    if node.kind() != NodeKind::Binary("*") || node.ty().class() != Some(Float) {
        return None;
    }
    let (left, right) = (node.child(0), node.child(1));
    let is_scaling =
        matches!(left.kind(), NodeKind::Conversion("HLSLVectorSplat" | "HLSLMatrixSplat"));
    if !is_scaling || !Effects::of(editor, left).may_conflict(&Effects::of(editor, right)) {
        return None;
    }
    let mut sequence = Sequence::new(node);
    let (scalar, vector) = (sequence.keep(editor, left.child(0)), sequence.keep(editor, right));
    Some(sequence.finish(format!("{scalar} * {vector}")))
}

/// SPIR-V has no `<` or `>` for booleans, so they are compared as integers.
pub(super) fn comparison_of_booleans(editor: &mut Editor, node: Node) -> Option<String> {
    let NodeKind::Binary(operator @ ("<" | "<=" | ">" | ">=")) = node.kind() else { return None };
    let (left, right) = (node.child(0), node.child(1));
    let ty = left.ty().with_scalar(Scalar::INT);
    (left.ty().class() == Some(Bool))
        .then(|| format!("({} {operator} {})", editor.cast(left, &ty), editor.cast(right, &ty)))
}

/// dxc's parser calls the conversion of an enum to a float an integral one, and the SPIR-V then
/// casts its bits. It does the same in a constructor.
pub(super) fn enum_as_number(editor: &mut Editor, node: Node) -> Option<String> {
    let user = node.parent();
    let is_converted = match user.kind() {
        _ if user.converts() => {
            matches!(user.ty().class(), Some(Float | Bool)) || user.ty().is_aggregate()
        }
        NodeKind::List => user.ty().scalar().is_some(),
        _ => false,
    };
    let declared = (node.is_expression() && is_converted).then(|| enum_of(node))??;
    // With no type given and no negative enumerator, an enum is unsigned: `float(-ONE)` is 2^32.
    let may_negate = |it: Node| matches!(it.kind(), NodeKind::Prefix(_) | NodeKind::Binary("-"));
    let is_unsigned = node.subtree().any(may_negate)
        && !declared.source().split('{').next()?.contains(':')
        && declared.children().all(|it| editor.round.enumerator(it) >= Some(0));
    Some(editor.cast(node, if is_unsigned { &Type::Scalar(Scalar::UINT) } else { declared.ty() }))
}

/// The enum that is a value's type. One without a name of its own is found through its enumerators,
/// whose type is its typedef or its place, such as `(anonymous enum at a.hlsl:2:8)`.
fn enum_of(value: Node) -> Option<Node> {
    let key = |node: Node| match node.ty() {
        Type::Other(name) => name.rsplit('(').next().map(str::to_owned),
        _ => None,
    };
    let is_enumerator = |node: &Node| matches!(node.kind(), NodeKind::Enumerator(_));
    let Some(wanted) = key(value) else {
        return value
            .declaration_of(value.ty())
            .filter(|it| matches!(it.kind(), NodeKind::Enum(_)));
    };
    let mut enumerators = value.ancestors().last()?.subtree().filter(is_enumerator);
    enumerators.find(|&it| key(it).as_ref() == Some(&wanted)).map(Node::parent)
}

/// dxc 1.8 has no operations for an enum that goes by another name.
pub(super) fn aliased_enum(editor: &mut Editor, node: Node) -> Option<String> {
    let Type::Enum { .. } = node.ty() else { return None };
    let is_value = node.is_expression()
        && !node.is_lvalue()
        && !matches!(node.kind(), NodeKind::Paren | NodeKind::List);
    let user = node
        .ancestors()
        .find(|above| !matches!(above.kind(), NodeKind::Paren | NodeKind::Conversion("NoOp")))?;
    let is_cast = matches!(user.kind(), NodeKind::Cast(_)) && user.ty() == node.ty();
    // A template's result may be an `enum class`, for which dxc has no such cast. A variable will do.
    let callee = node.call().and_then(|call| call.function);
    if callee.is_some_and(Node::is_instance)
        && user.is_expression()
        && user.kind() != NodeKind::Binary("=")
    {
        return Some(format!("({} = {})", editor.temporary(node, node.ty()), editor.text(node)));
    }
    (is_value && node.is_aliased() && !is_cast).then(|| editor.cast(node, node.ty()))
}

/// A number without a suffix is 64 bits wide until it is converted. Where dxc cannot fold that
/// conversion, as in `c ? 0.1 : 4294967295`, the SPIR-V guesses a type: it cuts a float's digits
/// off in place of rounding them, and gives an integer whatever sign its neighbours have.
pub(super) fn literal(editor: &mut Editor, node: Node) -> Option<String> {
    let Type::Scalar(scalar) = *node.ty() else { return None };
    let user = node.parent();
    let is_unfolded = user.kind() == NodeKind::Conversion("FlatConversion")
        || user.ty().is_literal() && !is_folded(user);
    if !scalar.is_literal() || !is_unfolded || !is_folded(node) {
        return None;
    }
    let above = node.ancestors().take_while(|ancestor| ancestor.ty().is_literal());
    let outer = above.last().unwrap_or(node).parent();
    let target = outer.ty().scalar().filter(|_| outer.converts() || outer.kind() == NodeKind::List);
    let ty = if scalar.class == Float {
        let is_exact = |number: Node| {
            number.source().parse::<f64>().is_ok_and(|value| f64::from(value as f32) == value)
        };
        let number = unsigned(node);
        let is_plain = matches!(number.kind(), NodeKind::Integer(..=0x100_0000))
            || number.kind() == NodeKind::Float && is_exact(number);
        if is_plain && (user.ty().is_literal() || number == node) {
            return None;
        }
        target.filter(|target| target.class == Float).unwrap_or(Scalar::FLOAT)
    } else {
        integer_type(editor, node, target)?
    };
    Some(editor.cast(node, &Type::Scalar(ty)))
}

/// The type that a folded integer needs, if the SPIR-V's own guess may be wrong.
fn integer_type(editor: &mut Editor, node: Node, target: Option<Scalar>) -> Option<Scalar> {
    let value = editor.round.integer(node);
    let is_large = value.is_some_and(|value| i32::try_from(value).is_err())
        || node.subtree().any(|part| matches!(part.kind(), NodeKind::Integer(0x8000_0000..)));
    let above: Vec<NodeKind> =
        node.ancestors().take_while(|above| above.ty().is_literal()).map(Node::kind).collect();
    let only_chooses = above.iter().all(|kind| {
        matches!(
            kind,
            NodeKind::Paren
                | NodeKind::Conditional
                | NodeKind::Swizzle(_)
                | NodeKind::Conversion("HLSLVectorSplat")
        )
    });
    let is_plain = matches!(unsigned(node).kind(), NodeKind::Integer(_));
    if above.is_empty() {
        return match value.map(|value| (i32::try_from(value), u32::try_from(value))) {
            Some((Ok(_), _)) if matches!(node.kind(), NodeKind::Integer(_)) => None,
            None if is_large && unsigned(node) == node.bare() => Some(Scalar::UINT),
            Some((Ok(_), _)) | None => Some(Scalar::INT),
            Some((_, Ok(_))) => Some(Scalar::UINT),
            Some(_) => refuse_as_wide(editor, node),
        };
    }
    match target {
        Some(_) if only_chooses && is_plain && !is_large => None,
        Some(target) if only_chooses => Some(target),
        _ if !is_large => Some(Scalar::INT),
        // With only `+`, `*`, `&` and the like above it, 32 bits give the low half of what 64 would.
        Some(target) if matches!(target.class, Int | Uint) && above.iter().all(keeps_low_bits) => {
            Some(target)
        }
        _ => refuse_as_wide(editor, node),
    }
}

fn refuse_as_wide(editor: &mut Editor, node: Node) -> Option<Scalar> {
    let message = "dxc computes with this number in 64 bits, because nothing beside it has a type";
    editor.round.refuse(node, message, "give it the suffix `u`");
    None
}

fn keeps_low_bits(kind: &NodeKind) -> bool {
    matches!(
        kind,
        NodeKind::Paren
            | NodeKind::Conditional
            | NodeKind::Prefix(_)
            | NodeKind::Binary("+" | "-" | "*" | "&" | "|" | "^")
    )
}

/// The number inside any brackets, signs and conversions.
fn unsigned(mut node: Node<'_>) -> Node<'_> {
    while let NodeKind::Paren | NodeKind::Prefix("-" | "+") | NodeKind::Conversion(_) = node.kind()
    {
        node = node.child(0);
    }
    node
}
