//! Expressions that name a part of a variable.
//!
//! dxc's SPIR-V has a pointer to a variable, a member, an element or one component. Several
//! components, or a matrix's named elements, are only a value there, which an assignment treats
//! specially. Whatever else writes to one, or selects from one and then writes, is lost or invalid.

use super::editor::Editor;
use super::effects::Effects;
use super::sequence::Sequence;
use super::values::is_constant;
use crate::typed::{Node, NodeKind, Type};

const LETTERS: [char; 4] = ['x', 'y', 'z', 'w'];

/// A place in the plainest form that it has.
pub(super) enum Place {
    Whole(String),
    Lanes { vector: String, lanes: Vec<usize> },
    Cells { matrix: String, cells: Vec<Cell> },
}

#[derive(Clone, Copy)]
pub(super) struct Cell {
    row: usize,
    column: usize,
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Place::Whole(text) => f.write_str(text),
            Place::Lanes { vector, lanes } => {
                write!(f, "{vector}.{}", String::from_iter(lanes.iter().map(|&lane| LETTERS[lane])))
            }
            Place::Cells { matrix, cells } => match cells[..] {
                [Cell { row, column }] => write!(f, "{matrix}[{row}][{column}]"),
                _ => {
                    write!(f, "{matrix}.")?;
                    cells.iter().try_for_each(|Cell { row, column }| write!(f, "_m{row}{column}"))
                }
            },
        }
    }
}

fn lanes(letters: &str) -> Vec<usize> {
    letters.chars().filter_map(|letter| "xyzwrgba".find(letter)).map(|lane| lane % 4).collect()
}

/// Reads the names of a matrix's elements. `_11_22` counts from 1, and `_m00_m11` from 0.
fn cells(names: &str) -> Vec<Cell> {
    let cell = |name: &str| {
        let (digits, first) = name.strip_prefix('m').map_or((name, b'1'), |digits| (digits, b'0'));
        let &[row, column] = digits.as_bytes() else { return None };
        Some(Cell { row: usize::from(row - first), column: usize::from(column - first) })
    };
    names.split('_').filter_map(cell).collect()
}

/// The expression of which this one names a part.
fn whole(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        // A static member is no part of the object that names it.
        NodeKind::Member(_) if !matches!(node.declaration()?.kind(), NodeKind::Field(_)) => None,
        NodeKind::Member(_) | NodeKind::Swizzle(_) | NodeKind::Cells(_) => {
            Some(node.child(0).bare())
        }
        NodeKind::Conversion(
            "HLSLVectorTruncationCast"
            | "HLSLMatrixTruncationCast"
            | "HLSLVectorToScalarCast"
            | "UncheckedDerivedToBase"
            | "DerivedToBase"
            | "HLSLDerivedToBase",
        ) => Some(node.child(0).bare()),
        // To swizzle a scalar, as in `x.x`, dxc first makes a vector of it.
        NodeKind::Conversion("HLSLVectorSplat") if node.is_lvalue() => Some(node.child(0).bare()),
        _ => Some(node.subscript()?.0.bare()),
    }
}

/// The place, the one that it is a part of, and so on down to the variable or value.
pub(super) fn path(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(Some(node.bare()), |&node| whole(node))
}

/// Whether the SPIR-V has a value for this step of a path, and no pointer.
pub(super) fn is_value(node: Node) -> bool {
    match node.kind() {
        NodeKind::Swizzle(letters) => letters.len() > 1,
        NodeKind::Cells(_) => true,
        NodeKind::Conversion(kind) => !kind.ends_with("DerivedToBase"),
        _ => false,
    }
}

/// Whether the SPIR-V loses even a plain assignment to the place, as it does to `v.rgb[i]`.
pub(super) fn is_roundabout(node: Node) -> bool {
    let is_cast = matches!(node.bare().kind(), NodeKind::Conversion(_)) && is_value(node.bare());
    is_cast || path(node).skip(1).any(is_value)
}

pub(super) fn is_bit_field(node: Node) -> bool {
    let field = node.bare().declaration();
    field.is_some_and(|field| matches!(field.kind(), NodeKind::Field(_)) && field.value().is_some())
}

