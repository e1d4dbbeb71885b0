//! Writes the textures' methods that dxc's SPIR-V, or every target, lacks in terms of others.

use model::shard::LEVEL_COUNT;

use super::editor::Editor;
use super::sequence::Sequence;
use super::stubs;
use crate::typed::{Node, NodeKind, Scalar, Type};

/// In the SPIR-V, `Load` takes only a literal offset. Adding it to the texel's place means the same.
pub(super) fn load_offset(editor: &mut Editor, node: Node) -> Option<String> {
    let call = node.call().filter(|call| call.name == "Load" && call.function.is_none())?;
    let ([place, offset], Type::Other(texture)) = (&call.arguments[..], call.object?.ty()) else {
        return None;
    };
    let is_named = offset.node.subtree().any(|part| matches!(part.kind(), NodeKind::Name(_)));
    let &Type::Vector(_, width) = &place.ty else { return None };
    if !is_named || !texture.contains("Texture") || texture.contains("MS") {
        return None;
    }
    // An offset moves neither an array's layer nor the level, which follow the coordinates.
    let zeros = ", 0".repeat(1 + usize::from(texture.contains("Array")));
    let [place, offset] = [place, offset].map(|it| editor.cast(it.node, &it.ty));
    Some(format!("{}({place} + int{width}({offset}{zeros}))", editor.text(call.callee)))
}

/// No target can ask for a level of detail, so it is computed as an isotropic sampler without a bias
/// would: the logarithm of the longer of the coordinate's two gradients, in texels.
pub(super) fn level_of_detail(editor: &mut Editor, node: Node) -> Option<String> {
    let call = node.call().filter(|call| call.function.is_none())?;
    let is_clamped = call.name.strip_prefix("CalculateLevelOfDetail")?.is_empty();
    let (object, [_, place]) = (call.object?, &call.arguments[..]) else { return None };
    let shape = object.ty().to_string().strip_prefix("Texture")?.split('<').next()?.to_owned();
    let sides = match shape.trim_end_matches("Array") {
        "1D" => 1,
        "3D" => 3,
        _ => 2,
    };
    let mut sequence = Sequence::new(node);
    let texture = sequence.keep(editor, object);
    let count = sides + usize::from(shape.ends_with("Array"));
    let lengths: Vec<String> =
        (0..count).map(|_| editor.temporary(node, &Type::Scalar(Scalar::FLOAT))).collect();
    sequence.push(format!("{texture}.GetDimensions({})", lengths.join(", ")));
    let size = &lengths[..sides];
    let coordinate = editor.cast(place.node, &place.ty);
    let [across, down] = if shape.starts_with("Cube") {
        // A direction is divided by its largest component, which puts it on a face from -1 to 1.
        let ray = sequence.store(editor, &place.ty, &coordinate);
        let major = format!("max(max(abs({ray}.x), abs({ray}.y)), abs({ray}.z))");
        let major = sequence.store(editor, &Type::Scalar(Scalar::FLOAT), &major);
        let axis = sequence.store(editor, &place.ty, &format!("{ray} * step({major}, abs({ray}))"));
        ["ddx", "ddy"].map(|derivative| {
            let along = format!("dot({axis}, {derivative}({ray})) / dot({axis}, {axis})");
            format!("({derivative}({ray}) - {ray} * ({along})) * (0.5 * {} / {major})", size[0])
        })
    } else {
        let texels = format!("{coordinate} * float{sides}({})", size.join(", "));
        let texels = sequence.store(editor, &place.ty, &texels);
        ["ddx", "ddy"].map(|derivative| format!("{derivative}({texels})"))
    };
    let level = format!("log2(max(length({across}), length({down})))");
    if !is_clamped {
        return Some(sequence.finish(level));
    }
    // Where a target cannot count the levels, they are taken to go down to one texel.
    let longest = size[1..].iter().fold(size[0].clone(), |a, b| format!("max({a}, {b})"));
    let whole = Type::Scalar(Scalar::INT);
    let counter = stubs::shared(editor.round, LEVEL_COUNT, &whole, &[object.ty(), &whole]);
    let levels = format!("{counter}({texture}, (int)log2(2 * {longest} + 1))");
    Some(sequence.finish(format!("clamp({level}, 0, {levels} - 1)")))
}
