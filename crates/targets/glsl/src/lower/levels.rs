//! ES 3.00 cannot count a texture's levels, but HLSL gives a level's size only together with that count:
//!
//! ```hlsl
//! uint width, height, levels; image.GetDimensions(level, width, height, levels);
//! ```
//!
//! So a count that nothing reads is dropped, and one that has an estimate is replaced by the estimate.

use std::collections::HashSet;

use ir::{Expr, Function, LocalId, Module, Obstacle, Operand, Stmt, TextureOp};

pub fn run(module: &Module, function: &mut Function) -> Result<(), Obstacle> {
    ir::each_expr_mut(&mut function.body, &mut |node| {
        if let Expr::Texture(read) = node
            && let Some(estimate) = read.remove(Operand::Estimate)
        {
            *node = estimate;
        }
    });
    while ir::any_expr(&function.body, &is_count) {
        if !drop_unread_stores(module, function) {
            let message =
                "it uses the number of levels from `GetDimensions`, which GLSL ES 3.00 lacks";
            return Err(Obstacle::new(message).with_help("pass the number in as a parameter"));
        }
    }
    Ok(())
}

fn is_count(node: &Expr) -> bool {
    matches!(node, Expr::Texture(read) if read.op == TextureOp::Levels)
}

/// Drops each store of a count, or of a copy of one, to a local that is never read. Says whether it did.
fn drop_unread_stores(module: &Module, function: &mut Function) -> bool {
    let (mut copies, mut read): (HashSet<LocalId>, Vec<Expr>) = Default::default();
    let is_counted = |value: &Expr, copies: &HashSet<LocalId>| {
        value.any(&|node| is_count(node) || matches!(node, Expr::Local(it) if copies.contains(it)))
    };
    ir::each_stmt(&function.body, &mut |statement| {
        if let Some((Expr::Local(local), value)) = statement.plain_store()
            && is_counted(value, &copies)
        {
            copies.insert(local);
        }
        for (position, expression) in statement.expressions().enumerate() {
            let is_target = position == 0 && matches!(statement, Stmt::Assign(_, None, _));
            add_reads(expression, is_target, &mut read);
        }
    });
    let outputs = function.parameters.iter().filter(|parameter| parameter.direction.writes());
    read.extend(outputs.map(|parameter| Expr::Local(parameter.local)));

    let mut is_changed = false;
    ir::each_block_mut(&mut function.body, &mut |block| {
        block.retain_mut(|statement| {
            let is_unread = statement.plain_store().is_some_and(|(target, value)| {
                matches!(target.root(), Expr::Local(_))
                    && is_counted(value, &copies)
                    && module.is_pure(value)
                    && !read
                        .iter()
                        .any(|path| path.root() == target.root() && ir::may_overlap(path, &target))
            });
            is_changed |= is_unread;
            match statement {
                Stmt::Declare(_, value) if is_unread => value.take().is_some(),
                _ => !is_unread,
            }
        })
    });
    is_changed
}

/// Adds the longest paths, such as `size.x`, that an expression reads. A target reads only its indices.
fn add_reads(expression: &Expr, is_target: bool, read: &mut Vec<Expr>) {
    if !matches!(expression.root(), Expr::Local(_)) {
        return expression.children().for_each(|operand| add_reads(operand, false, read));
    }
    read.extend((!is_target).then(|| expression.clone()));
    let mut operands = expression.children();
    operands.next().into_iter().for_each(|base| add_reads(base, true, read));
    operands.for_each(|index| add_reads(index, false, read));
}
