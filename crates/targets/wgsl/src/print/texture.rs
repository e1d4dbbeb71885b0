//! Reads of textures. WGSL has a builtin for each way to read one.

use ir::text::Phrase;
use ir::{Operand, TextureCall, TextureOp, Type};
use model::{Opaque, Shape};

use super::expression::{Expressions, call};

/// The order in which every texture builtin takes the operands that it has.
const ORDER: [Operand; 11] = [
    Operand::Channel,
    Operand::Texture,
    Operand::Sampler,
    Operand::Coordinate,
    Operand::Layer,
    Operand::Reference,
    Operand::Level,
    Operand::Bias,
    Operand::GradientX,
    Operand::GradientY,
    Operand::Offset,
];

impl<'e> Expressions<'e> {
    pub fn texture(&self, read: &'e TextureCall) -> Phrase<'e> {
        let Type::Opaque(opaque) = self.typing.of(read.texture()) else {
            unreachable!("only a texture is read")
        };
        let (is_depth, compares) =
            (matches!(opaque, Opaque::Depth(_)), read.has(Operand::Reference));
        let mut arguments = Vec::new();
        for role in ORDER {
            let Some(operand) = read.get(role) else { continue };
            match role {
                // HLSL compares either at the implied level or at the first.
                Operand::Level if compares => {}
                Operand::Channel if is_depth => {}
                _ => arguments.push(self.phrase(operand)),
            }
        }
        let name = match read.op {
            TextureOp::Size => {
                let size = call("textureDimensions", arguments);
                let shape = opaque.texture().map(|texture| texture.shape);
                if !shape.is_some_and(Shape::has_layers) {
                    return size;
                }
                let layers = call("textureNumLayers", vec![self.phrase(read.texture())]);
                return call("vec3u", vec![size, layers]);
            }
            TextureOp::Levels => return call("textureNumLevels", arguments),
            TextureOp::Load => "textureLoad",
            TextureOp::Gather if compares => "textureGatherCompare",
            TextureOp::Gather => "textureGather",
            TextureOp::Sample if compares && read.has(Operand::Level) => {
                "textureSampleCompareLevel"
            }
            TextureOp::Sample if compares => "textureSampleCompare",
            TextureOp::Sample if read.has(Operand::Level) => "textureSampleLevel",
            TextureOp::Sample if read.has(Operand::Bias) => "textureSampleBias",
            TextureOp::Sample if read.has(Operand::GradientX) => "textureSampleGrad",
            TextureOp::Sample => "textureSample",
        };
        let texel = call(name, arguments);
        if !is_depth || compares || read.op == TextureOp::Gather {
            return texel;
        }
        let rest = ["0.0", "0.0", "1.0"].map(|digits| Phrase::Number(digits.to_owned()));
        call("vec4f", std::iter::once(texel).chain(rest).collect())
    }
}
