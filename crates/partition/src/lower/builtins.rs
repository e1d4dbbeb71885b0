//! Replaces the builtins that ES 3.00 lacks, or leaves undefined where HLSL does not, with helpers.

use glsl::{Expr, Function, Literal};
use model::{Length, Scalar, Type};

use super::helpers;
use crate::program::Program;

pub fn run(program: &mut Program, function: &mut Function, exact_nan: bool) -> Result<(), String> {
    let mut problem = None;
    let locals = &function.locals;
    glsl::each_expr_mut(&mut function.body, &mut |node| {
        compare_at_first_level(node, program.typing(locals));
        if let Expr::Builtin(name, arguments) = node
            && name == "pow"
            && is_two(program, locals, &arguments[1])
        {
            arguments.pop();
            *name = "square".to_owned();
        }
        let helper = match &*node {
            Expr::Builtin(name, arguments) => match name.as_str() {
                "min" | "max" | "clamp"
                    if exact_nan
                        && program.typing(locals).of(node).scalar() == Some(Scalar::Float) =>
                {
                    name
                }
                "mix" if program.typing(locals).of(node).scalar() != Some(Scalar::Float) => {
                    "select"
                }
                "smoothstep" if !is_rising(program, locals, arguments) => name,
                _ if glsl::builtins::exists(name) => return,
                _ => name,
            },
            Expr::Construct(Type::Array(_, Length::Capacity(_)), elements)
                if elements.len() == 1 =>
            {
                "fill"
            }
            Expr::Construct(Type::Array(_, Length::Capacity(capacity)), _) => {
                return problem = Some(format!(
                    "it lists the elements of an array whose length is the capacity `{capacity}`"
                ));
            }
            _ => return,
        };
        let typing = program.typing(locals);
        let (result, parameters): (Type, Vec<Type>) =
            (typing.of(node), node.children().map(|argument| typing.of(argument)).collect());
        match helpers::instantiate(program, helper, &parameters, &result) {
            Some(key) => *node = Expr::Call(key, node.children_mut().map(Expr::take).collect()),
            None => problem = Some(format!("it needs GLSL's `{helper}`, which ES 3.00 lacks")),
        }
    });
    problem.map_or(Ok(()), Err)
}

/// ES 3.00 takes no level for a comparison with a cube or an array. A gradient of zero selects the first too.
fn compare_at_first_level(call: &mut Expr, typing: glsl::Typing) {
    let Expr::Builtin(name, arguments) = call else { return };
    let (Some(suffix), [texture, _, level, ..]) = (name.strip_prefix("textureLod"), &arguments[..])
    else {
        return;
    };
    let width = match typing.of(texture).to_string().as_str() {
        "samplerCubeShadow" => 3,
        "sampler2DArrayShadow" => 2,
        _ => return,
    };
    if *level == Expr::Literal(Literal::Float(0.0)) {
        let flat = Expr::Construct(Type::Vector(Scalar::Float, width), vec![level.clone()]);
        arguments.splice(2..3, [flat.clone(), flat]);
        *name = format!("textureGrad{suffix}");
    }
}

fn constant_scalars(
    program: &Program,
    locals: &[glsl::Local],
    expression: &Expr,
) -> Option<Vec<Literal>> {
    crate::values::is_constant(program, locals, expression)
        .then(|| crate::evaluate::scalars_of(program, expression).ok())?
}

/// dxc multiplies where the exponent is a constant 2, and libraries rely on that for negative numbers.
fn is_two(program: &Program, locals: &[glsl::Local], exponent: &Expr) -> bool {
    constant_scalars(program, locals, exponent)
        .is_some_and(|scalars| scalars.iter().all(|scalar| scalar.value() == 2.0))
}

/// Whether the edges are constants with the first below the second, as GLSL's `smoothstep` needs.
fn is_rising(program: &Program, locals: &[glsl::Local], arguments: &[Expr]) -> bool {
    let edge = |index: usize| constant_scalars(program, locals, arguments.get(index)?);
    edge(0).zip(edge(1)).is_some_and(|(low, high)| {
        low.iter().zip(&high).all(|(low, high)| low.value() < high.value())
    })
}
