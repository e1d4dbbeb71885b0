//! Turns each use of a buffer or a writable texture, and each atomic, into calls of stubs.
//!
//! dxc would give the elements another layout and other types, and SPIRV-Cross would print blocks.
//! So `buffer[i]` becomes `window[locate(buffer, i)]`, where the window is a plain `static` array,
//! and `passes::memory` puts the buffer back. A stub that is about a place, as an atomic is, takes
//! the place's value, and that pass finds where the value was read.

use model::source::words;
use model::{Memory, Scalar as Class};

use super::editor::{Editor, Rule};
use super::sequence::Sequence;
use super::{intrinsics, places, statements, stubs, waves, writes};
use crate::typed::{Call, Node, NodeKind, Type};

/// These rules run in a round of their own, since the others take `buffer[i]` for a value. A library
/// may define its own `WaveReadLaneFirst`, so `own_function` comes first here too.
pub(super) const RULES: &[Rule] = &[intrinsics::own_function, method, atomic, waves::operation];

/// Whether the text names a buffer, a writable texture, an atomic, a barrier or a wave operation.
pub(super) fn may_occur(text: &str) -> bool {
    words(text).any(|word| crate::kernels::feature(word).is_some())
}

/// Whether other threads may use the variable of which the place is a part. An array or a struct
/// that is passed as `inout` may be a `groupshared` one.
pub(super) fn may_be_shared(editor: &Editor, place: Node) -> bool {
    let shared = &editor.round.shard.facts.group_shared;
    let Some(variable) = places::path(place).last().and_then(Node::declaration) else {
        return false;
    };
    match variable.kind() {
        NodeKind::Variable { name, .. } if variable.parent().kind() != NodeKind::Declarations => {
            name.starts_with(Memory::WINDOW) || shared.contains(name)
        }
        NodeKind::Parameter(_) => {
            !shared.is_empty() && variable.direction().writes() && variable.ty().is_aggregate()
        }
        _ => false,
    }
}

/// A buffer or a writable texture whose method is called.
struct MemoryObject<'t> {
    call: Node<'t>,
    /// The expression for the resource.
    text: String,
    ty: &'t str,
    kind: Memory,
}

impl<'t> MemoryObject<'t> {
    /// What stands between the type's angle brackets. A byte-address buffer holds words.
    fn element_type(&self) -> &'t str {
        let inside = self.ty.split_once('<').and_then(|(_, rest)| rest.strip_suffix('>'));
        inside.map_or("uint", str::trim)
    }

    /// Tells whether the elements need a texel format and yet are booleans, as in `RWTexture2D<bool2>`.
    fn has_boolean_format(&self) -> bool {
        let mut types = words(self.element_type()).filter_map(Type::built_in);
        !self.ty.contains("StructuredBuffer<") && types.any(|ty| ty.class() == Some(Class::Bool))
    }

    fn is_flat(&self) -> bool {
        self.ty.starts_with("RWTexture1D")
    }

    /// The place of the value of type `ty` at an index.
    fn at(&self, editor: &mut Editor, ty: &str, index: &str) -> String {
        let index = match (self.is_flat(), self.kind.index_width()) {
            (true, 2) => format!("uint2({index}, 0)"),
            (true, _) => format!("((uint2)({index})).xxy * uint3(1, 0, 1)"),
            (false, _) => index.to_owned(),
        };
        let index_type = ["uint", "uint2", "uint3"][usize::from(self.kind.index_width()) - 1];
        let window = stubs::window(editor, self.call, ty);
        let locate = stubs::operation(editor, self.call, "locate", "uint", &[self.ty, index_type]);
        format!("{window}[{locate}({}, {index})]", self.text)
    }

    /// An operation on the whole resource. It is given an element, which shows the elements' type.
    fn whole(&self, editor: &mut Editor, name: &str, result: &str) -> String {
        let element = self.element_type();
        let first = self.at(editor, element, "0");
        format!("{}({first})", stubs::operation(editor, self.call, name, result, &[element]))
    }
}

