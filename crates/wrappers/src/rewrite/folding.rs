//! What dxc works out while it compiles, and where its two back ends do that differently.

use model::shard::RESULT;

use super::editor::Editor;
use super::values::{integer, is_constant, is_folded};
use crate::typed::{Kind, Node};

/// dxc's evaluator caps a shift's count, and takes a negative one as a shift the other way. The
/// DXIL uses it only to initialise a constant or a static, and elsewhere masks the count. The SPIR-V
/// uses it in any initialiser or constructor.
pub(super) fn shift_out_of_range<'t>(
    editor: &mut Editor<'_, 't>,
    node: Node<'t>,
) -> Option<String> {
    let Kind::Binary(operator @ ("<<" | ">>")) = node.kind() else { return None };
    let (value, count) = (node.child(0), node.child(1));
    let is_folded = is_folded(node);
    if !(is_folded || node.ty().is_literal() && is_constant(count)) {
        return None;
    }
    // With no type beside them, literals are shifted in 64 bits.
    let mask = if node.ty().is_literal() && is_folded { 63 } else { 31 };
    let may_stray = |part: Node| {
        matches!(part.kind(), Kind::Prefix(_) | Kind::Binary("-") | Kind::Integer(32..))
    };
    let is_doubtful = match integer(count) {
        // Capping and masking agree.
        Some(count) if count >= 0 && count.min(mask) == count & mask => return None,
        Some(_) if is_folded => match node.ancestors().find(|&above| may_be_evaluated(above)) {
            Some(declared) if is_global_of_literals(declared) => return None,
            declared => declared.is_some(),
        },
        Some(_) => true,
        None if count.written().bare().kind() == Kind::Binary("&") => return None,
        None if is_folded && count.subtree().any(may_stray) => false,
        None => return None,
    };
    if is_doubtful {
        let message = "the count of this shift is out of range, and dxc has no one rule for that";
        editor.round.refuse(count, message, "write a count from 0 to 31");
        return None;
    }
    Some(format!("({} {operator} (({}) & {mask}))", editor.text(value), editor.text(count)))
}

/// Whether this declaration's value reads nothing of a call's own. Any such variable may be a
/// constant, since a shard has lost the word `const`.
fn may_be_evaluated(declared: Node) -> bool {
    let varies = |part: Node| match part.kind() {
        Kind::Name { .. } => part.declaration().is_some_and(|read| {
            matches!(read.kind(), Kind::Parameter(_) | Kind::Variable { is_static: false, .. })
        }),
        kind => kind == Kind::This,
    };
    matches!(declared.kind(), Kind::Variable { .. } | Kind::Enumerator(_))
        && !declared.subtree().any(varies)
}

/// Both back ends evaluate such a value, also where a wrapper repeats it.
fn is_global_of_literals(declared: Node) -> bool {
    let is_copy = matches!(declared.kind(), Kind::Variable { name: RESULT, .. });
    (is_copy || declared.parent().kind() != Kind::Declarations)
        && declared.value().is_some_and(is_constant)
}
