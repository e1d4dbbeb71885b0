//! The reads of textures that ES 3.00 lacks.

use ir::{Expr, Literal, Obstacle, Operand, TextureCall, TextureOp, Type, Typing};
use model::{Opaque, Scalar, Shape};
use passes::helpers::Helper;

const GATHER: Helper = Helper::new(
    "gather",
    "One channel of the four nearest texels, each read at its centre with the texture's own addressing.",
    "R f(A image, B place, C offset, int channel) { vec2 size = vec2(textureSize(image, 0).xy);
        vec2 first = floor(place.xy * size - 0.5) + vec2(offset) + 0.5; R texels; for (int i = 0; i < 4; i++) {
        vec2 centre = (first + vec2(float(i == 1 || i == 2), float(i < 2))) / size; place.x = centre.x; place.y = centre.y;
        texels[i] = textureLod(image, place, 0.0)[channel]; } return texels; }",
);

const GATHER_COMPARED: Helper = Helper::new(
    "gather_compared",
    "Compares with the four nearest texels, each read at its centre with the texture's own addressing.",
    "R f(A image, B place, C offset) { vec2 size = vec2(textureSize(image, 0));
        vec2 first = floor(place.xy * size - 0.5) + vec2(offset) + 0.5; R texels; for (int i = 0; i < 4; i++) {
        vec2 centre = (first + vec2(float(i == 1 || i == 2), float(i < 2))) / size;
        texels[i] = textureLod(image, vec3(centre, place.z), 0.0); } return texels; }",
);

/// The helper that stands for a read, and takes all of its operands.
pub fn helper(read: &TextureCall) -> Option<Helper> {
    let helper = if read.has(Operand::Channel) { GATHER } else { GATHER_COMPARED };
    (read.op == TextureOp::Gather).then_some(helper)
}

/// Gives a read the operands that its builtin or its helper takes.
pub fn adapt(read: &mut TextureCall, typing: Typing) -> Result<(), Obstacle> {
    let Type::Opaque(Opaque::Combined { texture, compares }) = typing.of(read.texture()) else {
        return Ok(());
    };
    let zeros = |scalar, width| {
        let zero = typing.module.zero(&Type::Vector(scalar, width));
        zero.expect("a vector has a zero")
    };
    let lacking = |what: &str, help| {
        Err(Obstacle::new(format!("it {what}, which GLSL ES 3.00 cannot")).with_help(help))
    };
    match (read.op, texture.shape) {
        (TextureOp::Gather, Shape::Cube) => lacking("gathers from a cube", "sample it four times"),
        (TextureOp::Gather, Shape::D2Array) if compares => {
            lacking("gathers comparisons from an array", "use `SampleCmpLevelZero` four times")
        }
        (TextureOp::Gather, _) => {
            if !read.has(Operand::Offset) {
                read.set(Operand::Offset, zeros(Scalar::Int, 2));
            }
            Ok(())
        }
        (TextureOp::Sample, shape @ (Shape::Cube | Shape::D2Array)) if compares => {
            match read.remove(Operand::Level) {
                // There is no form with a level, but a gradient of zero selects the first too.
                Some(level) if *level.plain() == Expr::Literal(Literal::Float(0.0)) => {
                    let flat = zeros(Scalar::Float, if shape == Shape::Cube { 3 } else { 2 });
                    read.set(Operand::GradientX, flat.clone());
                    read.set(Operand::GradientY, flat);
                    Ok(())
                }
                Some(_) => lacking("compares with a cube or an array at a level", FIRST_LEVEL),
                None if shape == Shape::D2Array
                    && !read.has(Operand::GradientX)
                    && (read.has(Operand::Offset) || read.has(Operand::Bias)) =>
                {
                    lacking("compares with an array at an offset or a bias", FIRST_LEVEL)
                }
                None => Ok(()),
            }
        }
        _ => Ok(()),
    }
}

const FIRST_LEVEL: &str = "use `SampleCmpLevelZero`";
