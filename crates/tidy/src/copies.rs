//! Removes the copies that stand between a variable and a parameter, or a temporary and its name.

use ir::{Block, Expr, Function, Local, Parameter, Stmt, is_mentioned, may_overlap, mentions};
use model::Direction;

use crate::Context;

pub fn run(context: Context, function: &mut Function) {
    if context.forms.assigned_parameters {
        merge_parameter_copies(function);
    }
    let counts = crate::count_mentions(function);
    let locals = &function.locals;
    ir::each_block_mut(&mut function.body, &mut |block| {
        let mut index = 0;
        while index < block.len() {
            postpone_step(block, index, locals, &counts);
            let has_shrunk = pass_directly(context, block, index, locals, &counts).is_some();
            index = if has_shrunk { index.saturating_sub(1) } else { index + 1 };
        }
    });
}

/// A function may assign its own by-value parameter, so it needs no copy of it.
fn merge_parameter_copies(function: &mut Function) {
    let counts = crate::count_mentions(function);
    for &Parameter { local: parameter, direction, .. } in &function.parameters {
        if direction != Direction::In || counts[parameter] != 1 {
            continue;
        }
        let copy =
            function.body.iter().enumerate().find_map(|(index, statement)| match *statement {
                Stmt::Declare(copy, Some(Expr::Local(original)))
                    if original == parameter && function.locals[copy].is_temporary() =>
                {
                    Some((index, copy))
                }
                _ => None,
            });
        if let Some((index, copy)) = copy {
            function.body.remove(index);
            ir::replace_expr(&mut function.body, &Expr::Local(copy), &Expr::Local(parameter));
        }
    }
}

/// Where a temporary's last use is to initialise a variable, the temporary becomes that variable.
/// Returns whether any did.
pub fn name_temporaries(function: &mut Function) -> bool {
    let mut has_changed = false;
    ir::each_position_backwards(&mut function.body, |block, index| {
        has_changed |= name_temporary(block, index, &mut function.locals);
    });
    has_changed
}

fn name_temporary(block: &mut Block, index: usize, locals: &mut [Local]) -> bool {
    let Stmt::Declare(named, Some(Expr::Local(temporary))) = block[index] else { return false };
    let applies = locals[temporary].is_temporary()
        && block[..index].iter().any(|statement| statement.declares(temporary))
        && mentions(&block[index + 1..], temporary) == 0;
    if applies {
        locals[temporary].name = locals[named].name.clone();
        block.remove(index);
        ir::replace_expr(&mut block[index..], &Expr::Local(named), &Expr::Local(temporary));
    }
    applies
}

/// SPIRV-Cross writes `f(i++)` as `t = i; i = t + 1; f(t);`. Moving the step after the use lets `t` go.
fn postpone_step(block: &mut Block, index: usize, locals: &[Local], counts: &[usize]) {
    let [
        Stmt::Declare(old, Some(Expr::Local(variable))),
        Stmt::Assign(Expr::Local(target), None, Expr::Binary(_, left, step)),
        user,
        ..,
    ] = &block[index..]
    else {
        return;
    };
    let is_step = target == variable
        && **left == Expr::Local(*old)
        && matches!(**step, Expr::Literal(_))
        && locals[*old].is_temporary();
    let is_simple = matches!(user, Stmt::Declare(..) | Stmt::Assign(..) | Stmt::Evaluate(_));
    let uses = |local| mentions(std::slice::from_ref(user), local);
    if is_step
        && is_simple
        && uses(*variable) == 0
        && uses(*old) > 0
        && uses(*old) + 1 == counts[*old]
    {
        block.swap(index + 1, index + 2);
    }
}

/// `T t = v.zx; f(t); v.zx = t;` becomes `f(v.zx);`. `index` is the copy back.
fn pass_directly(
    Context { module, forms }: Context,
    block: &mut Block,
    index: usize,
    locals: &[Local],
    counts: &[usize],
) -> Option<()> {
    let Stmt::Assign(path, None, Expr::Local(temporary)) = &block[index] else { return None };
    let (temporary, call_at) = (*temporary, index.checked_sub(1)?);
    let (Stmt::Evaluate(call) | Stmt::Declare(_, Some(call))) = &block[call_at] else {
        return None;
    };
    let (position, _) =
        module.outputs(call).find(|(_, output)| **output == Expr::Local(temporary))?;
    let declared_at = block[..call_at].iter().rposition(|it| it.declares(temporary))?;
    let Stmt::Declare(_, first_value) = &block[declared_at] else { return None };

    let path_access = module.access(path);
    let call_writes = module.access(call).writes;
    let mut index_reads = Vec::new();
    path.each(&mut |node| {
        if let Expr::Index(_, subscript) = node {
            index_reads.extend(module.access(subscript).reads);
        }
    });
    let is_safe = locals[temporary].is_temporary()
        && (forms.partial_outputs || path.root() == path)
        && counts[temporary] == 2
        && first_value.as_ref().is_none_or(|value| value == path)
        && !matches!(block[call_at], Stmt::Declare(result, _) if is_mentioned(path, result))
        && !path_access.conflicts_with(&module.block_access(&block[declared_at + 1..call_at]))
        && !index_reads.iter().any(|place| call_writes.contains(place))
        && module
            .outputs(call)
            .all(|(other, output)| other == position || !may_overlap(output, path))
        && call.children().all(|argument| module.is_pure(argument));
    if !is_safe {
        return None;
    }
    let Stmt::Assign(path, ..) = block.remove(index) else { return None };
    *block[call_at].expressions_mut().next()?.children_mut().nth(position)? = path;
    block.remove(declared_at);
    Some(())
}