fn method(editor: &mut Editor, node: Node) -> Option<String> {
    let call = node.call()?;
    let &Type::Other(ty) = call.object?.ty() else { return None };
    let kind = Memory::of_type(words(ty).next()?)?;
    let resource = MemoryObject { call: node, text: editor.text(call.object?), ty, kind };
    let arguments = Vec::from_iter(call.arguments.iter().map(|it| editor.operand(it.node)));
    let is_raw = matches!(kind, Memory::Bytes { .. });
    let accessed = call.arguments.last().filter(|_| *node.ty() == Type::Void);
    let accessed = accessed.map_or(node.ty(), |value| value.node.ty());
    if let Some(problem) = unstorable(node, accessed, kind) {
        editor.round.refuse(node, problem, "store its bits in a `uint`");
    } else if resource.has_boolean_format() {
        let problem = "a writable texture or a typed buffer has no format for booleans";
        editor.round.refuse(node, problem, "keep each as a `uint`");
    } else if is_raw && is_bare_matrix(accessed) {
        let problem =
            format!("dxc loads a `{accessed}` from bytes in one order, and stores it in another");
        editor.round.refuse(node, problem, "put it in a struct, whose member has one order");
    }
    let element = if is_raw { accessed.to_string() } else { resource.element_type().to_owned() };
    Some(match (call.name.trim_end_matches(['2', '3', '4']), &arguments[..]) {
        ("operator[]" | "Load", [index]) => resource.at(editor, &element, index),
        ("Store", [address, value]) => {
            format!("({} = {value})", resource.at(editor, &element, address))
        }
        ("Append", [value]) => {
            let index = resource.whole(editor, "IncrementCounter", "uint");
            format!("({} = {value})", resource.at(editor, &element, &index))
        }
        ("Consume", []) => {
            let index = resource.whole(editor, "DecrementCounter", "uint");
            resource.at(editor, &element, &index)
        }
        ("IncrementCounter" | "DecrementCounter", []) => resource.whole(editor, call.name, "uint"),
        ("GetDimensions", _) => dimensions(editor, &resource, &call),
        (name, [address, ..]) if is_raw && name.starts_with("Interlocked") => {
            let word = resource.at(editor, "uint", address);
            update(editor, node, &call, &word, "uint")?
        }
        _ => {
            let message = format!("this form of `{}` has no translation", call.name);
            editor.round.refuse(call.callee, message, "leave out the argument for its status");
            return None;
        }
    })
}

/// Why memory of that kind cannot hold the type, if it cannot.
fn unstorable(near: Node, ty: &Type, kind: Memory) -> Option<String> {
    match ty {
        Type::Scalar(_) | Type::Vector(..) | Type::Void => None,
        _ if matches!(kind, Memory::Texture(_)) => Some(format!("a texel is a `{ty}`")),
        Type::Array(element, _) => unstorable(near, element, kind),
        _ => near.members_of(ty).find_map(|member| match member.kind() {
            NodeKind::Field(name) if member.value().is_some() => {
                Some(format!("a buffer holds the bit field `{name}`"))
            }
            _ => unstorable(near, member.ty(), kind),
        }),
    }
}

/// Whether the type is a matrix, or an array of them, that can lie either by rows or by columns.
fn is_bare_matrix(ty: &Type) -> bool {
    match ty {
        Type::Array(element, _) => is_bare_matrix(element),
        _ => ty.rows().is_some(),
    }
}

fn dimensions(editor: &mut Editor, resource: &MemoryObject, call: &Call) -> String {
    let mut steps = Vec::new();
    for (position, output) in call.arguments.iter().enumerate() {
        let value = match resource.kind {
            Memory::Texture(shape) => {
                let width = shape.size_width();
                let size =
                    resource.whole(editor, &format!("extent{width}"), &format!("uint{width}"));
                let axes = if resource.is_flat() { ["x", "z", ""] } else { ["x", "y", "z"] };
                format!("{size}.{}", axes[position])
            }
            Memory::Bytes { .. } => resource.whole(editor, "element_count", "uint") + " * 4",
            Memory::Elements { .. } | Memory::Counter => {
                let name = if position == 0 { "element_count" } else { "stride" };
                resource.whole(editor, name, "uint")
            }
        };
        steps.push(format!("{} = {value}", editor.text(output.node)));
    }
    format!("({})", steps.join(", "))
}

