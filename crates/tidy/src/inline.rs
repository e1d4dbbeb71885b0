//! Puts a temporary's value where it is used.

use ir::{Access, BinaryOp, Block, Expr, Function, LocalId, Module, Stmt, is_mentioned, mentions};

use crate::Context;

/// The deepest that inlining makes an expression. WebGL gives up on one at 256 levels.
const DEPTH_LIMIT: usize = 120;

pub fn run(Context { module, .. }: Context, function: &mut Function) {
    let mut counts = crate::count_mentions(function);
    let mut is_movable: Vec<bool> =
        function.locals.iter().map(|local| local.is_temporary()).collect();
    module.each_written_local(&function.body, |local| is_movable[local] = false);
    // Going backwards removes the temporaries between a value and its use before its turn.
    ir::each_position_backwards(&mut function.body, |block, index| match block[index] {
        Stmt::Declare(local, _) if counts[local] == 0 && is_movable[local] => {
            drop_unused(module, block, index)
        }
        Stmt::Declare(local, Some(_)) if is_movable[local] => {
            try_inline(module, block, index, local, &mut counts)
        }
        _ => {}
    });
}

fn drop_unused(module: &Module, block: &mut Block, index: usize) {
    match &mut block[index] {
        Stmt::Declare(_, Some(value))
            if matches!(value, Expr::Call(..)) || !module.is_pure(value) =>
        {
            block[index] = Stmt::Evaluate(value.take())
        }
        _ => drop(block.remove(index)),
    }
}

fn try_inline(
    module: &Module,
    block: &mut Block,
    index: usize,
    local: LocalId,
    counts: &mut [usize],
) {
    let (before, after) = block.split_at_mut(index + 1);
    let (Stmt::Declare(_, Some(value)), uses) = (&before[index], counts[local]) else { return };
    if uses > 1 && !may_repeat(module, value) {
        return;
    }
    let mut remaining = uses;
    let is_last_user = |statement: &Stmt| {
        remaining = remaining.saturating_sub(mentions(std::slice::from_ref(statement), local));
        remaining == 0
    };
    let Some(last) = after.iter().position(is_last_user) else { return };
    let access = module.access(value);
    if access.conflicts_with(&module.block_access(&after[..last]))
        || !may_enter(module, &after[last], local, value, &access)
    {
        return;
    }
    ir::replace_expr(&mut after[..=last], &Expr::Local(local), value);
    value.each(&mut |node| {
        if let Expr::Local(copied) = node {
            counts[*copied] += uses - 1;
        }
    });
    block.remove(index);
}

/// A read of memory is not repeated, since another thread may write between the two.
fn may_repeat(module: &Module, value: &Expr) -> bool {
    is_trivial(value) && !value.any(&|node| module.memory(node).is_some())
}

/// Whether the value costs nothing to repeat.
fn is_trivial(value: &Expr) -> bool {
    match value {
        Expr::Literal(_) | Expr::Local(_) | Expr::Global(_) => true,
        Expr::Member(..) | Expr::Swizzle(..) | Expr::Index(..) => value.children().all(is_trivial),
        _ if let Some((ty, parts)) = value.constructor() => {
            ty.width().is_some()
                && (parts.len() == 1 && is_trivial(&parts[0])
                    || parts.iter().all(|part| matches!(part, Expr::Literal(_))))
        }
        _ => false,
    }
}

/// Whether the value may be worked out within the last statement that uses it.
fn may_enter(
    module: &Module,
    statement: &Stmt,
    local: LocalId,
    value: &Expr,
    access: &Access,
) -> bool {
    if statement.is_loop() || statement.blocks().any(|inner| mentions(inner, local) > 0) {
        return may_repeat(module, value)
            && !access.conflicts_with(&module.block_access(std::slice::from_ref(statement)));
    }
    let mut surroundings =
        Surroundings { module, local, access: Access::default(), is_conditional: false };
    for (position, expression) in statement.expressions().enumerate() {
        match statement {
            // The variable that is assigned is written last, and not read.
            Stmt::Assign(_, None, _)
                if position == 0 && matches!(expression, Expr::Local(_) | Expr::Global(_)) => {}
            _ => surroundings.add(expression, false),
        }
        if is_mentioned(expression, local) && expression.depth() + value.depth() > DEPTH_LIMIT {
            return false;
        }
    }
    // A compound assignment may evaluate its target once or twice, so no side effect goes there.
    let is_in_target = matches!(statement, Stmt::Assign(target, ..) if is_mentioned(target, local));
    let must_run = !access.is_pure() || access.needs_neighbours;
    !(access.conflicts_with(&surroundings.access)
        || must_run && (surroundings.is_conditional || is_in_target))
}

/// What else an expression does, in no certain order relative to the temporary's use.
struct Surroundings<'m> {
    module: &'m Module,
    local: LocalId,
    access: Access,
    /// Whether the temporary's use is in an operand that is not always evaluated.
    is_conditional: bool,
}

impl Surroundings<'_> {
    fn add(&mut self, expression: &Expr, is_conditional: bool) {
        if *expression == Expr::Local(self.local) {
            self.is_conditional |= is_conditional;
            return;
        }
        // A call runs after its arguments, so one that takes the value does not disturb it. With
        // further uses elsewhere it still could.
        let is_around_the_use = is_mentioned(expression, self.local);
        if !is_around_the_use {
            self.module.add_node(expression, &mut self.access);
        }
        let branches = matches!(
            expression,
            Expr::Ternary(..) | Expr::Binary(BinaryOp::And | BinaryOp::Or, ..)
        );
        let takers = expression.children().filter(|child| is_mentioned(child, self.local)).count();
        for (position, child) in expression.children().enumerate() {
            if takers > 1 {
                child.each(&mut |node| self.module.add_node(node, &mut self.access));
            }
            self.add(child, is_conditional || branches && position > 0);
        }
    }
}
