//! What GLSL writes as a call: of a function, a builtin, an operator on vectors, or a texture read.

use ir::{BinaryOp, Builtin, Expr, Literal, Operand, TextureCall, TextureOp, Type, UnaryOp};
use model::{Opaque, Scalar};

use super::{Parsed, Parser};

impl Parser<'_> {
    pub(super) fn call(&mut self, name: &str) -> Parsed<Expr> {
        let mut arguments = self.arguments()?;
        if let Some(&id) = self.functions.get(name) {
            return Ok(Expr::Call(id, arguments));
        }
        let builtin = match (name, &mut arguments[..]) {
            // This is how infinities and NaNs are written.
            ("uintBitsToFloat", [only])
                if let Expr::Literal(Literal::Uint(bits)) = only.plain() =>
            {
                return Ok(Expr::Literal(Literal::Float(f32::from_bits(*bits))));
            }
            ("not", [operand]) => return Ok(Expr::unary(UnaryOp::Not, operand.take())),
            (_, [left, right]) if let Some(op) = comparison(name) => {
                return Ok(Expr::binary(op, left.take(), right.take()));
            }
            ("mix", [.., weight]) if self.type_of(weight)?.scalar() == Some(Scalar::Bool) => {
                Some(Builtin::Select)
            }
            ("atan", [_, _]) => Some(Builtin::Atan2),
            _ => builtin(name),
        };
        match (builtin, texture_operands(name)) {
            (Some(builtin), _) => Ok(Expr::Builtin(builtin, arguments)),
            (_, Some((op, roles))) => texture_call(op, roles, arguments).ok_or_else(|| {
                self.tokens.error(format!("this form of `{name}` has no translation"))
            }),
            _ => Err(self.tokens.error(format!("`{name}` has no translation"))),
        }
    }
}

fn comparison(name: &str) -> Option<BinaryOp> {
    Some(match name {
        "lessThan" => BinaryOp::Less,
        "lessThanEqual" => BinaryOp::LessOrEqual,
        "greaterThan" => BinaryOp::Greater,
        "greaterThanEqual" => BinaryOp::GreaterOrEqual,
        "equal" => BinaryOp::Equal,
        "notEqual" => BinaryOp::NotEqual,
        _ => return None,
    })
}

fn builtin(name: &str) -> Option<Builtin> {
    Some(match name {
        "inversesqrt" => Builtin::Rsqrt,
        "roundEven" => Builtin::Round,
        "fract" => Builtin::Frac,
        "mix" => Builtin::Lerp,
        "intBitsToFloat" | "uintBitsToFloat" => Builtin::AsFloat,
        "floatBitsToInt" => Builtin::AsInt,
        "floatBitsToUint" => Builtin::AsUint,
        "matrixCompMult" => Builtin::MultiplyElements,
        "bitCount" => Builtin::CountBits,
        "findMSB" => Builtin::FirstBitHigh,
        "findLSB" => Builtin::FirstBitLow,
        "bitfieldReverse" => Builtin::ReverseBits,
        "packHalf2x16" => Builtin::PackHalves,
        "unpackHalf2x16" => Builtin::UnpackHalves,
        "dFdx" => Builtin::Ddx,
        "dFdy" => Builtin::Ddy,
        same => return Builtin::named(same),
    })
}

/// The operands after the texture. A bias may be left out.
fn texture_operands(name: &str) -> Option<(TextureOp, &'static [Operand])> {
    use Operand::{Bias, Coordinate, GradientX, GradientY, Level, Offset};
    Some(match name {
        "texture" => (TextureOp::Sample, &[Coordinate, Bias]),
        "textureOffset" => (TextureOp::Sample, &[Coordinate, Offset, Bias]),
        "textureLod" => (TextureOp::Sample, &[Coordinate, Level]),
        "textureLodOffset" => (TextureOp::Sample, &[Coordinate, Level, Offset]),
        "textureGrad" => (TextureOp::Sample, &[Coordinate, GradientX, GradientY]),
        "textureGradOffset" => (TextureOp::Sample, &[Coordinate, GradientX, GradientY, Offset]),
        "texelFetch" => (TextureOp::Load, &[Coordinate, Level]),
        "texelFetchOffset" => (TextureOp::Load, &[Coordinate, Level, Offset]),
        "textureQueryLevels" => (TextureOp::Levels, &[]),
        "textureSize" => (TextureOp::Size, &[Level]),
        _ => return None,
    })
}

/// Takes apart `sampler2D(texture, sampler)`, and a comparison's `vec3(coordinate, reference)`.
fn texture_call(op: TextureOp, roles: &[Operand], arguments: Vec<Expr>) -> Option<Expr> {
    let required = roles.iter().filter(|&&role| role != Operand::Bias).count();
    if !(required + 1..=roles.len() + 1).contains(&arguments.len()) {
        return None;
    }
    let mut arguments = arguments.into_iter();
    let (mut call, mut packed_width) = (TextureCall::new(op, arguments.next()?), None);
    if let Expr::Construct(Type::Opaque(Opaque::Combined { texture, compares }), parts) =
        call.texture().clone()
    {
        let [image, sampler] = <[Expr; 2]>::try_from(parts).ok()?;
        call.set(Operand::Texture, image);
        call.set(Operand::Sampler, sampler);
        packed_width = compares.then_some(texture.shape.coordinate_width() + 1);
    }
    for (&role, argument) in roles.iter().zip(arguments) {
        match argument {
            Expr::Construct(ty, parts)
                if role == Operand::Coordinate && ty.width() == packed_width =>
            {
                let [coordinate, reference] = <[Expr; 2]>::try_from(parts).ok()?;
                call.set(Operand::Coordinate, coordinate);
                call.set(Operand::Reference, reference);
            }
            argument => call.set(role, argument),
        }
    }
    Some(Expr::Texture(Box::new(call)))
}
