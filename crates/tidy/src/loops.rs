//! Recovers `for`, `while` and `do` from the `for (;;)` that SPIRV-Cross falls back on.

use ir::{Block, Expr, Function, Loop, Stmt, is_mentioned, leaves_by, mentions, negate};

use crate::Context;

/// Puts each loop's start in front of it, where the other steps treat it like any statement.
pub fn hoist_starts(function: &mut Function) {
    ir::each_position_backwards(&mut function.body, |block, index| {
        if let Stmt::Loop(looped) = &mut block[index] {
            let start = std::mem::take(&mut looped.start);
            block.splice(index..index, start);
        }
    });
}

pub fn recover(Context { module, .. }: Context, function: &mut Function) {
    let typing = module.typing(&function.locals);
    ir::each_block_mut(&mut function.body, &mut |block| {
        for statement in block {
            let Stmt::Loop(looped) = statement else { continue };
            if let Some(Stmt::If(condition, then, otherwise)) = looped.body.last_mut()
                && looped.condition.is_none()
                && otherwise[..] == [Stmt::Break]
            {
                // The test comes first, and the rest of the body follows it.
                let rest = std::mem::take(then);
                *condition = negate(condition.take(), typing);
                std::mem::swap(then, otherwise);
                looped.body.extend(rest);
            }
            if let [Stmt::If(condition, then, otherwise), ..] = &mut looped.body[..]
                && looped.condition.is_none()
                && then[..] == [Stmt::Break]
                && otherwise.is_empty()
            {
                looped.condition = Some(negate(condition.take(), typing));
                looped.body.remove(0);
            }
            looped.body.pop_if(|last| *last == Stmt::Continue);
            recover_step(looped);
            if let Some(Stmt::If(condition, then, otherwise)) = looped.body.last()
                && looped.condition.is_none()
                && looped.step.is_empty()
                && then[..] == [Stmt::Break]
                && otherwise.is_empty()
                && !uses_own_local(&looped.body, condition)
                && !leaves_by(&looped.body, &Stmt::Continue)
            {
                let condition = negate(condition.clone(), typing);
                looped.body.pop();
                *statement = Stmt::DoWhile(std::mem::take(&mut looped.body), condition);
            }
        }
    });
}

fn uses_own_local(body: &Block, expression: &Expr) -> bool {
    body.iter().any(|statement| matches!(statement, Stmt::Declare(local, _) if is_mentioned(expression, *local)))
}

/// Whether every `continue` of this loop comes straight after `step`.
fn continues_after(block: &Block, step: &Stmt) -> bool {
    block.iter().enumerate().all(|(index, statement)| match statement {
        Stmt::Continue => block[..index].last() == Some(step),
        other => other.is_loop() || other.blocks().all(|inner| continues_after(inner, step)),
    })
}

/// Moves a loop's step into its header. SPIRV-Cross writes it at the body's end and before each `continue`.
fn recover_step(looped: &mut Loop) {
    fn remove_copies(block: &mut Block) {
        for statement in block.iter_mut().filter(|statement| !statement.is_loop()) {
            statement.blocks_mut().for_each(remove_copies);
        }
        if let Some(index) = block.iter().position(|statement| *statement == Stmt::Continue) {
            block.remove(index - 1);
        }
    }
    let (Some(condition), Some(step @ Stmt::Assign(Expr::Local(counter), Some(_), amount))) =
        (&looped.condition, looped.body.last())
    else {
        return;
    };
    let is_counter =
        looped.step.is_empty() && looped.body.len() > 1 && is_mentioned(condition, *counter);
    if is_counter && !uses_own_local(&looped.body, amount) && continues_after(&looped.body, step) {
        looped.step.extend(looped.body.pop());
        remove_copies(&mut looped.body);
    }
}

/// Moves the counters' declarations into each `for`, and other declarations out of its step.
pub fn form_headers(function: &mut Function) {
    let locals = &function.locals;
    ir::each_block_mut(&mut function.body, &mut |block| {
        let mut index = block.len();
        while index > 0 {
            index -= 1;
            let (before, [Stmt::Loop(looped), after @ ..]) = block.split_at_mut(index) else {
                continue;
            };
            let hoisted = flatten_step(looped);
            let counter_type = |statement: &Stmt| match statement {
                Stmt::Declare(local, Some(_)) if mentions(after, *local) == 0 => {
                    let is_stepped = looped.step.iter().any(|step| matches!(step, Stmt::Assign(Expr::Local(target), ..) if target == local));
                    Some(&locals[*local].ty).filter(|ty| is_stepped && ty.scalar().is_some())
                }
                _ => None,
            };
            let first = before.last().and_then(counter_type);
            let is_alike = |statement: &&Stmt| first.is_some() && counter_type(statement) == first;
            let count = before.iter().rev().take_while(is_alike).count();
            looped.start = before[index - count..].to_vec();
            block.splice(index - count..index, hoisted);
            index -= count;
        }
    });
}

/// Leaves only assignments and calls in the step, and returns the declarations that they need.
fn flatten_step(looped: &mut Loop) -> Block {
    let mut hoisted = Vec::new();
    for statement in std::mem::take(&mut looped.step) {
        match statement {
            Stmt::Declare(local, value) => {
                hoisted.push(Stmt::Declare(local, None));
                looped
                    .step
                    .extend(value.map(|value| Stmt::Assign(Expr::Local(local), None, value)));
            }
            other => looped.step.push(other),
        }
    }
    let always = Expr::bool(true);
    if looped.condition.as_ref().is_none_or(|condition| *condition == always) {
        looped.condition = looped.step.is_empty().then_some(always);
    }
    hoisted
}
