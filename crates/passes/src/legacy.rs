//! Turns a call of the built-in `tex2D` and its family into the read that it stands for.

use std::collections::HashMap;

use ir::{
    BinaryOp, Expr, Function, FunctionId, Local, Module, Operand, Program, Stmt, TextureCall,
    TextureOp, Type, Typing,
};
use model::Scalar;
use model::source::FileOrigin;

#[derive(Clone, Copy)]
enum Packing {
    /// The coordinate, and perhaps its gradients.
    Plain,
    /// A vector starts with a coordinate of this width, and ends in the level or the bias. With
    /// neither, it ends in the number to divide the coordinate by, as in `tex2Dproj`.
    Packed(u8, Option<Operand>),
}

pub fn inline(program: &mut Program) {
    let ids = program.module.functions.ids().into_iter();
    let forms: HashMap<FunctionId, Packing> =
        ids.filter_map(|id| Some((id, form(program, id)?))).collect();
    if !forms.is_empty() {
        program.edit_functions(|program, _, function| {
            replace(&program.module, function, &forms);
            Ok(())
        });
    }
}

/// How a built-in such as `tex2Dlod` packs its arguments. None for `tex1D`, whose coordinate needs widening.
fn form(program: &Program, id: FunctionId) -> Option<Packing> {
    let item = program.item(program.item_of(id)?);
    let shape = item.function()?.parameters.first()?.ty.strip_prefix("sampler")?;
    if program.source.files[item.at.file].origin != FileOrigin::BuiltIn || shape == "1D" {
        return None;
    }
    let width = if shape == "2D" { 2 } else { 3 };
    Some(match item.name.strip_prefix("tex")?.strip_prefix(shape)? {
        "lod" => Packing::Packed(width, Some(Operand::Level)),
        "bias" => Packing::Packed(width, Some(Operand::Bias)),
        "proj" => Packing::Packed(width, None),
        _ => Packing::Plain,
    })
}

fn replace(module: &Module, code: &mut Function, forms: &HashMap<FunctionId, Packing>) {
    let locals = &mut code.locals;
    ir::each_block_mut(&mut code.body, &mut |block| {
        for mut statement in std::mem::take(block) {
            for node in statement.expressions_mut() {
                let Expr::Call(callee, arguments) = node else { continue };
                let Some(&form) = forms.get(callee) else { continue };
                let member = |index| arguments[0].clone().member(index);
                let mut read = TextureCall::new(TextureOp::Sample, member(0));
                read.set(Operand::Sampler, member(1));
                match form {
                    Packing::Plain => {
                        let roles = [Operand::Coordinate, Operand::GradientX, Operand::GradientY];
                        for (role, argument) in roles.into_iter().zip(&mut arguments[1..]) {
                            read.set(role, argument.take());
                        }
                    }
                    Packing::Packed(width, role) => {
                        let (mut coordinate, last) =
                            unpack(module, arguments[1].take(), width, locals, block);
                        match role {
                            Some(role) => read.set(role, last),
                            None => coordinate = Expr::binary(BinaryOp::Divide, coordinate, last),
                        }
                        read.set(Operand::Coordinate, coordinate);
                    }
                }
                *node = Expr::Texture(Box::new(read));
            }
            block.push(statement);
        }
    });
}

/// The first `width` components of a `float4`, and its last.
fn unpack(
    module: &Module,
    mut packed: Expr,
    width: u8,
    locals: &mut Vec<Local>,
    before: &mut Vec<Stmt>,
) -> (Expr, Expr) {
    if let Expr::Construct(_, parts) = &packed
        && let Some(taken_apart) = take_apart(module.typing(locals), parts, width)
    {
        return taken_apart;
    }
    let is_named = matches!(packed.root(), Expr::Local(_) | Expr::Global(_));
    if !is_named || matches!(packed, Expr::Swizzle(..)) {
        before.push(packed.keep_in_temporary(locals, Type::Vector(Scalar::Float, 4)));
    }
    (packed.clone().swizzled(0..width), packed.swizzled([3]))
}

/// Takes a constructor apart into its first `width` components and its last, if its parts allow.
fn take_apart(typing: Typing, parts: &[Expr], width: u8) -> Option<(Expr, Expr)> {
    let widths: Vec<u8> =
        parts.iter().map(|part| typing.try_of(part).ok()?.width()).collect::<Option<_>>()?;
    let count = (1..parts.len()).find(|&count| widths[..count].iter().sum::<u8>() == width)?;
    let coordinate = Expr::vector(Scalar::Float, width, parts[..count].to_vec());
    (widths.last() == Some(&1)).then(|| (coordinate, parts[parts.len() - 1].clone()))
}
