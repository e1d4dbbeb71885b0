//! Makes a texture read's offset a constant expression, as every target needs it to be.
//!
//! HLSL needs only that its compiler can work the offset out: from variables that never change, and
//! from the counters of loops that it unrolls.

use std::collections::HashMap;

use ir::{
    Block, Expr, Function, Literal, Local, LocalId, Loop, Module, Obstacle, Operand, Stmt, Target,
    TextureOp,
};

/// One function gets at most this many copies of its loops' bodies.
const UNROLL_LIMIT: usize = 1024;
const HELP: &str = "add it to the coordinate, divided by the texture's size";

/// Unrolls the loops on whose counters an offset depends, and says whether there were any.
pub fn unroll(module: &Module, function: &mut Function) -> bool {
    if offsets(&function.body).is_empty() {
        return false;
    }
    let values = FixedLocals::of(module, &function.body);
    let mut unroller = Unroller { module, values, locals: &mut function.locals, copies: 0 };
    unroller.block(&mut function.body);
    unroller.copies > 0
}

/// Writes out each offset that the target would not take as a constant, and refuses one that is out
/// of the range that HLSL allows.
pub fn settle(
    module: &Module,
    target: &dyn Target,
    function: &mut Function,
) -> Result<(), Obstacle> {
    if offsets(&function.body).is_empty() {
        return Ok(());
    }
    let (values, typing) =
        (FixedLocals::of(module, &function.body), module.typing(&function.locals));
    let mut outcome = Ok(());
    ir::each_expr_mut(&mut function.body, &mut |node| {
        let Expr::Texture(read) = node else { return };
        let Some(offset) = read.get(Operand::Offset) else { return };
        let is_within_reach = |texels: &Literal| (-8.0..8.0).contains(&texels.value());
        match values.evaluate(module, offset) {
            Some(parts) if read.op != TextureOp::Gather && !parts.iter().all(is_within_reach) => {
                let message = "it reads a texture at an offset that is not from -8 to 7";
                outcome = Err(Obstacle::new(message).with_help(HELP));
            }
            _ if target.is_constant(typing, offset) => {}
            Some(parts) => {
                let parts = parts.into_iter().map(Expr::Literal).collect();
                read.set(Operand::Offset, Expr::Construct(typing.of(offset), parts));
            }
            // Direct3D gathers at any offset.
            None if read.op == TextureOp::Gather => {}
            None => {
                let message = "it samples a texture at an offset that is not a constant";
                outcome = Err(Obstacle::new(message).with_help(HELP));
            }
        }
    });
    outcome
}

fn offsets(block: &[Stmt]) -> Vec<&Expr> {
    let mut found = Vec::new();
    ir::each_expr(block, &mut |node| {
        if let Expr::Texture(read) = node
            && read.op != TextureOp::Gather
        {
            found.extend(read.get(Operand::Offset));
        }
    });
    found
}

/// The locals that keep the value with which they are declared.
struct FixedLocals(HashMap<LocalId, Expr>);

impl FixedLocals {
    fn of(module: &Module, block: &[Stmt]) -> FixedLocals {
        let (written, mut values) = (module.written_locals(block), HashMap::new());
        ir::each_stmt(block, &mut |statement| {
            if let Stmt::Declare(local, Some(value)) = statement
                && !written.contains(local)
            {
                values.insert(*local, value.clone());
            }
        });
        FixedLocals(values)
    }

    fn expand(&self, expression: &Expr) -> Expr {
        let mut expanded = expression.clone();
        expanded.each_mut(&mut |node| {
            if let Expr::Local(local) = node
                && let Some(value) = self.0.get(local)
            {
                *node = self.expand(value);
            }
        });
        expanded
    }

    fn evaluate(&self, module: &Module, expression: &Expr) -> Option<Vec<Literal>> {
        let expanded = self.expand(expression);
        let varies = |node: &Expr| match node {
            Expr::Call(id, _) => module[*id].effects.reads_statics,
            other => {
                matches!(other, Expr::Local(_) | Expr::Global(_)) && module.place(other).is_some()
            }
        };
        (!expanded.any(&varies)).then(|| ir::evaluate::scalars_of(module, &expanded).ok())?
    }
}

struct Unroller<'u> {
    module: &'u Module,
    values: FixedLocals,
    locals: &'u mut Vec<Local>,
    copies: usize,
}

impl Unroller<'_> {
    fn block(&mut self, block: &mut Block) {
        for mut statement in std::mem::take(block) {
            if let Stmt::Loop(looped) = &statement
                && let Some((counter, turns)) = self.turns(looped)
            {
                for value in turns {
                    let mut copy = self.copy(&looped.body, counter, value);
                    self.block(&mut copy);
                    block.append(&mut copy);
                }
                continue;
            }
            statement.blocks_mut().for_each(|inner| self.block(inner));
            block.push(statement);
        }
    }

    /// The counter and its values, if an offset depends on it and the loop can be unrolled.
    fn turns(&mut self, looped: &Loop) -> Option<(LocalId, Vec<Literal>)> {
        let ([Stmt::Declare(counter, Some(first))], [Stmt::Assign(stepped, op, step)]) =
            (&looped.start[..], &looped.step[..])
        else {
            return None;
        };
        let depends = |offset: &&Expr| ir::is_mentioned(&self.values.expand(offset), *counter);
        if *stepped != Expr::Local(*counter)
            || !offsets(&looped.body).iter().any(depends)
            || self.module.written_locals(&looped.body).contains(counter)
            || ir::leaves_by(&looped.body, &Stmt::Break)
        {
            return None;
        }
        let next = op.map_or(step.clone(), |op| Expr::binary(op, stepped.clone(), step.clone()));
        let at = |expression: &Expr, value: Literal| {
            let mut expression = expression.clone();
            expression.each_mut(&mut |node| {
                if node == stepped {
                    *node = Expr::Literal(value);
                }
            });
            self.values.evaluate(self.module, &expression)?.pop()
        };
        let [mut value] = self.values.evaluate(self.module, first)?[..] else { return None };
        let mut turns = Vec::new();
        while at(looped.condition.as_ref()?, value)? == Literal::Bool(true) {
            if self.copies + turns.len() == UNROLL_LIMIT {
                return None;
            }
            turns.push(value);
            value = at(&next, value)?;
        }
        self.copies += turns.len().max(1);
        Some((*counter, turns))
    }

    /// Writes out one turn of a loop, with locals of its own.
    fn copy(&mut self, body: &Block, counter: LocalId, value: Literal) -> Block {
        let mut copy = ir::copy_with_own_locals(body, self.locals);
        ir::replace_expr(&mut copy, &Expr::Local(counter), &Expr::Literal(value));
        self.values.0.extend(FixedLocals::of(self.module, &copy).0);
        match ir::leaves_by(&copy, &Stmt::Continue) {
            true => vec![Stmt::DoWhile(copy, Expr::bool(false))],
            false => copy,
        }
    }
}
