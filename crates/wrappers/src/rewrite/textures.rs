//! What dxc's SPIR-V lacks of the textures' methods.

use super::editor::Editor;
use crate::typed::{Kind, Node, Type};

/// In the SPIR-V, `Load` takes only a literal offset. Adding it to the texel's place means the same.
pub(super) fn load_offset<'t>(editor: &mut Editor<'_, 't>, node: Node<'t>) -> Option<String> {
    let call = node.call().filter(|call| call.name == "Load" && call.function.is_none())?;
    let ([place, offset], Type::Other(texture)) = (&call.arguments[..], call.object?.ty()) else {
        return None;
    };
    let is_named = offset.node.subtree().any(|part| matches!(part.kind(), Kind::Name { .. }));
    let &Type::Vector(_, width) = &place.ty else { return None };
    if !is_named || !texture.contains("Texture") || texture.contains("MS") {
        return None;
    }
    // An offset moves neither an array's layer nor the level, which follow the coordinates.
    let zeros = ", 0".repeat(1 + usize::from(texture.contains("Array")));
    Some(format!(
        "{}({} + int{width}({}{zeros}))",
        editor.text(call.callee),
        editor.cast(place.node, &place.ty),
        editor.cast(offset.node, &offset.ty)
    ))
}
