//! Tells which expressions dxc works out while it compiles, and their values.

use model::Scalar::{Bool, Int, Uint};

use super::editor::Round;
use crate::constants::TWIN_SUFFIX;
use crate::typed::{Node, NodeKind, Type};

/// Whether the expression is made of literals and enumerators by operators alone.
pub(super) fn is_constant(node: Node) -> bool {
    node.subtree().all(|part| match part.kind() {
        NodeKind::Name(_) => part
            .declaration()
            .is_some_and(|declared| matches!(declared.kind(), NodeKind::Enumerator(_))),
        NodeKind::This | NodeKind::DefaultArgument => false,
        _ => true,
    })
}

/// Whether dxc works the expression out wherever it stands.
pub(super) fn is_folded(node: Node) -> bool {
    matches!(node.ty(), Type::Scalar(_))
        && is_constant(node)
        && node.subtree().all(|part| part.kind() != NodeKind::Binary(","))
}

/// These methods judge the code as its author wrote it: a constant is still one where the shard has
/// taken its `const` away, or has put its twin in its place.
impl Round<'_> {
    /// Whether dxc's evaluator can work the expression out. It has no arithmetic on vectors.
    pub fn is_evaluable(&self, node: Node) -> bool {
        node.subtree().all(|part| match part.kind() {
            // These are the only intrinsics that the evaluator knows.
            NodeKind::Name("min" | "max" | "asuint") if matches!(part.ty(), Type::Other(_)) => true,
            NodeKind::Name(_) => {
                is_constant(part) || self.value_of(part).is_some_and(|it| self.is_evaluable(it))
            }
            NodeKind::Binary(_) | NodeKind::Prefix(_) => matches!(part.ty(), Type::Scalar(_)),
            NodeKind::This | NodeKind::DefaultArgument => false,
            _ => true,
        })
    }

    /// The initialiser of the constant that the node names.
    fn value_of<'t>(&self, name: Node<'t>) -> Option<Node<'t>> {
        let mut declared = name.declaration()?;
        let NodeKind::Variable { name: own, .. } = declared.kind() else { return None };
        if let Some(original) = own.strip_suffix(TWIN_SUFFIX) {
            let is_original = |other: &Node| matches!(other.kind(), NodeKind::Variable { name, .. } if name == original);
            declared = declared.parent().children().find(is_original)?;
        }
        // A constant may be given its own value, as in `const int n = n;`.
        let is_earlier = |value: &Node| value.span().end <= name.span().start;
        declared.value().filter(is_earlier).filter(|_| self.is_declared_constant(declared))
    }

    fn is_declared_constant(&self, variable: Node) -> bool {
        let NodeKind::Variable { name, .. } = variable.kind() else { return false };
        let constants = &self.shard.facts.constants;
        let is_listed =
            || constants.contains(&(self.line_at(variable.name_span().start), name.into()));
        variable.is_const() || constants.iter().any(|(_, listed)| listed == name) && is_listed()
    }

    /// Whether the DXIL takes this node's value from the evaluator. It does so only in the
    /// initialiser of a constant or a static, and only if it can evaluate all of that.
    pub fn is_evaluated(&self, node: Node) -> bool {
        let is_declaration =
            |above: &Node| above.is_variable() || matches!(above.kind(), NodeKind::Enumerator(_));
        node.ancestors().find(is_declaration).is_some_and(|declared| {
            let is_plain_variable =
                matches!(declared.kind(), NodeKind::Variable { is_static: false, .. })
                    && !self.is_declared_constant(declared);
            !is_plain_variable && declared.value().is_some_and(|value| self.is_evaluable(value))
        })
    }

    /// The value of an integer or a boolean that is made of constants.
    pub fn integer(&self, node: Node) -> Option<i64> {
        let operand = |position| self.integer(node.children().nth(position)?);
        let value = match node.kind() {
            NodeKind::Integer(value) => value.cast_signed(),
            NodeKind::Bool => i64::from(node.source() == "true"),
            NodeKind::Name(_) if is_constant(node) => self.enumerator(node.declaration()?)?,
            NodeKind::Name(_) => self.integer(self.value_of(node)?)?,
            NodeKind::Paren | NodeKind::Prefix("+") => operand(0)?,
            NodeKind::Conversion(_) | NodeKind::Cast(_) => operand(0)?,
            NodeKind::Other("SubstNonTypeTemplateParmExpr") => operand(0)?,
            NodeKind::List if node.children().count() == 1 => operand(0)?,
            NodeKind::Prefix("-") => operand(0)?.wrapping_neg(),
            NodeKind::Prefix("~") => !operand(0)?,
            NodeKind::Prefix("!") => i64::from(operand(0)? == 0),
            NodeKind::Conditional => operand(if operand(0)? == 0 { 2 } else { 1 })?,
            // One operand may decide, although the other is no constant.
            NodeKind::Binary(operator @ ("&&" | "||")) => {
                let (deciding, operands) = (i64::from(operator == "||"), [0, 1].map(operand));
                if operands.contains(&Some(deciding)) {
                    deciding
                } else {
                    operands[0].and(operands[1])?
                }
            }
            NodeKind::Binary("<<" | ">>") => match self.shift(node, operand(1)?) {
                ("<<", count) => operand(0)? << count,
                (_, count) => operand(0)? >> count,
            },
            NodeKind::Binary(operator) => combined(operator, operand(0)?, operand(1)?)?,
            _ => return None,
        };
        match node.ty().class() {
            Some(Bool) => Some(i64::from(value != 0)),
            Some(Int | Uint) if node.ty().is_wide() => Some(value),
            Some(Int) => Some(i64::from(value as i32)),
            Some(Uint) => Some(i64::from(value as u32)),
            _ => matches!(node.ty(), Type::Enum { .. }).then_some(value),
        }
    }

    /// An enumerator's value. One without an initialiser counts on from the last that has one.
    pub fn enumerator(&self, declared: Node) -> Option<i64> {
        let earlier = declared.parent().children().take_while(|&other| other != declared);
        let all: Vec<Node> = earlier.chain([declared]).collect();
        match all.iter().rev().zip(0..).find_map(|(one, after)| Some((one.value()?, after))) {
            Some((value, after)) => self.integer(value)?.checked_add(after),
            None => Some(all.len() as i64 - 1),
        }
    }

    /// The operator and the count in range that the DXIL makes of a shift by `count`. Code masks the
    /// count. The evaluator caps it, and takes a negative one as a shift the other way.
    pub fn shift(&self, node: Node, count: i64) -> (&'static str, i64) {
        let (is_left, most) = (node.kind() == NodeKind::Binary("<<"), largest_count(node));
        let (is_left, count) = match !(0..=most).contains(&count) && self.is_evaluated(node) {
            true => (is_left == (count >= 0), count.saturating_abs().min(most)),
            false => (is_left, count & most),
        };
        (if is_left { "<<" } else { ">>" }, count)
    }
}

/// The largest count that is in range for a shift. With no type beside them, literals are shifted in 64 bits.
pub(super) fn largest_count(shift: Node) -> i64 {
    if shift.ty().is_wide() { 63 } else { 31 }
}

fn combined(operator: &str, left: i64, right: i64) -> Option<i64> {
    Some(match operator {
        "+" => left.wrapping_add(right),
        "-" => left.wrapping_sub(right),
        "*" => left.wrapping_mul(right),
        "/" => left.checked_div(right)?,
        "%" => left.checked_rem(right)?,
        "&" => left & right,
        "|" => left | right,
        "^" => left ^ right,
        "<" => i64::from(left < right),
        "<=" => i64::from(left <= right),
        ">" => i64::from(left > right),
        ">=" => i64::from(left >= right),
        "==" => i64::from(left == right),
        "!=" => i64::from(left != right),
        _ => return None,
    })
}
