//! Puts back the reads of textures, which SPIRV-Cross has seen as calls.

use ir::{Expr, Operand, TextureCall, TextureOp, Type};
use model::shard::TextureRead;

/// The read that a call of a texture stub stands for. `result` is the call's type.
pub(super) fn read(read: &TextureRead, mut arguments: Vec<Expr>, result: &Type) -> Expr {
    let op = read.kind;
    let measures = matches!(op, TextureOp::Size | TextureOp::Levels);
    let roles = [
        (Operand::Sampler, matches!(op, TextureOp::Sample | TextureOp::Gather)),
        (Operand::Coordinate, !measures),
        (Operand::Reference, read.compares),
        (Operand::Channel, op == TextureOp::Gather && !read.compares),
        (Operand::Bias, read.has_bias),
        (Operand::Level, read.has_level),
        (Operand::GradientX, read.has_gradients),
        (Operand::GradientY, read.has_gradients),
        (Operand::Offset, read.has_offset),
    ];
    let mut call = TextureCall::new(op, arguments.remove(0));
    for ((role, _), argument) in roles.into_iter().filter(|&(_, is_given)| is_given).zip(arguments)
    {
        call.set(role, argument);
    }
    let node = Expr::Texture(Box::new(call));
    // HLSL's sizes are unsigned.
    if measures { node.converted(result.clone()) } else { node }
}

/// The read that [`model::shard::LEVEL_COUNT`] stands for.
pub(super) fn level_count(mut arguments: Vec<Expr>) -> Expr {
    let mut call = TextureCall::new(TextureOp::Levels, arguments.remove(0));
    call.set(Operand::Estimate, arguments.remove(0));
    Expr::Texture(Box::new(call))
}
