//! A `Load` outside a texture, or from a level that it lacks, gives zeros. So does the size of such a level.

use ir::{BinaryOp, Expr, Offers, Operand, TextureCall, TextureOp, Type, Typing};
use model::{Scalar, Shape};

use crate::helpers::Helper;

const FIRST_LEVEL: Helper = Helper::new(
    "load",
    "Outside the texture, a texel is all zeros.",
    "R f(A image, B place) { R texel = texelFetch(image, place, 0);
        return all(lessThan(U(place), U(textureSize(image, 0)))) ? texel : R(0); }",
);

/// The helpers for a load and for a size, given the test of whether the texture has the level.
macro_rules! at_any_level {
    ($has_level:literal) => {
        [
            Helper::new(
                "load_level",
                "Outside the texture or its levels, a texel is all zeros.",
                concat!(
                    "R f(A image, B place, C level) { R texel = texelFetch(image, place, level);
                        bool has_level = ",
                    $has_level,
                    "; return has_level && all(lessThan(U(place), U(textureSize(image, level)))) ? texel : R(0); }"
                ),
            ),
            Helper::new(
                "size_of_level",
                "A level that the texture lacks has the size zero.",
                concat!(
                    "R f(A image, B level) { bool has_level = ",
                    $has_level,
                    "; return has_level ? textureSize(image, level) : R(0); }"
                ),
            ),
        ]
    };
}

const COUNTING_LEVELS: [Helper; 2] = at_any_level!("uint(level) < uint(textureQueryLevels(image))");

// Where levels cannot be counted, the last is the one in which every side has shrunk to one texel.
const OF_A_PLANE: [Helper; 2] = at_any_level!(
    "uint(level) < 32u && any(greaterThan(textureSize(image, 0).xy >> level, ivec2(0)))"
);
const OF_A_VOLUME: [Helper; 2] = at_any_level!(
    "uint(level) < 32u && any(greaterThan(textureSize(image, 0) >> level, ivec3(0)))"
);

/// The helper for a load, or for the size of a level past the first. Gives `read` the helper's operands.
pub fn prepare(read: &mut TextureCall, typing: Typing, offers: Offers) -> Option<Helper> {
    let Type::Opaque(opaque) = typing.of(read.texture()) else { return None };
    let (shape, level) = (opaque.texture()?.shape, read.get(Operand::Level)?);
    let is_first = level.is_zero();
    let [load, size] = match shape {
        _ if offers.level_count => COUNTING_LEVELS,
        Shape::D3 => OF_A_VOLUME,
        _ => OF_A_PLANE,
    };
    if read.op != TextureOp::Load {
        return (read.op == TextureOp::Size && !is_first).then_some(size);
    }
    if is_first {
        read.remove(Operand::Level);
    }
    if let Some(mut offset) = read.remove(Operand::Offset) {
        if shape.has_layers() {
            let parts = vec![offset, Expr::int(0)];
            offset = Expr::Construct(Type::Vector(Scalar::Int, shape.coordinate_width()), parts);
        }
        let place = read.get_mut(Operand::Coordinate)?;
        *place = Expr::binary(BinaryOp::Add, place.take(), offset);
    }
    Some(if is_first { FIRST_LEVEL } else { load })
}

/// The helper of which a function is an instance, in a target that counts levels.
pub fn helper_of(origin: &ir::Origin) -> Option<Helper> {
    match origin {
        ir::Origin::Helper { name: "load", .. } => Some(FIRST_LEVEL),
        ir::Origin::Helper { name: "load_level", .. } => Some(COUNTING_LEVELS[0]),
        ir::Origin::Helper { name: "size_of_level", .. } => Some(COUNTING_LEVELS[1]),
        _ => None,
    }
}
