//! Evaluates a call's arguments, and copies its outputs back, in the DXIL's order.
//!
//! The DXIL first finds the object. Then, from left to right, it copies in each output and each
//! struct or array, except that it passes a local variable's own memory, once for each variable.
//! Then it evaluates the other arguments from right to left. After the call it copies the outputs
//! back from left to right. The SPIR-V simply goes from left to right.

use model::Direction;
use model::Scalar::Bool;

use super::editor::Editor;
use super::effects::{self, Effects, Variable};
use super::sequence::Sequence;
use super::{places, stubs};
use crate::shard::OWN_PREFIX;
use crate::typed::{Call, CallArgument, Node, NodeKind, Type};

#[derive(Clone, Copy, PartialEq)]
enum Passing {
    Value,
    /// The argument is copied in before any value is evaluated.
    Copy,
    /// The argument's indices are evaluated among the values, but it is read only when the call begins.
    InPlace,
}

struct Operand<'c, 't> {
    argument: &'c CallArgument<'t>,
    passing: Passing,
    /// The effects of evaluating the argument, or only its indices if it is not read before the call.
    effects: Effects<'t>,
}

pub(super) fn arguments(editor: &mut Editor, node: Node) -> Option<String> {
    let call = node.call()?;
    let operands = operands(editor, &call);
    let object = call.object.map(|object| places::finding(editor, object)).unwrap_or_default();
    let needs_timing = |(position, operand): (usize, &Operand)| {
        let mut others = operands.iter().enumerate().filter(|&(other, _)| other != position);
        others.any(|(_, other)| other.effects.may_conflict(&operand.effects))
            || object.may_conflict(&operand.effects)
            || operand.passing != Passing::Value
                && places::is_misfound(editor, operand.argument.node)
    };
    let mut is_timed: Vec<bool> = operands.iter().enumerate().map(needs_timing).collect();
    // The SPIR-V evaluates the angle again after it has written the sine.
    if let ("sincos", true, [angle, sine, _]) = (call.name, call.is_intrinsic(), &operands[..]) {
        let sine = effects::root(sine.argument.node);
        is_timed[0] |= angle.effects.has_writes()
            || sine.is_some_and(|sine| angle.effects.reads.contains(&sine));
    }
    let loses_output =
        operands.iter().any(|operand| is_mishandled(editor, operand.argument, &call));
    let is_object_misplaced = call.object.is_some_and(|object| places::is_misfound(editor, object));
    if !is_timed.contains(&true)
        && !loses_output
        && !returns_out_of_order(&operands)
        && !is_object_misplaced
    {
        return None;
    }
    let is_evident = |last: usize| {
        operands[..last]
            .iter()
            .any(|other| other.effects.evidently_conflicts(&operands[last].effects))
    };
    // A call of one of our stubs gets no warning, since the author has not written it.
    if (0..operands.len()).any(is_evident) && call.function.and_then(stubs::operation_of).is_none()
    {
        let name = call.name.trim_start_matches(OWN_PREFIX);
        editor.round.warn(
            call.callee,
            format!("the order of the arguments of `{name}` matters, and HLSL leaves it open: the translation follows dxc's DXIL, which goes from right to left"),
            "give each argument with a side effect a statement of its own",
        );
    }
    Some(in_order(editor, node, &call, &operands, &is_timed))
}

fn operands<'c, 't, 'r: 't>(editor: &Editor<'_, 'r>, call: &'c Call<'t>) -> Vec<Operand<'c, 't>> {
    let mut in_place: Vec<Variable> = Vec::new();
    let mut operands = Vec::new();
    for argument in
        call.arguments.iter().filter(|argument| argument.node.kind() != NodeKind::DefaultArgument)
    {
        let node = argument.node;
        let is_place =
            argument.direction.writes() || node.kind() == NodeKind::Conversion("LValueToRValue");
        let passing = match effects::root(node).filter(|_| is_place) {
            _ if !argument.direction.writes() && !argument.ty.is_aggregate() => Passing::Value,
            Some(root) if is_plain_local(argument) && !in_place.contains(&root) => {
                // The variable uses up its one turn in place even if it is converted, and so copied.
                in_place.push(root);
                if is_converted(argument) { Passing::Copy } else { Passing::InPlace }
            }
            _ => Passing::Copy,
        };
        // The SPIR-V passes a variable's own memory only for an output. It reads an input in its turn.
        let is_read_early = match argument.direction {
            Direction::In => true,
            Direction::InOut => passing == Passing::Copy,
            Direction::Out => false,
        };
        let effects =
            if is_read_early { Effects::of(editor, node) } else { places::finding(editor, node) };
        operands.push(Operand { argument, passing, effects });
    }
    operands
}

