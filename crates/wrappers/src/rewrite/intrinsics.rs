//! Intrinsics that the SPIR-V gets wrong, builds from types that no target has, or prefers to the
//! library's own function.

use model::Scalar::Uint;

use super::editor::Editor;
use super::sequence::Sequence;
use super::stubs;
use crate::shard::OWN_PREFIX;
use crate::typed::{Call, Node, NodeKind};

/// HLSL 2018 does not have these, although dxc accepts them there.
const NEW_IN_2021: [&str; 3] = ["select", "and", "or"];

/// A shard calls a stub in place of each of these intrinsics, and the target supplies the code.
const OPERATIONS: [&str; 12] = [
    "dot4add_u8packed",
    "dot4add_i8packed",
    "dot2add",
    "unpack_u8u32",
    "unpack_s8s32",
    "pack_u8",
    "pack_s8",
    "pack_clamp_u8",
    "pack_clamp_s8",
    "msad4",
    "AddUint64",
    "dst",
];

/// Where a library defines an intrinsic's very signature, a DXIL library runs that function and
/// the SPIR-V the intrinsic. So the call goes to a copy of its stub under another name.
pub(super) fn own_function(editor: &mut Editor, node: Node) -> Option<String> {
    let call = node.intrinsic()?;
    let round = &mut *editor.round;
    let namesakes = round.functions.get(call.name)?.clone();
    let has_signature = |function: &Node| {
        function.parent().kind() == NodeKind::Root
            && function.span().start < node.span().start
            && function.parameters().map(Node::ty).eq(call.arguments.iter().map(|it| &it.ty))
    };
    if !(namesakes.iter().any(has_signature) || round.is_2018 && NEW_IN_2021.contains(&call.name)) {
        return None;
    }
    let name = format!("{OWN_PREFIX}{}", call.name);
    if !round.functions.contains_key(name.as_str()) {
        for function in namesakes {
            let (span, own) = (function.span(), function.name_span());
            let (head, rest) =
                (&round.text()[span.start..own.start], &round.text()[own.end..span.end]);
            round.edits.insert(span.start, &format!("{head}{name}{rest}; "));
        }
    }
    Some(renamed(editor, node, &call, &name))
}

pub(super) fn operation(editor: &mut Editor, node: Node) -> Option<String> {
    let call = node.intrinsic().filter(|call| OPERATIONS.contains(&call.name))?;
    let mut parameters: Vec<_> = call.arguments.iter().map(|argument| &argument.ty).collect();
    let mut result = node.ty();
    // dxc leaves the sum of `dot4add_u8packed(a, b, 0)`, and so its result, a literal without a type.
    if call.name == "dot4add_u8packed" {
        (parameters[2], result) = (parameters[0], parameters[0]);
    }
    let name = stubs::shared(editor.round, call.name, result, &parameters);
    Some(renamed(editor, node, &call, &name))
}

fn renamed(editor: &Editor, node: Node, call: &Call, name: &str) -> String {
    let callee = call.callee.span();
    let before = editor.text_of(node.span().start..callee.end - call.name.len());
    let after = editor.text_of(callee.end..node.span().end);
    format!("{before}{name}{after}")
}

pub(super) fn corrected(editor: &mut Editor, node: Node) -> Option<String> {
    let call = node.intrinsic()?;
    let first = call.arguments.first()?.node;
    let is_unsigned = first.ty().class() == Some(Uint);
    match call.name {
        // The SPIR-V takes the number for a signed one.
        "abs" if is_unsigned => Some(editor.operand(first)),
        "sign" if is_unsigned => Some(format!("(({})({} != 0))", node.ty(), editor.operand(first))),
        // The SPIR-V multiplies by 255.002, and so turns 0.9960707 into 254 and not 253.
        "D3DCOLORtoUBYTE4" => {
            Some(format!("((int4)({}.zyxw * 255.001953))", editor.operand(first)))
        }
        // The SPIR-V multiplies by the exponent, in place of raising to it.
        "lit" => {
            let mut sequence = Sequence::new(node);
            let [light, half, exponent] =
                [0, 1, 2].map(|position| sequence.share(editor, node.child(position + 1)));
            let specular = format!("select(min({light}, {half}) < 0, 0, pow({half}, {exponent}))");
            Some(sequence.finish(format!("{}(1, max(0, {light}), {specular}, 1)", node.ty())))
        }
        _ => None,
    }
}
