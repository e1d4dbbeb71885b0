//! What WGSL wants to know of textures: an array's layer apart from the coordinate, and which
//! textures and samplers serve comparisons.

use ir::{
    Builtin, Expr, Function, Module, Obstacle, Operand, Program, TextureCall, TextureOp, Type,
    Typing,
};
use model::{Opaque, Scalar};
use passes::results::loads;

fn has_layer(typing: Typing, read: &TextureCall) -> bool {
    let Type::Opaque(opaque) = typing.of(read.texture()) else { return false };
    read.has(Operand::Coordinate)
        && opaque.texture().is_some_and(|texture| texture.shape.has_layers())
}

/// Whether taking the layer out of the coordinate would repeat work.
pub fn must_keep_coordinate(typing: Typing, read: &TextureCall) -> bool {
    has_layer(typing, read)
        && read.get(Operand::Coordinate).is_some_and(|coordinate| {
            !super::is_cheap(coordinate) && !ends_in_scalar(typing, coordinate)
        })
}

pub fn coordinate_mut(read: &mut TextureCall) -> &mut Expr {
    read.get_mut(Operand::Coordinate).expect("it does not measure the texture")
}

fn ends_in_scalar(typing: Typing, vector: &Expr) -> bool {
    let Expr::Construct(_, parts) = vector else { return false };
    parts.last().is_some_and(|last| typing.of(last).width() == Some(1))
}

pub fn separate_operands(module: &Module, function: &mut Function) {
    let typing = module.typing(&function.locals);
    ir::each_expr_mut(&mut function.body, &mut |node| {
        let Expr::Texture(read) = node else { return };
        read.remove(Operand::Estimate);
        if has_layer(typing, read) {
            let mut layer = take_layer(typing, coordinate_mut(read));
            if read.op != TextureOp::Load {
                layer = nearest_whole(typing, layer);
            }
            read.set(Operand::Layer, layer);
        }
        if read.op == TextureOp::Gather {
            gather_at_any_offset(typing, read);
        }
        if read.op == TextureOp::Load
            && let Some(offset) = read.remove(Operand::Offset)
        {
            let coordinate = coordinate_mut(read);
            *coordinate = Expr::binary(ir::BinaryOp::Add, coordinate.take(), offset);
        }
    });
}

/// WGSL takes only a constant offset from -8 to 7, so any other moves the coordinate.
fn gather_at_any_offset(typing: Typing, read: &mut TextureCall) {
    let Some(offset) = read.remove(Operand::Offset) else { return };
    let components = crate::constants::components(typing.module, &offset);
    if !components.is_empty()
        && components.iter().all(|texels| (-8.0..8.0).contains(&texels.value()))
    {
        return read.set(Operand::Offset, offset);
    }
    let size = plane_size(read.texture(), read.has(Operand::Layer));
    let offset = offset.converted(Type::Vector(Scalar::Float, 2));
    let coordinate = coordinate_mut(read);
    let shift = Expr::binary(ir::BinaryOp::Divide, offset, size);
    *coordinate = Expr::binary(ir::BinaryOp::Add, coordinate.take(), shift);
}

/// The width and the height of a texture's first level, as floats.
pub fn plane_size(texture: &Expr, has_layers: bool) -> Expr {
    let mut size = TextureCall::new(TextureOp::Size, texture.clone());
    size.set(Operand::Level, Expr::int(0));
    let size = Expr::Texture(Box::new(size));
    let plane = if has_layers { super::swizzle(&size, 0..2) } else { size };
    plane.converted(Type::Vector(Scalar::Float, 2))
}

fn take_layer(typing: Typing, coordinate: &mut Expr) -> Expr {
    let Type::Vector(scalar, width) = typing.of(coordinate) else { unreachable!("it has a layer") };
    let is_listed = ends_in_scalar(typing, coordinate);
    match coordinate.take() {
        Expr::Construct(_, mut parts) if is_listed => {
            let layer = parts.remove(parts.len() - 1);
            *coordinate = Expr::vector(scalar, width - 1, parts);
            layer
        }
        whole => {
            *coordinate = super::swizzle(&whole, 0..width - 1);
            super::swizzle(&whole, width - 1..width)
        }
    }
}

fn nearest_whole(typing: Typing, layer: Expr) -> Expr {
    match layer {
        Expr::Literal(ir::Literal::Float(value)) => Expr::int(value.round_ties_even() as i32),
        Expr::Convert(_, whole) if typing.of(&whole).scalar() == Some(Scalar::Int) => *whole,
        other => Expr::Builtin(Builtin::Round, vec![other]).converted(Type::INT),
    }
}

/// Gives a comparison's type to each texture and sampler that the code or its callees compare with.
pub fn mark_comparisons(module: &mut Module, function: &mut Function) {
    let mut compared: Vec<Expr> = Vec::new();
    ir::each_expr(&function.body, &mut |node| match node {
        Expr::Texture(read) if read.has(Operand::Reference) => {
            compared.push(read.texture().clone());
            compared.extend(read.get(Operand::Sampler).cloned());
        }
        Expr::Call(id, arguments) => {
            let given = module[*id].parameter_types().zip(arguments).filter(|(ty, _)| compares(ty));
            compared.extend(given.map(|(_, argument)| argument.clone()));
        }
        _ => {}
    });
    for resource in compared {
        let ty = match resource {
            Expr::Local(local) => &mut function.locals[local].ty,
            Expr::Global(id) => &mut module[id].ty,
            _ => continue,
        };
        if let Type::Opaque(opaque) = ty {
            *opaque = match opaque.texture() {
                Some(texture) => Opaque::Depth(texture.shape),
                None => Opaque::Sampler { compares: true },
            };
        }
    }
}

fn compares(ty: &Type) -> bool {
    matches!(ty, Type::Opaque(Opaque::Depth(_) | Opaque::Sampler { compares: true }))
}

/// Makes each load's helper anew, since its texture may have become a depth texture in the meantime.
pub fn retype_loads(program: &mut Program) {
    let is_load = |program: &Program, id| loads::helper_of(program.origin(id));
    if !program.module.functions.iter().any(|(id, _)| is_load(program, id).is_some()) {
        return;
    }
    program.edit_functions(|program, _, function| {
        ir::try_each_expr_mut(&mut function.body, &mut |node| match node {
            Expr::Call(callee, arguments) if let Some(helper) = is_load(program, *callee) => {
                let arity = arguments.len();
                helper.replace(program, &function.locals, node, arity, &super::lower_helper)
            }
            _ => Ok(()),
        })
    });
}

/// Refuses a call that passes a texture or sampler for comparisons to a callee that does not compare.
pub fn check_arguments(program: &Program, id: ir::Id) -> Result<(), Obstacle> {
    let Some(function) = id.function().map(|id| &program.module[id]) else { return Ok(()) };
    let (module, locals, mut outcome) = (&program.module, &function.locals, Ok(()));
    ir::each_expr(&function.body, &mut |node| {
        let Expr::Call(id, arguments) = node else { return };
        for (parameter, argument) in module[*id].parameter_types().zip(arguments) {
            let is_resource = matches!(parameter, Type::Opaque(_));
            if is_resource && !compares(parameter) && compares(&module.typing(locals).of(argument))
            {
                let callee = program.describe(*id);
                let message = format!(
                    "it gives `{callee}` a texture or sampler that is also used in a comparison, which in WGSL makes it another type"
                );
                let help = "pass the texture twice, once for each use";
                outcome = Err(Obstacle::new(message).with_help(help));
            }
        }
    });
    outcome
}
