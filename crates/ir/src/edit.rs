//! Walks that change code, and that may refuse it.

use crate::{Block, Expr, Function, FunctionId, Id, Obstacle, Program, Stmt};

/// Visits every statement, those of inner blocks first.
pub fn each_stmt_mut(block: &mut Block, visit: &mut impl FnMut(&mut Stmt)) {
    crate::each_block_mut(block, &mut |block| block.iter_mut().for_each(&mut *visit));
}

/// Visits the expressions, operands first, until one visit fails.
pub fn try_each_expr_mut(
    block: &mut [Stmt],
    visit: &mut impl FnMut(&mut Expr) -> Result<(), Obstacle>,
) -> Result<(), Obstacle> {
    let mut outcome = Ok(());
    crate::each_expr_mut(block, &mut |node| {
        if outcome.is_ok() {
            outcome = visit(node);
        }
    });
    outcome
}

/// Puts `new` wherever the code has `old`.
pub fn replace_expr(block: &mut [Stmt], old: &Expr, new: &Expr) {
    crate::each_expr_mut(block, &mut |node| {
        if node == old {
            *node = new.clone();
        }
    });
}

impl<'s> Program<'s> {
    /// Edits each function, which is out of the module meanwhile, and refuses it if the edit fails.
    pub fn edit_functions(
        &mut self,
        mut edit: impl FnMut(&mut Program<'s>, FunctionId, &mut Function) -> Result<(), Obstacle>,
    ) {
        for id in self.module.functions.ids() {
            let Some(mut function) = self.module.functions.remove(id) else { continue };
            let outcome = edit(self, id, &mut function);
            self.module.functions.insert(id, function);
            outcome.unwrap_or_else(|obstacle| self.refuse_for(id, obstacle));
        }
    }

    /// Checks every declaration, and then refuses those that have failed.
    pub fn refuse_failing(&mut self, check: impl Fn(&Program, Id) -> Result<(), Obstacle>) {
        let ids = self.module.ids().into_iter();
        let failures = Vec::from_iter(ids.filter_map(|id| Some((id, check(self, id).err()?))));
        failures.into_iter().for_each(|(id, obstacle)| self.refuse_for(id, obstacle));
    }
}
