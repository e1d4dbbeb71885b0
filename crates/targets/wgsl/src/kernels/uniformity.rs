//! Finds a barrier that the threads of a workgroup may not reach together.
//!
//! It follows the analysis in WGSL's specification, which Tint runs and naga does not, and is never
//! more lenient. Beyond that it tells a condition that does vary from one that only seems to.

use std::collections::HashMap;

use ir::{BinaryOp, Builtin, Expr, Function, FunctionId, GlobalId, Loop, Module, Stmt, Storage};
use model::Scalar;

use super::values::{Sameness, Spread};
use crate::constants::components;

/// An expression of a function, by its address.
pub type Site = (FunctionId, *const Expr);

/// Whether all threads are at one place in the code.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Control {
    pub level: Spread,
    /// The first condition that has that level.
    pub cause: Option<Site>,
}

impl Control {
    fn or(self, other: Control) -> Control {
        if other.level > self.level { other } else { self }
    }
}

pub struct DivergentBarrier {
    pub barrier: Site,
    pub control: Control,
}

/// The first barrier that threads may not reach together, if all of them call `root` alike.
/// `is_vote` tells the functions that make an agreed value uniform.
pub fn find(
    module: &Module,
    root: FunctionId,
    is_vote: &dyn Fn(FunctionId) -> bool,
) -> Option<DivergentBarrier> {
    let size = super::size(module, &module[root]).unwrap_or_default();
    let mut analysis =
        Analysis { module, is_vote, size, statics: HashMap::new(), calls: HashMap::new() };
    let arguments = vec![Sameness::UNIFORM; module[root].parameters.len()];
    loop {
        let known = analysis.statics.clone();
        analysis.calls.clear();
        let finding = analysis.call(root, arguments.clone(), Control::default()).err();
        if finding.is_some() || analysis.statics == known {
            return finding;
        }
    }
}

struct Analysis<'a> {
    module: &'a Module,
    is_vote: &'a dyn Fn(FunctionId) -> bool,
    size: [u32; 3],
    /// The least uniform level that is ever written to each `static`.
    statics: HashMap<GlobalId, Spread>,
    calls: HashMap<(FunctionId, Vec<Sameness>, Control), Returned>,
}

/// A call's result, and what it leaves in each parameter.
#[derive(Clone)]
struct Returned {
    result: Sameness,
    parameters: Vec<Sameness>,
}

type Found<T> = Result<T, DivergentBarrier>;

#[derive(Clone, Default, PartialEq)]
struct ThreadState {
    /// How far threads agree on each local. None at a place that no thread reaches.
    locals: Option<Vec<Sameness>>,
    control: Control,
}

impl ThreadState {
    fn merge(&mut self, other: &ThreadState) {
        self.control = self.control.or(other.control);
        match (&mut self.locals, &other.locals) {
            (Some(own), Some(theirs)) => own.iter_mut().zip(theirs).for_each(|(a, b)| *a = a.or(b)),
            (None, theirs) => self.locals.clone_from(theirs),
            (Some(_), None) => {}
        }
    }

    /// Moves the threads that are here to `target`.
    fn jump(&mut self, target: &mut ThreadState) {
        target.merge(self);
        self.locals = None;
    }
}

impl Analysis<'_> {
    fn call(
        &mut self,
        id: FunctionId,
        arguments: Vec<Sameness>,
        control: Control,
    ) -> Found<Returned> {
        let key = (id, arguments, control);
        if let Some(outcome) = self.calls.get(&key) {
            return Ok(outcome.clone());
        }
        let function = &self.module[id];
        let mut locals = vec![Sameness::UNIFORM; function.locals.len()];
        for (parameter, value) in function.parameters.iter().zip(&key.1) {
            locals[parameter.local] = value.clone();
        }
        let (breaks, continues, returns) = Default::default();
        let state = ThreadState { locals: Some(locals), control };
        let mut walk =
            Walk { analysis: self, id, function, state, breaks, continues, returns, result: None };
        walk.block(&function.body)?;
        walk.state.jump(&mut walk.returns);
        let left = |local: usize| {
            walk.returns.locals.as_ref().map_or(Sameness::UNIFORM, |all| all[local].clone())
        };
        let parameters =
            function.parameters.iter().map(|parameter| left(parameter.local)).collect();
        let outcome = Returned { result: walk.result.unwrap_or(Sameness::UNIFORM), parameters };
        self.calls.insert(key, outcome.clone());
        Ok(outcome)
    }
}

/// One pass through one function.
struct Walk<'w, 'a> {
    analysis: &'w mut Analysis<'a>,
    id: FunctionId,
    function: &'a Function,
    state: ThreadState,
    /// The threads that have taken each kind of jump.
    breaks: ThreadState,
    continues: ThreadState,
    returns: ThreadState,
    result: Option<Sameness>,
}

