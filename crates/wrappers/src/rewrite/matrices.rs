//! What works on each element of a matrix in HLSL, and only on vectors in SPIR-V, is done row by row.

use model::Scalar::Float;

use super::editor::Editor;
use super::sequence::Sequence;
use crate::typed::{Node, NodeKind, Type};

/// Intrinsics that work on each element, and that the SPIR-V has for no matrix.
const FOR_NO_MATRIX: &str = "and or select isnan isinf isfinite countbits reversebits firstbithigh \
    firstbitlow f16tof32 f32tof16 ddx_coarse ddx_fine ddy_coarse ddy_fine";

pub(super) fn is_arithmetic(operator: &str) -> bool {
    matches!(operator, "+" | "-" | "*" | "/" | "%")
}

pub(super) fn operator(editor: &mut Editor, node: Node) -> Option<String> {
    node.ty().rows()?;
    let operands: Vec<Node> = node.children().collect();
    match node.kind() {
        NodeKind::Prefix(operator @ ("!" | "~")) => {
            by_rows(editor, node, &operands, &|row| format!("{operator}{}", row[0]))
        }
        NodeKind::Binary(operator)
            if !is_arithmetic(operator) && !matches!(operator, "=" | ",") =>
        {
            by_rows(editor, node, &operands, &|row| row.join(&format!(" {operator} ")))
        }
        _ => None,
    }
}

pub(super) fn intrinsic(editor: &mut Editor, node: Node) -> Option<String> {
    let call = node.intrinsic()?;
    let operands: Vec<Node> = call.arguments.iter().map(|argument| argument.node).collect();
    if call.name == "mul" {
        return scaling(editor, node, &operands).or_else(|| outer_product(editor, node, &operands));
    }
    node.ty().rows()?;
    FOR_NO_MATRIX.split(' ').find(|&name| name == call.name)?;
    by_rows(editor, node, &operands, &|row| format!("{}({})", call.name, row.join(", ")))
}

fn is_single(ty: &Type) -> bool {
    matches!(ty, Type::Vector(_, 1) | Type::Matrix { rows: 1, columns: 1, .. })
}

/// `mul` of a matrix with a `float1` or a `float1x1` only scales it, but the SPIR-V is invalid.
fn scaling(editor: &Editor, node: Node, operands: &[Node]) -> Option<String> {
    let has = |test: fn(&Type) -> bool| operands.iter().any(|operand| test(operand.ty()));
    if !has(is_single) || !has(|ty| matches!(ty, Type::Matrix { .. })) {
        return None;
    }
    let factor = |&operand: &Node| match operand.ty().scalar().filter(|_| is_single(operand.ty())) {
        Some(scalar) => editor.cast(operand, &Type::Scalar(scalar)),
        None => editor.operand(operand),
    };
    let factors: Vec<String> = operands.iter().map(factor).collect();
    Some(format!("(({})({}))", node.ty(), factors.join(" * ")))
}

/// Converts by way of a scalar between a `float1x1` and a `float1` or a `half1x1`, since dxc fails on that.
pub(super) fn single_conversion(editor: &mut Editor, node: Node) -> Option<String> {
    let (NodeKind::Conversion(kind) | NodeKind::Cast(kind)) = node.kind() else { return None };
    let is_crossing = matches!(kind, "HLSLVectorToMatrixCast" | "HLSLMatrixToVectorCast")
        || kind == "HLSLMatrixTruncationCast" && is_single(node.child(0).ty());
    let scalar = node.child(0).ty().scalar().filter(|_| is_crossing && is_single(node.ty()))?;
    let value = editor.cast(node.child(0), &Type::Scalar(scalar));
    Some(format!("(({})({}){value})", node.ty(), node.ty().scalar()?))
}

/// Writes out `mul` of a column and a row that hold no floats, which the SPIR-V treats as if they did.
fn outer_product(editor: &mut Editor, node: Node, operands: &[Node]) -> Option<String> {
    let (&[column, row], Some(_)) = (operands, node.ty().rows()) else { return None };
    if node.ty().class() == Some(Float) || !matches!(column.ty(), Type::Matrix { columns: 1, .. }) {
        return None;
    }
    let mut sequence = Sequence::new(node);
    let (column, row) = (sequence.share(editor, column), sequence.share(editor, row));
    let rows: Vec<String> =
        (0..node.ty().rows()?).map(|index| format!("{column}._m{index}0 * {row}")).collect();
    Some(sequence.finish(format!("{}({})", node.ty(), rows.join(", "))))
}

/// Builds the node's matrix row by row. `operation` is given one row of each operand.
fn by_rows(
    editor: &mut Editor,
    node: Node,
    operands: &[Node],
    operation: &dyn Fn(&[String]) -> String,
) -> Option<String> {
    let mut sequence = Sequence::new(node);
    let mut rows = vec![Vec::new(); usize::from(node.ty().rows()?)];
    for &operand in operands {
        let is_splat = operand.kind() == NodeKind::Conversion("HLSLMatrixSplat");
        let value = sequence.share(editor, if is_splat { operand.child(0) } else { operand });
        for (index, row) in rows.iter_mut().enumerate() {
            row.push(match *operand.ty() {
                Type::Matrix { scalar, columns, .. } if is_splat => {
                    format!("({}){value}", Type::Vector(scalar, columns))
                }
                Type::Matrix { .. } => format!("{value}[{index}]"),
                _ => value.clone(),
            });
        }
    }
    let rows: Vec<String> = rows.iter().map(|row| operation(row)).collect();
    Some(sequence.finish(format!("{}({})", node.ty(), rows.join(", "))))
}

/// A `float1x1` is a scalar in SPIR-V, but `._11` and `determinant` would still treat it as a matrix.
pub(super) fn single_element(editor: &mut Editor, node: Node) -> Option<String> {
    let matrix = match node.kind() {
        NodeKind::Cells(_) if !node.child(0).is_lvalue() => node.child(0),
        _ => node.intrinsic().filter(|call| call.name == "determinant")?.arguments.first()?.node,
    };
    matches!(matrix.ty(), Type::Matrix { rows: 1, columns: 1, .. })
        .then(|| editor.cast(matrix, node.ty()))
}

/// The SPIR-V takes a comma after a matrix for an operator on its elements.
pub(super) fn before_comma(editor: &mut Editor, node: Node) -> Option<String> {
    if node.kind() != NodeKind::Binary(",") {
        return None;
    }
    let (left, right) = (node.child(0), node.child(1));
    left.ty().rows().map(|_| format!("({})._11, {}", editor.text(left), editor.text(right)))
}

/// FXC's `pow(m, 3)` has become `pow3(m)`. No overload can tell a 2x2, 1xN or Nx1 matrix from a
/// vector, so its power would have the wrong type.
pub(super) fn whole_power(editor: &mut Editor, node: Node) -> Option<String> {
    let call = node.call()?;
    call.name
        .trim_end_matches('x')
        .strip_prefix("pow")?
        .replace("Minus", "")
        .parse::<u32>()
        .ok()?;
    let [base] = &call.arguments[..] else { return None };
    if let (ty @ Type::Matrix { .. }, Type::Vector(..)) = (base.node.written().ty(), &base.ty) {
        editor.round.refuse(
            node,
            format!("it takes a whole power of a `{ty}`"),
            "raise each row alone",
        );
    }
    None
}
