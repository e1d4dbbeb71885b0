//! Turns a call of the built-in `tex2D` and its family into the read that it stands for.

use std::collections::HashMap;

use ir::{
    BinaryOp, Expr, Function, FunctionId, Id, Local, Module, Operand, Program, Stmt, TextureCall,
    TextureOp, Type, Typing,
};
use model::Scalar;
use model::source::Origin;

#[derive(Clone, Copy)]
enum Form {
    /// The coordinate, and perhaps its gradients.
    Plain,
    /// A `float4`: a coordinate of that width, and last the level or the bias.
    Packed(u8, Operand),
    /// A coordinate of this width, whose vector ends in the number to divide it by.
    Projected(u8),
}

pub fn inline(program: &mut Program) {
    let ids = program.module.functions.iter().map(|(id, _)| id);
    let forms: HashMap<FunctionId, Form> =
        ids.filter_map(|id| Some((id, form(program, id)?))).collect();
    for id in
        program.module.ids().into_iter().filter_map(Id::function).filter(|_| !forms.is_empty())
    {
        let Some(mut function) = program.module.functions.remove(id) else { continue };
        replace(&program.module, &mut function, &forms);
        program.module.functions.insert(id, function);
    }
}

/// A 1D texture's functions stay, as their coordinates need widening.
fn form(program: &Program, id: FunctionId) -> Option<Form> {
    let item = program.item(program.item_of(id)?);
    let shape = item.function()?.parameters.first()?.ty.strip_prefix("sampler")?;
    if program.source.files[item.at.file].origin != Origin::BuiltIn || shape == "1D" {
        return None;
    }
    let width = if shape == "2D" { 2 } else { 3 };
    Some(match item.name.strip_prefix("tex")?.strip_prefix(shape)? {
        "lod" => Form::Packed(width, Operand::Level),
        "bias" => Form::Packed(width, Operand::Bias),
        "proj" => Form::Projected(width),
        _ => Form::Plain,
    })
}

fn replace(module: &Module, code: &mut Function, forms: &HashMap<FunctionId, Form>) {
    let locals = &mut code.locals;
    ir::each_block_mut(&mut code.body, &mut |block| {
        for mut statement in std::mem::take(block) {
            for node in statement.expressions_mut() {
                let Expr::Call(callee, arguments) = node else { continue };
                let Some(&form) = forms.get(callee) else { continue };
                let member = |index| Expr::Member(Box::new(arguments[0].clone()), index);
                let mut read = TextureCall::new(TextureOp::Sample, member(0));
                read.set(Operand::Sampler, member(1));
                match form {
                    Form::Plain => {
                        let roles = [Operand::Coordinate, Operand::GradientX, Operand::GradientY];
                        for (role, argument) in roles.into_iter().zip(&mut arguments[1..]) {
                            read.set(role, argument.take());
                        }
                    }
                    Form::Packed(width, role) => {
                        let (coordinate, last) =
                            unpack(module, arguments[1].take(), width, locals, block);
                        read.set(Operand::Coordinate, coordinate);
                        read.set(role, last);
                    }
                    Form::Projected(width) => {
                        let (coordinate, last) =
                            unpack(module, arguments[1].take(), width, locals, block);
                        read.set(
                            Operand::Coordinate,
                            Expr::binary(BinaryOp::Divide, coordinate, last),
                        );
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
    packed: Expr,
    width: u8,
    locals: &mut Vec<Local>,
    before: &mut Vec<Stmt>,
) -> (Expr, Expr) {
    if let Expr::Construct(_, parts) = &packed
        && let Some(taken_apart) = take_apart(module.typing(locals), parts, width)
    {
        return taken_apart;
    }
    let whole = match packed.root() {
        Expr::Local(_) | Expr::Global(_) if !matches!(packed, Expr::Swizzle(..)) => packed,
        _ => {
            locals.push(Local::new("", Type::Vector(Scalar::Float, 4)));
            before.push(Stmt::Declare(locals.len() - 1, Some(packed)));
            Expr::Local(locals.len() - 1)
        }
    };
    let swizzle = |components: Vec<u8>| Expr::Swizzle(Box::new(whole.clone()), components.into());
    (swizzle((0..width).collect()), swizzle(vec![3]))
}

/// Takes a constructor apart into its first `width` components and its last, if its parts allow.
fn take_apart(typing: Typing, parts: &[Expr], width: u8) -> Option<(Expr, Expr)> {
    let widths: Vec<u8> =
        parts.iter().map(|part| typing.try_of(part).ok()?.width()).collect::<Option<_>>()?;
    let count = (1..parts.len()).find(|&count| widths[..count].iter().sum::<u8>() == width)?;
    let coordinate = match &parts[..count] {
        [whole] => whole.clone(),
        several => Expr::Construct(Type::Vector(Scalar::Float, width), several.to_vec()),
    };
    (widths.last() == Some(&1)).then(|| (coordinate, parts[parts.len() - 1].clone()))
}