/// What is evaluated to find the place: its indices, and the value at its root if it is one.
pub(super) fn operands(node: Node<'_>) -> Vec<Node<'_>> {
    let mut operands = Vec::new();
    for step in path(node) {
        let is_value = whole(step).is_none()
            && !matches!(step.kind(), NodeKind::Name(_) | NodeKind::This | NodeKind::Member(_));
        operands.extend(step.subscript().map(|(_, index)| index).or(is_value.then_some(step)));
    }
    operands.retain(|&operand| !is_constant(operand));
    operands
}

/// The effects of finding the place, without reading it.
pub(super) fn finding<'t, 'r: 't>(editor: &Editor<'_, 'r>, node: Node<'t>) -> Effects<'t> {
    let mut effects = Effects::default();
    for operand in operands(node) {
        effects.add(editor, operand);
    }
    effects
}

/// Evaluates the place's operands in the DXIL's order. The result can be used repeatedly without side effects.
pub(super) fn resolve(editor: &mut Editor, sequence: &mut Sequence, node: Node) -> Place {
    let node = node.bare();
    let Some(base) = whole(node) else {
        return Place::Whole(match node.kind() {
            NodeKind::Name(_) | NodeKind::This | NodeKind::Member(_) => editor.text(node),
            // `++v` and `v += a` leave their value in `v`, so that is the place.
            NodeKind::Prefix("++" | "--") | NodeKind::Compound(_)
                if operands(node.child(0)).is_empty() =>
            {
                sequence.push(editor.text(node));
                return resolve(editor, sequence, node.child(0));
            }
            // The text of a constructor's list lacks the type, and would be a comma expression.
            NodeKind::List => sequence.store(editor, node.ty(), &editor.text(node.parent())),
            _ => sequence.store(editor, node.ty(), &editor.text(node)),
        });
    };
    if let Some((_, index)) = node.subscript() {
        // An array's index comes before the array, but a vector's or matrix's after it.
        let early = (node.kind() == NodeKind::Element).then(|| sequence.keep(editor, index));
        let place = resolve(editor, sequence, base);
        let text = early.unwrap_or_else(|| sequence.keep(editor, index));
        return element(place, &text, index);
    }
    // A method may name a member without `this`, which then has no text of its own.
    if base.kind() == NodeKind::This && base.span().start == node.span().start {
        return Place::Whole(editor.text(node));
    }
    let place = resolve(editor, sequence, base);
    match (node.kind(), node.ty()) {
        (NodeKind::Member(_), _) => {
            let member = editor.text_of(node.child(0).span().end..node.span().end);
            Place::Whole(format!("{place}{member}"))
        }
        (NodeKind::Swizzle(_), _) if matches!(base.ty(), Type::Vector(_, 1)) => place,
        (NodeKind::Swizzle(letters), _) => select(place, &lanes(letters)),
        (NodeKind::Cells(names), _) => {
            Place::Cells { matrix: place.to_string(), cells: cells(names) }
        }
        (NodeKind::Conversion("HLSLVectorTruncationCast"), &Type::Vector(_, width)) => {
            select(place, &[0, 1, 2, 3][..usize::from(width)])
        }
        (NodeKind::Conversion("HLSLMatrixTruncationCast"), _) => {
            let message = "dxc's SPIR-V loses a write to a matrix that is cast to a smaller one";
            editor.round.refuse(node, message, "assign to the rows or the elements");
            place
        }
        (NodeKind::Conversion(kind), ty)
            if kind.ends_with("DerivedToBase")
                && node.parent().kind() == NodeKind::Cast("NoOp") =>
        {
            Place::Whole(format!("(({ty}){place})"))
        }
        _ => place,
    }
}

fn select(place: Place, chosen: &[usize]) -> Place {
    match place {
        Place::Whole(vector) => Place::Lanes { vector, lanes: chosen.to_vec() },
        Place::Lanes { vector, lanes } => {
            Place::Lanes { vector, lanes: chosen.iter().map(|&lane| lanes[lane]).collect() }
        }
        Place::Cells { matrix, cells } => {
            Place::Cells { matrix, cells: chosen.iter().map(|&lane| cells[lane]).collect() }
        }
    }
}

