//! What a call of one function gives.

use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use ir::{Expr, Function, Module, Stmt};

use super::Values;
use super::range::Range;
use super::statements::{CallOutcome, Follower, parameters};
use super::value::Ranges;

/// A function that costs no more than this many nodes, with its callees, is followed at each call.
const SMALL: usize = 300;
/// The factor by which a loop raises the cost of following a function.
const ROUNDS_OF_A_LOOP: usize = 4;

pub struct Callee {
    /// The code as `lift` left it, since the passes change the module's.
    code: Function,
    /// The cost of following the code, in nodes. None for a function that is not small.
    cost: Option<usize>,
    /// Each outcome so far, by whether overflows were allowed for and by the arguments' bits.
    /// Most calls repeat an earlier one.
    outcomes: Mutex<HashMap<Vec<u64>, CallOutcome>>,
}

impl Callee {
    /// `values` has the functions that this one calls.
    pub fn new(values: &Values, module: &Module, code: &Function) -> Callee {
        let rounds = if ir::any_stmt(&code.body, &Stmt::is_loop) { ROUNDS_OF_A_LOOP } else { 1 };
        let (mut cost, mut is_recursive) = (code.locals.len(), false);
        ir::each_expr(&code.body, &mut |node| {
            cost += 1;
            match node {
                Expr::Call(id, _) if let Some(callee) = values.callees.get(id) => {
                    cost += callee.cost.unwrap_or(0)
                }
                // A callee that is not known yet is part of a recursion, which is refused later.
                Expr::Call(id, _) => is_recursive |= !values.externs.contains(id),
                _ => {}
            }
        });
        let cost = Some(cost * rounds).filter(|&cost| cost <= SMALL && !is_recursive);
        let callee = Callee { code: code.clone(), cost, outcomes: Mutex::default() };
        if is_recursive {
            // Once the rest of the recursion is known, following this function would never end.
            for is_finite in [true, false] {
                callee.summary(values, module, is_finite);
            }
        }
        callee
    }

    pub fn is_small(&self) -> bool {
        self.cost.is_some()
    }

    /// What the function gives for all finite arguments, or else for any. That stands for every
    /// call of a large function.
    pub fn summary(&self, values: &Values, module: &Module, is_finite: bool) -> CallOutcome {
        let each = if is_finite { Range::finite } else { Range::any };
        self.outcome(values, module, &parameters(module, &self.code, each), !is_finite)
    }

    pub fn outcome(
        &self,
        values: &Values,
        module: &Module,
        arguments: &[Ranges],
        overflows: bool,
    ) -> CallOutcome {
        let outcomes = || self.outcomes.lock().unwrap_or_else(PoisonError::into_inner);
        let mut call = vec![overflows.into()];
        arguments.iter().for_each(|argument| argument.add_bits(&mut call));
        let known = outcomes().get(&call).cloned();
        known.unwrap_or_else(|| {
            let outcome = Follower::new(values, module, &self.code, overflows).complete(arguments);
            outcomes().insert(call, outcome.clone());
            outcome
        })
    }
}