impl Walk<'_, '_> {
    fn block(&mut self, block: &[Stmt]) -> Found<()> {
        block.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Stmt) -> Found<()> {
        let before = self.state.control;
        match statement {
            Stmt::Declare(local, value) => {
                let value =
                    value.as_ref().map_or(Ok(Sameness::UNIFORM), |value| self.value(value))?;
                self.assign(&Expr::Local(*local), value)?;
            }
            Stmt::Assign(target, op, value) => {
                let mut value = self.value(value)?;
                if op.is_some() {
                    value = Sameness::Whole(value.level().max(self.value(target)?.level()));
                }
                self.assign(target, value)?;
            }
            Stmt::Evaluate(value) => drop(self.value(value)?),
            Stmt::If(condition, then, otherwise) => {
                self.branch_on(condition)?;
                let start = self.state.clone();
                self.block(then)?;
                let first = std::mem::replace(&mut self.state, start);
                self.block(otherwise)?;
                self.state.merge(&first);
            }
            Stmt::Switch(selector, cases) => {
                self.branch_on(selector)?;
                let (start, outer) = (self.state.clone(), std::mem::take(&mut self.breaks));
                self.breaks.merge(&start);
                for case in cases {
                    self.state = start.clone();
                    self.block(&case.body)?;
                    self.state.jump(&mut self.breaks);
                }
                self.state = std::mem::replace(&mut self.breaks, outer);
            }
            Stmt::Loop(Loop { start, condition, step, body }) => {
                self.block(start)?;
                self.looped([condition.as_ref(), None], body, step)?;
            }
            Stmt::DoWhile(body, condition) => self.looped([None, Some(condition)], body, &[])?,
            Stmt::Return(value) => {
                if let Some(value) = value {
                    let value = self.value(value)?.raised(before.level);
                    self.result =
                        Some(self.result.as_ref().map_or(value.clone(), |it| it.or(&value)));
                }
                self.state.jump(&mut self.returns);
            }
            Stmt::Break => self.state.jump(&mut self.breaks),
            Stmt::Continue => self.state.jump(&mut self.continues),
            Stmt::Discard | Stmt::Note(_) => {}
        }
        // The threads meet again after a statement that none of them can jump out of.
        if !may_jump_out(statement) {
            self.state.control = before;
        }
        Ok(())
    }

    /// Follows a loop until it settles. `tests` has the conditions before the body and after it.
    fn looped(&mut self, tests: [Option<&Expr>; 2], body: &[Stmt], step: &[Stmt]) -> Found<()> {
        let outer = (std::mem::take(&mut self.breaks), std::mem::take(&mut self.continues));
        let mut head = self.state.clone();
        loop {
            self.test(tests[0])?;
            self.block(body)?;
            self.state.merge(&self.continues);
            self.block(step)?;
            self.test(tests[1])?;
            self.state.merge(&head);
            if self.state == head {
                break;
            }
            head = self.state.clone();
        }
        self.state = std::mem::replace(&mut self.breaks, outer.0);
        self.state.control = self.state.control.or(head.control);
        self.continues = outer.1;
        Ok(())
    }

    fn test(&mut self, condition: Option<&Expr>) -> Found<()> {
        if let Some(condition) = condition {
            self.branch_on(condition)?;
            self.breaks.merge(&self.state);
        }
        Ok(())
    }

    fn branch_on(&mut self, condition: &Expr) -> Found<Spread> {
        let level = self.value(condition)?.level();
        let cause = Some((self.id, std::ptr::from_ref(condition)));
        self.state.control = self.state.control.or(Control { level, cause });
        Ok(level)
    }

    fn assign(&mut self, target: &Expr, value: Sameness) -> Found<()> {
        let mut value = value.raised(self.state.control.level);
        if target.root() != target {
            let mut whole = target;
            let mut level = value.level().max(self.value(target.root())?.level());
            while let Some(base) = whole.children().next() {
                level = level.max(self.worst(whole.children().skip(1))?);
                whole = base;
            }
            value = Sameness::Whole(level);
        }
        match (target.root(), &mut self.state.locals) {
            (Expr::Local(local), Some(locals)) => locals[*local] = value,
            (Expr::Global(id), _) if self.analysis.module[*id].storage == Storage::Static => {
                let worst = self.analysis.statics.entry(*id).or_default();
                *worst = value.level().max(*worst);
            }
            _ => {}
        }
        Ok(())
    }