fn atomic(editor: &mut Editor, node: Node) -> Option<String> {
    let call = node.intrinsic().filter(|call| call.name.starts_with("Interlocked"))?;
    let target = call.arguments.first()?.node;
    update(editor, node, &call, &editor.text(target), &target.ty().to_string())
}

/// Writes an atomic update of a place of type `stored`. None unless the call is a 32-bit atomic.
fn update(
    editor: &mut Editor,
    node: Node,
    call: &Call,
    place: &str,
    stored: &str,
) -> Option<String> {
    let (name, count) = match call.name.trim_end_matches("FloatBitwise").trim_end_matches("Float") {
        "InterlockedCompareExchange" | "InterlockedCompareStore" => {
            ("InterlockedCompareExchange", 2)
        }
        name if name.ends_with("64") => return None,
        name => (name, 1),
    };
    let (operands, outputs) = call.arguments[1..].split_at_checked(count)?;
    // A word of a byte-address buffer has no type, so there the operand decides.
    let own = match operands[0].node.ty().class() {
        _ if call.is_intrinsic() => stored,
        Some(Class::Float) => "float",
        Some(Class::Int) if matches!(name, "InterlockedMin" | "InterlockedMax") => "int",
        _ => stored,
    };
    let parameters = [vec![stored], vec![own; count]].concat();
    let stub = stubs::operation(editor, node, name, own, &parameters);
    let operands =
        operands.iter().map(|operand| format!("({own}){}", editor.operand(operand.node)));
    let updated = format!("{stub}({place}, {})", Vec::from_iter(operands).join(", "));
    Some(match outputs {
        [before] => format!("({} = {updated})", editor.text(before.node)),
        _ => updated,
    })
}

/// For `shared[i].xy = v` the SPIR-V writes all of `shared[i]`, of which another thread may own `z`.
pub(super) fn store_of_lanes(editor: &mut Editor, node: Node) -> Option<String> {
    let operator = match node.kind() {
        NodeKind::Binary("=") => None,
        NodeKind::Compound(operator) => Some(operator),
        _ => return None,
    };
    let (target, value) = (node.child(0), node.child(1));
    let has_lanes = matches!(target.bare().kind(), NodeKind::Swizzle(letters) if letters.len() > 1);
    if !has_lanes || !may_be_shared(editor, target) {
        return None;
    }
    let (ty, mut sequence) = (target.ty(), Sequence::new(node));
    let mut value = sequence.keep(editor, value);
    let place = places::resolve(editor, &mut sequence, target).to_string();
    if let Some(operator) = operator {
        let computed = format!("({ty})(({}){place} {operator} {value})", node.computes_in());
        value = sequence.store(editor, ty, &computed);
    }
    let spelled = ty.to_string();
    let store = stubs::operation(editor, node, "store", "void", &[&spelled, &spelled]);
    sequence.push(format!("{store}({place}, {value})"));
    Some(sequence.finish(value))
}

/// The SPIR-V reads the value of `buffer[i] += 1` back from the buffer, where the DXIL keeps it. For
/// `a = buffer[i] = b` of a struct it is the other way round. A second read differs where `i` is out of
/// range, or where another thread writes too.
pub(super) fn value_of_store(editor: &mut Editor, node: Node) -> Option<String> {
    let operator = match node.kind() {
        NodeKind::Binary("=") if node.ty().is_aggregate() => None,
        NodeKind::Compound(operator) => Some(operator),
        NodeKind::Prefix(step @ ("++" | "--")) => Some(&step[..1]),
        _ => return None,
    };
    let target = node.child(0);
    if !may_be_shared(editor, target) || statements::is_discarded(node) {
        return None;
    }
    let (ty, mut sequence) = (target.ty(), Sequence::new(node));
    let value = node.children().nth(1);
    let is_target_first = writes::finds_target_first(ty);
    let early = is_target_first.then(|| places::resolve(editor, &mut sequence, target));
    let value = value.map_or("1".to_owned(), |value| sequence.keep(editor, value));
    let place = early.unwrap_or_else(|| places::resolve(editor, &mut sequence, target)).to_string();
    if operator.is_none() {
        sequence.push(format!("{place} = {value}"));
    }
    let held = sequence.store(editor, ty, &place);
    if let Some(operator) = operator {
        sequence.push(format!("{held} {operator}= {value}, {place} = {held}"));
    }
    Some(sequence.finish(held))
}
