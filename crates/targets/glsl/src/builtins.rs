//! GLSL's names for the tree's builtins, operators on vectors, and texture reads.

use ir::{BinaryOp, Builtin, Expr, Operand, TextureCall, TextureOp, Type, Typing, UnaryOp};
use model::Scalar;

/// The function as which a node is written. A builtin that must be lowered has its HLSL name.
pub fn name(typing: Typing, node: &Expr) -> Option<&'static str> {
    let is_vector = |operand: &Expr| matches!(typing.of(operand), Type::Vector(..));
    Some(match node {
        Expr::Builtin(builtin, arguments) => match builtin {
            Builtin::Atan2 => "atan",
            Builtin::Rsqrt => "inversesqrt",
            Builtin::Round => "roundEven",
            Builtin::Frac => "fract",
            Builtin::Lerp | Builtin::Select => "mix",
            Builtin::AsFloat if typing.of(&arguments[0]).scalar() == Some(Scalar::Int) => {
                "intBitsToFloat"
            }
            Builtin::AsFloat => "uintBitsToFloat",
            Builtin::AsInt => "floatBitsToInt",
            Builtin::AsUint => "floatBitsToUint",
            Builtin::MultiplyElements => "matrixCompMult",
            Builtin::PackHalves => "packHalf2x16",
            Builtin::UnpackHalves => "unpackHalf2x16",
            Builtin::Ddx => "dFdx",
            Builtin::Ddy => "dFdy",
            same => same.name(),
        },
        Expr::Texture(call) => texture_name(call),
        Expr::Unary(UnaryOp::Not, operand) if is_vector(operand) => "not",
        Expr::Binary(op, _, right) if op.is_comparison() && is_vector(right) => match op {
            BinaryOp::Less => "lessThan",
            BinaryOp::LessOrEqual => "lessThanEqual",
            BinaryOp::Greater => "greaterThan",
            BinaryOp::GreaterOrEqual => "greaterThanEqual",
            BinaryOp::Equal => "equal",
            _ => "notEqual",
        },
        _ => return None,
    })
}

fn texture_name(call: &TextureCall) -> &'static str {
    let (plain, with_offset) = match call.op {
        TextureOp::Size => return "textureSize",
        TextureOp::Levels => return "textureQueryLevels",
        TextureOp::Gather => ("textureGather", "textureGatherOffset"),
        TextureOp::Load => ("texelFetch", "texelFetchOffset"),
        TextureOp::Sample if call.has(Operand::Level) => ("textureLod", "textureLodOffset"),
        TextureOp::Sample if call.has(Operand::GradientX) => ("textureGrad", "textureGradOffset"),
        TextureOp::Sample => ("texture", "textureOffset"),
    };
    if call.has(Operand::Offset) { with_offset } else { plain }
}