/// Indexes a place. An index into chosen components, as in `v.zx[i]`, becomes one into `v` itself.
fn element(place: Place, text: &str, index: Node) -> Place {
    let look_up = |table: Vec<usize>| {
        if table.iter().copied().eq(0..table.len()) {
            return text.to_owned();
        }
        let entries: Vec<String> = table.iter().map(usize::to_string).collect();
        format!("uint{}({})[{text}]", entries.len(), entries.join(", "))
    };
    let count = match &place {
        Place::Whole(whole) => return Place::Whole(format!("{whole}[{text}]")),
        Place::Lanes { lanes, .. } => lanes.len(),
        Place::Cells { cells, .. } => cells.len(),
    };
    match (index.written().kind(), place) {
        (NodeKind::Integer(lane), place) if lane < count as u64 => select(place, &[lane as usize]),
        (_, Place::Cells { matrix, cells }) => {
            let rows = look_up(cells.iter().map(|cell| cell.row).collect());
            let columns = look_up(cells.iter().map(|cell| cell.column).collect());
            Place::Whole(format!("{matrix}[{rows}][{columns}]"))
        }
        (_, Place::Lanes { vector, lanes }) => {
            Place::Whole(format!("{vector}[{}]", look_up(lanes)))
        }
        (_, place) => place,
    }
}

/// Orders the indices of a place that is only read. Writes and outputs have rules of their own.
pub(super) fn order_of_indices(editor: &mut Editor, node: Node) -> Option<String> {
    let user = node.parent();
    let is_read = match node.kind() {
        // A loaded array may be the start of a longer path, of which a write may be the end.
        NodeKind::Conversion("LValueToRValue") => {
            user.kind() != NodeKind::Element || user.child(0) != node
        }
        // A statement, a list and a comma take a place without loading it.
        _ if node.is_lvalue() => {
            !user.is_expression() || matches!(user.kind(), NodeKind::List | NodeKind::Binary(","))
        }
        _ => whole(node).is_some(),
    };
    if !is_read || !is_misfound(editor, node) {
        return None;
    }
    let mut sequence = Sequence::new(node);
    let place = resolve(editor, &mut sequence, node);
    Some(sequence.finish(place.to_string()))
}

/// Whether the SPIR-V evaluates the place's indices wrongly. In `a[i++][i++]` it takes another order than
/// the DXIL, and where there is only one component or row to choose, it does not evaluate the index.
pub(super) fn is_misfound(editor: &Editor, node: Node) -> bool {
    for (base, index) in path(node).filter_map(Node::subscript) {
        let has_no_choice = matches!(base.ty(), Type::Vector(_, 1) | Type::Matrix { rows: 1, .. });
        if has_no_choice && Effects::of(editor, index).has_writes() {
            return true;
        }
    }
    let operands = operands(node);
    if operands.len() < 2 {
        return false;
    }
    let effects: Vec<Effects> =
        operands.into_iter().map(|operand| Effects::of(editor, operand)).collect();
    (0..effects.len())
        .any(|last| effects[..last].iter().any(|other| other.may_conflict(&effects[last])))
}

/// `(p.yyx).z` is a value to dxc's parser, and a pointer to its SPIR-V, which then never loads it.
pub(super) fn swizzle_of_swizzle(editor: &mut Editor, node: Node) -> Option<String> {
    let NodeKind::Swizzle(outer) = node.kind() else { return None };
    let inner = node.child(0).bare();
    let NodeKind::Swizzle(letters) = inner.kind() else { return None };
    if node.is_lvalue() || !inner.child(0).is_lvalue() {
        return None;
    }
    let vector = format!("({})", editor.text(inner.child(0)));
    Some(select(Place::Lanes { vector, lanes: lanes(letters) }, &lanes(outer)).to_string())
}

/// In `((float3)v)[i]`, dxc 1.9's SPIR-V passes over the conversion and indexes `v` itself.
pub(super) fn indexed_cast(editor: &mut Editor, node: Node) -> Option<String> {
    let is_conversion = matches!(node.bare().kind(), NodeKind::Conversion(_));
    if node.kind() != NodeKind::Cast("NoOp") || !is_conversion || node.ty().scalar().is_none() {
        return None;
    }
    // The ancestors are the steps of the path that starts here, and then whatever uses the path.
    let mut users = node.ancestors().filter(|user| user.kind() != NodeKind::Paren);
    users.next()?.subscript().filter(|(base, _)| base.bare() == node.bare())?;
    let user = users.find(|&user| whole(user).is_none())?;
    if node.is_lvalue() && user.kind() != NodeKind::Conversion("LValueToRValue") {
        return None;
    }
    let mut sequence = Sequence::new(node);
    let value = sequence.store(editor, node.ty(), &editor.text(node));
    Some(sequence.finish(value))
}
