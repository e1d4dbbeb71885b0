//! What GLSL writes as a call: of a function, a builtin, an operator on vectors, or a texture read.

use ir::{BinaryOp, Builtin, Expr, Literal, Operand, TextureCall, TextureOp, UnaryOp};
use model::Scalar;

use super::{Parsed, Parser};

impl Parser<'_> {
    pub(super) fn call(&mut self, name: &str) -> Parsed<Expr> {
        let mut arguments = self.arguments()?;
        if let Some(&id) = self.functions.get(name) {
            return Ok(Expr::Call(id, arguments));
        }
        let builtin = match (name, &mut arguments[..]) {
            // SPIRV-Cross writes an infinity or a NaN as its bits.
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
            (_, Some((op, roles))) if arguments.len() == 1 + roles.len() => {
                let mut call = TextureCall::new(op, arguments.remove(0));
                roles.iter().zip(arguments).for_each(|(&role, argument)| call.set(role, argument));
                Ok(Expr::Texture(Box::new(call)))
            }
            (_, Some(_)) => {
                Err(self.tokens.error(format!("this form of `{name}` has no translation")))
            }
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

/// Returns a read's operation and the operands after its texture. Only the code of helpers has these
/// names, since SPIRV-Cross sees each of the library's own reads as a call of a stub.
fn texture_operands(name: &str) -> Option<(TextureOp, &'static [Operand])> {
    use Operand::{Coordinate, Level};
    Some(match name {
        "textureLod" => (TextureOp::Sample, &[Coordinate, Level]),
        "texelFetch" => (TextureOp::Load, &[Coordinate, Level]),
        "textureQueryLevels" => (TextureOp::Levels, &[]),
        "textureSize" => (TextureOp::Size, &[Level]),
        _ => return None,
    })
}
