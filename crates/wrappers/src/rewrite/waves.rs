//! Turns barriers and the operations of waves and quads into calls of stubs.

use model::Scalar::Bool;

use super::editor::Editor;
use super::sequence::Sequence;
use super::stubs;
use super::values::is_constant;
use crate::typed::{Node, Scalar, Type};

/// The intrinsics that give each lane a number that another lane holds, or that is computed from several.
const EXCHANGES: &str = "WaveReadLaneAt WaveReadLaneFirst WaveActiveSum WaveActiveProduct \
    WaveActiveBitAnd WaveActiveBitOr WaveActiveBitXor WaveActiveMin WaveActiveMax WavePrefixSum \
    WavePrefixProduct QuadReadAcrossX QuadReadAcrossY QuadReadAcrossDiagonal QuadReadLaneAt";

pub(super) fn operation(editor: &mut Editor, node: Node) -> Option<String> {
    let call = node.intrinsic()?;
    let operands = Vec::from_iter(call.arguments.iter().map(|argument| argument.node));
    let (uint, mut sequence) = (Type::Scalar(Scalar::UINT), Sequence::new(node));
    // A barrier that does not wait for the group becomes one that does, which orders no less.
    let name = call.name.trim_end_matches("WithGroupSync");
    let value = match (name, &operands[..]) {
        (
            "GroupMemoryBarrier"
            | "DeviceMemoryBarrier"
            | "AllMemoryBarrier"
            | "WaveGetLaneIndex"
            | "WaveGetLaneCount"
            | "WaveIsFirstLane",
            [],
        ) => {
            let stub = stubs::operation(editor, node, name, &node.ty().to_string(), &[]);
            return Some(stub + "()");
        }
        ("WaveActiveAnyTrue" | "WaveActiveAllTrue" | "WaveActiveBallot", &[condition]) => {
            let stub = stubs::operation(editor, node, name, &node.ty().to_string(), &["bool"]);
            format!("{stub}({})", editor.operand(condition))
        }
        ("WaveActiveCountBits" | "WavePrefixCountBits", &[condition]) => {
            let sum = name.replace("CountBits", "Sum");
            exchange(editor, node, &sum, &uint, &editor.operand(condition), None)
        }
        (_, [first, ..]) if matches!(first.ty(), Type::Matrix { .. }) => return None,
        ("WaveActiveAllEqual", &[operand]) => {
            let own = sequence.keep(editor, operand);
            let first = exchange(editor, node, "WaveReadLaneFirst", operand.ty(), &own, None);
            let is_equal = format!("({own} == {first})");
            exchange(editor, node, "WaveActiveBitAnd", node.ty(), &is_equal, None)
        }
        ("QuadAny" | "QuadAll", &[condition]) => {
            let join = if name == "QuadAny" { "|" } else { "&" };
            let mut votes = sequence.store(editor, &uint, &editor.operand(condition));
            for across in ["QuadReadAcrossX", "QuadReadAcrossY"] {
                let other = exchange(editor, node, across, &uint, &votes, None);
                votes = sequence.store(editor, &uint, &format!("{votes} {join} {other}"));
            }
            format!("{votes} != 0")
        }
        // Targets take only a literal lane, so all four are read.
        ("QuadReadLaneAt", &[operand, lane]) if !is_constant(lane) => {
            let [own, lane] = [operand, lane].map(|node| sequence.keep(editor, node));
            let [a, b, c, d] = ["0", "1", "2", "3"].map(|lane| {
                let read = exchange(editor, node, name, operand.ty(), &own, Some(lane));
                sequence.store(editor, operand.ty(), &read)
            });
            format!("{lane} == 0 ? {a} : {lane} == 1 ? {b} : {lane} == 2 ? {c} : {d}")
        }
        (_, &[operand, ref lane @ ..]) if EXCHANGES.split_whitespace().any(|it| it == name) => {
            let lane = lane.first().map(|&lane| editor.operand(lane));
            exchange(editor, node, name, operand.ty(), &editor.operand(operand), lane.as_deref())
        }
        _ => return None,
    };
    Some(sequence.finish(value))
}

/// Writes a call of the stub for an exchange between lanes. Booleans are exchanged as integers.
fn exchange(
    editor: &mut Editor,
    node: Node,
    name: &str,
    ty: &Type,
    value: &str,
    lane: Option<&str>,
) -> String {
    let carried = if ty.class() == Some(Bool) { ty.with_scalar(Scalar::UINT) } else { ty.clone() };
    let carried = carried.to_string();
    let parameters = Vec::from_iter([&*carried].into_iter().chain(lane.map(|_| "uint")));
    let stub = stubs::operation(editor, node, name, &carried, &parameters);
    let lane = lane.map(|lane| format!(", {lane}")).unwrap_or_default();
    format!("(({ty}){stub}(({carried}){value}{lane}))")
}