    fn worst<'e>(&mut self, mut operands: impl Iterator<Item = &'e Expr>) -> Found<Spread> {
        operands.try_fold(Spread::Uniform, |worst, it| Ok(worst.max(self.value(it)?.level())))
    }

    fn require_uniform(&self, barrier: &Expr) -> Found<()> {
        match self.state.control {
            Control { level: Spread::Uniform, .. } => Ok(()),
            control => {
                Err(DivergentBarrier { barrier: (self.id, std::ptr::from_ref(barrier)), control })
            }
        }
    }

    fn value(&mut self, node: &Expr) -> Found<Sameness> {
        let module = self.analysis.module;
        Ok(match node {
            Expr::Local(local) => {
                self.state.locals.as_ref().map_or(Sameness::UNIFORM, |all| all[*local].clone())
            }
            Expr::Global(id) => Sameness::Whole(match module[*id].storage {
                Storage::Constant | Storage::Uniform => Spread::Uniform,
                Storage::Resource(kind) if !kind.is_writable() => Spread::Uniform,
                Storage::Resource(_) | Storage::Workgroup => Spread::Agreed,
                Storage::Static => self
                    .analysis
                    .statics
                    .get(id)
                    .map_or(Spread::Agreed, |&it| it.max(Spread::Agreed)),
            }),
            Expr::Call(id, arguments) => self.call(node, *id, arguments)?,
            Expr::Builtin(builtin, _) if builtin.is_collective() => {
                self.collective(node, *builtin)?
            }
            Expr::Worded(inner, _) => self.value(inner)?,
            Expr::Convert(ty, inner) if matches!(ty.scalar(), Some(Scalar::Int | Scalar::Uint)) => {
                self.value(inner)?
            }
            Expr::Member(base, index) => self.value(base)?.part(*index),
            Expr::Swizzle(base, lanes) => match (self.value(base)?, &lanes[..]) {
                (vector, &[lane]) => vector.part(lane.into()),
                (vector, _) => {
                    Sameness::Parts(lanes.iter().map(|&lane| vector.part(lane.into())).collect())
                }
            },
            Expr::Construct(ir::Type::Struct(_), parts) if !parts.is_empty() => {
                Sameness::Parts(parts.iter().map(|part| self.value(part)).collect::<Found<_>>()?)
            }
            Expr::Binary(op, left, right) if op.is_logical() => {
                let before = self.state.clone();
                let level = self.branch_on(left)?.max(self.value(right)?.level());
                self.state.merge(&before);
                self.state.control = before.control;
                Sameness::Whole(level)
            }
            Expr::Binary(op @ (BinaryOp::Divide | BinaryOp::ShiftRight), left, right)
                if let constants @ [_, ..] = &components(module, right)[..] =>
            {
                let divisor =
                    |bits: u32| if *op == BinaryOp::Divide { bits } else { 1 << (bits % 32) };
                let is_whole =
                    module.typing(&self.function.locals).of(left).scalar() != Some(Scalar::Float);
                let divisors =
                    constants.iter().map(|it| if is_whole { divisor(it.bits()) } else { 1 });
                self.value(left)?.divided(&Vec::from_iter(divisors))
            }
            _ => Sameness::Whole(self.worst(node.children())?),
        })
    }

    fn call(&mut self, node: &Expr, id: FunctionId, arguments: &[Expr]) -> Found<Sameness> {
        let values = arguments.iter().map(|it| self.value(it)).collect::<Found<Vec<_>>>()?;
        if (self.analysis.is_vote)(id) {
            self.require_uniform(node)?;
            let varies = values[0].level() == Spread::Varying;
            return Ok(Sameness::Whole(if varies { Spread::Varying } else { Spread::Uniform }));
        }
        let outcome = self.analysis.call(id, values, self.state.control)?;
        for (index, output) in self.analysis.module.outputs(node) {
            self.assign(output, outcome.parameters[index].clone())?;
        }
        Ok(outcome.result)
    }

    fn collective(&mut self, node: &Expr, builtin: Builtin) -> Found<Sameness> {
        let operands = self.worst(node.children())?;
        if builtin.is_barrier() {
            self.require_uniform(node)?;
        }
        Ok(match builtin {
            Builtin::DispatchThreadId | Builtin::GroupThreadId => {
                Sameness::Parts(self.analysis.size.map(Sameness::id).into())
            }
            Builtin::GroupIndex => Sameness::id(self.analysis.size.iter().product()),
            Builtin::GroupId | Builtin::LaneCount | Builtin::ElementCount => Sameness::UNIFORM,
            Builtin::Extent2 | Builtin::Extent3 => Sameness::UNIFORM,
            Builtin::AtomicLoad | Builtin::LoadTexel => Sameness::Whole(operands),
            _ => Sameness::Whole(Spread::Varying),
        })
    }
}

fn may_jump_out(statement: &Stmt) -> bool {
    let own = std::slice::from_ref(statement);
    let returns = ir::any_stmt(own, &|inner| matches!(inner, Stmt::Return(_)));
    returns || ir::leaves_by(own, &Stmt::Break) || ir::leaves_by(own, &Stmt::Continue)
}
