//! Keeps Direct3D's result where a target's own is undefined or differs.
//!
//! The bare builtin stays wherever [`crate::values`] shows that it agrees, so `max(x, 0)` of a
//! parameter is `max`, and `saturate(a / b)` is a helper.

mod builtins;
mod code;
mod constants;
pub mod loads;
mod operators;

use std::cell::RefCell;

use ir::{
    BinaryOp, Builtin, Expr, Function, Id, Local, Module, Obstacle, Program, Stmt, Target, Typing,
};
use model::Scalar;

use crate::helpers::{Helper, IS_NAN, Lower};
use crate::values::{Strictness, ValueFacts, Values};

/// Works out the facts that [`run`] needs, or None if the code has nothing that could differ. It
/// changes only `function`, so many can be examined side by side.
///
/// This runs after `tidy`. `function` is the body of `owner`, or its initialiser or a default argument.
pub fn examine(
    module: &Module,
    values: &Values,
    owner: Id,
    function: &mut Function,
    strictness: Strictness,
) -> Option<ValueFacts> {
    if !may_differ(module.typing(&function.locals), &function.body) {
        return None;
    }
    let facts = values.facts(module, owner, function, strictness);
    if strictness != Strictness::Relaxed && operators::spell_divisions(module, &facts, function) {
        return Some(values.facts(module, owner, function, strictness));
    }
    Some(facts)
}

/// Puts in the helpers, before the target's lowering. The body must be as [`examine`] left it.
pub fn run(
    program: &mut Program,
    target: &mut dyn Target,
    facts: ValueFacts,
    owner: Id,
    function: &mut Function,
    strictness: Strictness,
) -> Result<(), Obstacle> {
    let (offers, target) = (target.offers(), RefCell::new(target));
    let in_target: Lower = &|program, helper| target.borrow_mut().lower(program, owner, helper);
    let declared = owner.function().and_then(|id| program.declared(id));
    let mut pass = Mender {
        program,
        locals: &function.locals,
        const_locals: declared.map_or(&[], |declared| &declared.const_locals),
        facts,
        offers,
        is_relaxed: strictness == Strictness::Relaxed,
        lower: &|program, helper| lower_helper(program, helper, in_target),
        outcome: Ok(()),
    };
    ir::each_expr_mut(&mut function.body, &mut |node| pass.visit(node));
    pass.outcome
}

/// Whether the code has anything that is worth the analysis.
fn may_differ(typing: Typing, body: &[Stmt]) -> bool {
    let divides = |op| matches!(op, BinaryOp::Divide | BinaryOp::Remainder);
    let is_unsigned = |operand: &Expr| typing.of(operand).scalar() == Some(Scalar::Uint);
    let assigns_quotient =
        |it: &Stmt| matches!(it, Stmt::Assign(_, Some(op), by) if divides(*op) && is_unsigned(by));
    let is_suspect = |node: &Expr| match node {
        Expr::Builtin(..) | Expr::Texture(_) | Expr::Binary(BinaryOp::NotEqual, ..) => true,
        Expr::Binary(op, _, divisor) => divides(*op) && is_unsigned(divisor),
        _ => node.constructor().is_some_and(|(ty, _)| ty.scalar() != Some(Scalar::Float)),
    };
    ir::any_expr(body, &is_suspect) || ir::any_stmt(body, &assigns_quotient)
}

fn lower_helper(
    program: &mut Program,
    helper: &mut Function,
    lower: Lower,
) -> Result<(), Obstacle> {
    ir::try_each_expr_mut(&mut helper.body, &mut |node| match node {
        Expr::Builtin(Builtin::IsNan, _) => IS_NAN.replace(program, &helper.locals, node, 1, lower),
        _ => Ok(()),
    })?;
    lower(program, helper)
}

/// Puts in the helpers. It visits operands first, and leaves each in its place, where [`ValueFacts`] knows it.
struct Mender<'p, 's> {
    program: &'p mut Program<'s>,
    locals: &'p [Local],
    /// The names that the source declares `const`.
    const_locals: &'p [String],
    facts: ValueFacts,
    offers: ir::Offers,
    is_relaxed: bool,
    lower: Lower<'p>,
    outcome: Result<(), Obstacle>,
}

impl Mender<'_, '_> {
    fn typing(&self) -> Typing<'_> {
        self.program.module.typing(self.locals)
    }

    fn visit(&mut self, node: &mut Expr) {
        if !node.children().next().is_some_and(|first| self.facts.is_reached(first)) {
            return;
        }
        match node {
            &mut Expr::Builtin(builtin, _) => match self.folded(builtin, node) {
                Some(value) => *node = value,
                None => self.builtin(builtin, node),
            },
            _ if self.is_relaxed => {}
            &mut Expr::Binary(op, ..) => self.operator(op, node),
            Expr::Construct(..) | Expr::Convert(..) | Expr::Splat(..) => self.conversion(node),
            Expr::Texture(read) => {
                if let Some(helper) = loads::prepare(read, self.typing(), self.offers) {
                    self.call(helper, node);
                }
            }
            _ => {}
        }
    }

    /// Replaces a node with a helper that takes all of its operands.
    fn call(&mut self, helper: Helper, node: &mut Expr) {
        self.call_with(helper, node, node.children().count());
    }

    fn call_with(&mut self, helper: Helper, node: &mut Expr, arity: usize) {
        if let Err(obstacle) = helper.replace(self.program, self.locals, node, arity, self.lower) {
            self.outcome = Err(obstacle);
        }
    }

    /// Passes a value through a helper whose result has as many components, of that kind.
    fn wrap(&mut self, helper: Helper, value: &mut Expr, scalar: Scalar) {
        let width = self.typing().of(value).width().unwrap_or(1);
        *value = value.take().converted(ir::Type::with_width(scalar, width));
        self.call(helper, value);
    }
}
