//! WGSL reads a texture that is also compared with in fewer ways than HLSL does: only at a whole
//! level, and never by gradients or with a bias. Its sampler cannot filter, so a read comes from the
//! nearest level, which is worked out here.
//!
//! This runs on the whole program, since a later function may be the first to compare with a global.

use ir::{
    BinaryOp, Builtin, Expr, Literal, Obstacle, Operand, Program, TextureCall, TextureOp, Type,
    Typing,
};
use model::{Opaque, Scalar, Shape};

const HELP: &str = "bind the texture a second time, under another name, for this read";

pub fn run(program: &mut Program) {
    program.edit_functions(|program, _, function| {
        let typing = program.module.typing(&function.locals);
        ir::try_each_expr_mut(&mut function.body, &mut |node| {
            if let Expr::Texture(read) = node
                && let Type::Opaque(Opaque::Depth(shape)) = typing.of(read.texture())
                && let Some(constant) = adapt(typing, read, shape)?
            {
                *node = constant;
            }
            Ok(())
        })
    });
}

/// Adapts a read of a depth texture. Returns a constant, if one takes the place of the whole read.
fn adapt(typing: Typing, read: &mut TextureCall, shape: Shape) -> Result<Option<Expr>, Obstacle> {
    let lacking = |what: &str| Obstacle::new(format!("it {what}, which WGSL cannot"));
    let has_gradients = read.has(Operand::GradientX) || read.has(Operand::Bias);
    if read.has(Operand::Reference) {
        // The level that `SampleCmpLevelZero` implies may have taken an offset's words, such as `1 - 1`.
        let is_zero = |level| {
            ir::evaluate::scalars_of(typing.module, level).is_ok_and(|it| it[0].bits() == 0)
        };
        if has_gradients || !read.get(Operand::Level).is_none_or(is_zero) {
            return Err(
                lacking("compares at a level of its own choice").with_help("use `SampleCmp`")
            );
        }
        return Ok(None);
    }
    // Such a texture has one channel, and Direct3D reads the others as 0, 0 and 1.
    if let Some(&Expr::Literal(channel)) = read.get(Operand::Channel).map(Expr::plain)
        && channel.bits() > 0
        && read.operands().all(|(_, operand)| typing.module.is_pure(operand))
    {
        let value = Expr::float(if channel.bits() == 3 { 1.0 } else { 0.0 });
        return Ok(Some(Expr::Splat(Type::Vector(Scalar::Float, 4), Box::new(value))));
    }
    if read.op != TextureOp::Sample {
        return Ok(None);
    }
    if has_gradients && shape == Shape::Cube {
        return Err(lacking("reads a compared cube by gradients or with a bias").with_help(HELP));
    }
    let level =
        match [Operand::GradientX, Operand::GradientY, Operand::Bias].map(|it| read.remove(it)) {
            [Some(x), Some(y), _] => level_of(read, shape, [x, y]),
            [.., Some(bias)] => {
                let place = read.get(Operand::Coordinate).filter(|it| typing.module.is_pure(it));
                let place = place
                    .ok_or_else(|| lacking("biases a compared texture's level").with_help(HELP))?;
                let gradients =
                    [Builtin::Ddx, Builtin::Ddy].map(|it| Expr::Builtin(it, vec![place.clone()]));
                Expr::binary(BinaryOp::Add, level_of(read, shape, gradients), bias)
            }
            _ => match read.remove(Operand::Level) {
                Some(level) => level,
                None => return Ok(None),
            },
        };
    read.set(Operand::Level, nearest_level(typing, level));
    Ok(None)
}

/// The logarithm of the longer gradient in texels. It is kept finite, but below any bias's reach.
fn level_of(read: &TextureCall, shape: Shape, gradients: [Expr; 2]) -> Expr {
    let size = super::textures::plane_size(read.texture(), shape.has_layers());
    let in_texels = |gradient| Expr::binary(BinaryOp::Multiply, gradient, size.clone());
    let lengths = gradients.map(|it| Expr::Builtin(Builtin::Length, vec![in_texels(it)]));
    let longer = Expr::Builtin(Builtin::Max, lengths.into());
    Expr::Builtin(Builtin::Log2, vec![Expr::Builtin(Builtin::Max, vec![longer, Expr::float(1e-6)])])
}

/// The nearest whole level. Direct3D rounds a half upwards, and any level below 0 is the first.
fn nearest_level(typing: Typing, level: Expr) -> Expr {
    match level.plain() {
        &Expr::Literal(Literal::Float(value)) => Expr::int((value + 0.5) as i32),
        Expr::Convert(_, whole) if typing.of(whole) == Type::INT => (**whole).clone(),
        _ => Expr::binary(BinaryOp::Add, level, Expr::float(0.5)).converted(Type::INT),
    }
}