/// Whether the argument is the caller's own local or parameter, or a member or element of one.
fn is_plain_local(argument: &CallArgument) -> bool {
    let is_plain = |step: Node| match step.kind() {
        NodeKind::Swizzle(_) | NodeKind::Cells(_) | NodeKind::This => false,
        NodeKind::OperatorCall => !matches!(step.child(1).ty(), Type::Matrix { .. }),
        NodeKind::Name(_) => step.declaration().is_some_and(|variable| match variable.kind() {
            NodeKind::Variable { is_static, .. } => {
                !is_static && variable.parent().kind() == NodeKind::Declarations
            }
            _ => variable.direction().writes() || !variable.ty().is_aggregate(),
        }),
        _ => !places::is_value(step),
    };
    places::path(argument.node).all(is_plain)
}

/// Whether the argument changes on its way to the parameter. In memory a boolean is an integer.
fn is_converted(argument: &CallArgument) -> bool {
    *argument.node.ty() != argument.ty
        || argument.ty.class() == Some(Bool) && !matches!(argument.ty, Type::Matrix { .. })
}

/// Whether the SPIR-V fails to carry an output back to its place.
fn is_mishandled(editor: &Editor, argument: &CallArgument, call: &Call) -> bool {
    let (node, ty) = (argument.node, argument.node.ty());
    let is_converted = *ty != argument.ty;
    let is_converted_well =
        !call.is_intrinsic() && ty.scalar().is_some() && ty.has_shape_of(&argument.ty);
    // In `f(a[i].xy)`, the SPIR-V evaluates `a[i]` again after the call, when `i` may have changed.
    let is_found_well = call.function.is_some()
        && places::operands(node).is_empty()
        && !super::memory::may_be_shared(editor, node);
    argument.direction.writes()
        && (is_converted && !is_converted_well
            || places::is_value(node.bare()) && !is_found_well
            || places::is_roundabout(node)
            || places::is_bit_field(node))
}

/// Whether two outputs in one variable would be copied back in the wrong order, so that the wrong one
/// wins. GLSL goes from left to right, but those for which the SPIR-V has a temporary come last.
fn returns_out_of_order(operands: &[Operand]) -> bool {
    let outputs: Vec<&Operand> =
        operands.iter().filter(|operand| operand.argument.direction.writes()).collect();
    for (position, first) in outputs.iter().enumerate() {
        let CallArgument { node, ty, .. } = first.argument;
        let has_temporary = places::is_value(node.bare()) || node.ty() != ty;
        for second in &outputs[position + 1..] {
            let shares_variable = effects::root(*node) == effects::root(second.argument.node);
            if shares_variable && (has_temporary || second.passing == Passing::InPlace) {
                return true;
            }
        }
    }
    false
}

/// Writes the call in the DXIL's order. `is_timed` says which operands must be evaluated in their turn.
fn in_order(
    editor: &mut Editor,
    node: Node,
    call: &Call,
    operands: &[Operand],
    is_timed: &[bool],
) -> String {
    let mut sequence = Sequence::new(node);
    if let Some(object) = call.object.filter(|&object| !places::operands(object).is_empty()) {
        let place = places::resolve(editor, &mut sequence, object);
        editor.replace(object.span(), place.to_string());
    }
    let mut returns = Vec::new();
    let copies =
        (0..operands.len()).filter(|&position| operands[position].passing == Passing::Copy);
    let others =
        (0..operands.len()).rev().filter(|&position| operands[position].passing != Passing::Copy);
    for position in copies.chain(others) {
        let Operand { argument: CallArgument { node: argument, ty, direction }, passing, .. } =
            operands[position];
        let text = match passing {
            Passing::Copy if direction.writes() => {
                let place = places::resolve(editor, &mut sequence, *argument);
                let copy = match direction {
                    Direction::InOut => sequence.store(editor, ty, &format!("({ty}){place}")),
                    _ => editor.temporary(node, ty),
                };
                returns.push(format!("{place} = ({}){copy}", argument.ty()));
                copy
            }
            _ if !is_timed[position] => continue,
            Passing::InPlace => places::resolve(editor, &mut sequence, *argument).to_string(),
            _ => sequence.keep(editor, *argument),
        };
        editor.replace(argument.span(), text);
    }
    let text = editor.text(node);
    if returns.is_empty() {
        return sequence.finish(text);
    }
    let result = if *node.ty() == Type::Void {
        sequence.push(text);
        "0".to_owned()
    } else {
        sequence.store(editor, node.ty(), &text)
    };
    returns.into_iter().for_each(|step| sequence.push(step));
    sequence.finish(result)
}
