//! Follows a function's statements, and keeps what each local can be at the point reached.
//!
//! No state is ever copied: a branch notes its changes on a trail, and takes them back. A loop is
//! not repeated by itself, which would multiply with its nesting. It remembers what it assigns,
//! and the whole function is followed again until no loop learns more.

use std::collections::BTreeMap;

use foldhash::HashMap;
use ir::{Expr, Function, LocalId, Module, Stmt, Type};
use model::Scalar;

use super::arithmetic::Arithmetic;
use super::conditions::Assumptions;
use super::range::{Range, Sources};
use super::value::Ranges;
use super::{Address, ValueFacts, Values, address};

/// After this many rounds, whatever a loop assigns may be anything.
const PATIENCE: usize = 8;

pub type Changes = BTreeMap<LocalId, Ranges>;

/// What a function gives to its caller.
#[derive(Clone)]
pub struct CallOutcome {
    /// The result, and then the last value of each parameter. Empty if the function never returns.
    pub values: Vec<Ranges>,
    /// The sources of the NaNs that the function tells from numbers.
    pub watched: Sources,
}

impl CallOutcome {
    pub fn sources(&self) -> Sources {
        self.values.iter().fold(0, |sources, value| sources | value.hull().nans)
    }
}

pub struct Follower<'r> {
    pub values: &'r Values,
    pub module: &'r Module,
    pub function: &'r Function,
    pub rules: Arithmetic,
    /// Whether an open macro is taken to have its default.
    pub takes_defaults: bool,
    /// The facts being gathered. None while a callee is followed for its caller's sake.
    pub facts: Option<ValueFacts>,
    pub outcome: CallOutcome,
    /// What each local can be. One that is not declared yet is unknown.
    pub locals: Vec<Ranges>,
    /// The number of assignments so far.
    pub writes: usize,
    /// The earlier value of each local that changed.
    trail: Vec<(LocalId, Ranges)>,
    /// For each loop or case around the point reached, all that it has assigned to each local.
    assigned: Vec<Changes>,
    /// For each loop, what earlier rounds have found it to assign.
    loops: HashMap<Address, Changes>,
    round: usize,
    has_learnt: bool,
}

/// The parameters other than textures and samplers, which targets add and remove.
pub fn value_parameters(function: &Function) -> impl Iterator<Item = (&ir::Parameter, &Type)> {
    let all = function.parameters.iter().zip(function.parameter_types());
    all.filter(|(_, ty)| !matches!(ty, Type::Opaque(_)))
}

/// A value for each of the [`value_parameters`], whose numbers are as `each` says for their kind.
pub fn parameters(module: &Module, function: &Function, each: fn(Scalar) -> Range) -> Vec<Ranges> {
    value_parameters(function).map(|(_, ty)| Ranges::filled(module, ty, &each)).collect()
}

impl<'r> Follower<'r> {
    pub fn new(
        values: &'r Values,
        module: &'r Module,
        function: &'r Function,
        overflows: bool,
    ) -> Follower<'r> {
        Follower {
            values,
            module,
            function,
            rules: Arithmetic { overflows },
            takes_defaults: false,
            facts: None,
            outcome: CallOutcome { values: Vec::new(), watched: 0 },
            locals: Vec::new(),
            writes: 0,
            trail: Vec::new(),
            assigned: Vec::new(),
            loops: HashMap::default(),
            round: 0,
            has_learnt: false,
        }
    }

    /// Follows the function until its loops settle. `arguments` are those of the [`value_parameters`].
    pub fn complete(&mut self, arguments: &[Ranges]) -> CallOutcome {
        let function = self.function;
        loop {
            self.locals = vec![Ranges::Unknown; function.locals.len()];
            for ((parameter, _), argument) in value_parameters(function).zip(arguments) {
                self.locals[parameter.local] = argument.clone();
            }
            self.trail.clear();
            self.outcome.values.clear();
            if let Some(facts) = &mut self.facts {
                facts.calls.clear();
                facts.stores.clear();
            }
            if self.block(&function.body) {
                self.leave(Ranges::filled(self.module, &function.result, &Range::empty));
            }
            self.round += 1;
            if !std::mem::take(&mut self.has_learnt) {
                return self.outcome.clone();
            }
        }
    }

    /// Changes what is known of a local, without counting that as an assignment.
    pub fn set(&mut self, local: LocalId, value: Ranges) {
        self.trail.push((local, std::mem::replace(&mut self.locals[local], value)));
    }

    pub fn assign(&mut self, local: LocalId, value: Ranges) {
        self.writes += 1;
        if let Some(assigned) = self.assigned.last_mut() {
            assigned
                .entry(local)
                .and_modify(|all| *all = all.join(&value))
                .or_insert(value.clone());
        }
        self.set(local, value);
    }

    /// Follows code that runs only if `assumptions` hold, and takes back its changes.
    pub fn arm<T>(
        &mut self,
        assumptions: &Assumptions,
        follow: impl FnOnce(&mut Self) -> T,
    ) -> (T, Changes) {
        let mark = self.trail.len();
        self.assume(assumptions);
        let (result, mut changes) = (follow(self), Changes::new());
        for (local, earlier) in self.trail.drain(mark..).rev() {
            changes.entry(local).or_insert(std::mem::replace(&mut self.locals[local], earlier));
        }
        (result, changes)
    }

    /// Joins the changes of these arms, to go on from where they meet.
    pub fn merge(&mut self, arms: &[Changes]) {
        let mut merged = Changes::new();
        for &local in arms.iter().flat_map(Changes::keys) {
            merged.entry(local).or_insert_with(|| {
                let ends = arms.iter().map(|arm| arm.get(&local).unwrap_or(&self.locals[local]));
                ends.cloned().reduce(|a, b| a.join(&b)).unwrap_or(Ranges::Unknown)
            });
        }
        merged.into_iter().for_each(|(local, value)| self.set(local, value));
    }

    /// Follows code that may be left at any point. Returns what that adds to the outer locals.
    fn partly(&mut self, follow: impl FnOnce(&mut Self)) -> Changes {
        self.assigned.push(Changes::new());
        self.arm(&Assumptions::new(), follow);
        let mut assigned = self.assigned.pop().unwrap_or_default();
        assigned.retain(|&local, _| self.locals[local] != Ranges::Unknown);
        assigned.iter_mut().for_each(|(&local, value)| *value = self.locals[local].join(value));
        assigned
    }

    /// Follows a block from which a `break` or a `continue` leads to the next point.
    fn leavable(&mut self, block: &[Stmt]) {
        let changes = self.partly(|run| _ = run.block(block));
        changes.into_iter().for_each(|(local, value)| self.assign(local, value));
    }

    /// Follows a block, and returns whether its end can be reached.
    fn block(&mut self, block: &[Stmt]) -> bool {
        block.iter().all(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Stmt) -> bool {
        match statement {
            Stmt::Declare(local, value) => {
                let ty = &self.function.locals[*local].ty;
                let value = match value {
                    Some(value) => self.value(value),
                    None => Ranges::filled(self.module, ty, &Range::empty),
                };
                self.set(*local, value);
            }
            Stmt::Assign(target, op, source) => {
                let (mut value, old) = (self.value(source), self.value(target));
                if let Some(op) = op {
                    value = self.binary(*op, [target, source], [old, value], target);
                }
                self.store(target, value, Follower::assign);
            }
            Stmt::Evaluate(call) => drop(self.value(call)),
            Stmt::If(condition, then, otherwise) => {
                let implied = self.condition(condition);
                let arms = [(implied.if_true, then), (implied.if_false, otherwise)]
                    .map(|(assumptions, block)| self.arm(&assumptions, |run| run.block(block)));
                let open: Vec<Changes> =
                    arms.into_iter().filter_map(|(goes_on, arm)| goes_on.then_some(arm)).collect();
                self.merge(&open);
                return !open.is_empty();
            }
            Stmt::Loop(looped) => {
                self.block(&looped.start);
                self.repeat(statement, |run| {
                    if let Some(condition) = &looped.condition {
                        let implied = run.condition(condition);
                        run.assume(&implied.if_true);
                    }
                    run.leavable(&looped.body);
                    run.block(&looped.step);
                });
            }
            Stmt::DoWhile(body, condition) => self.repeat(statement, |run| {
                run.leavable(body);
                run.condition(condition);
            }),
            Stmt::Switch(selector, cases) => {
                self.value(selector);
                cases.iter().for_each(|case| self.leavable(&case.body));
            }
            Stmt::Return(value) => {
                let nothing = Ranges::Members([].into());
                let result = value.as_ref().map_or(nothing, |value| self.value(value));
                self.leave(result);
                return false;
            }
            Stmt::Break | Stmt::Continue => return false,
            Stmt::Discard | Stmt::Note(_) => {}
        }
        true
    }

    fn repeat(&mut self, statement: &Stmt, iteration: impl FnOnce(&mut Self)) {
        let mut known = self.loops.remove(&address(statement)).unwrap_or_default();
        for (&local, value) in &known {
            self.set(local, self.locals[local].join(value));
        }
        for (local, value) in self.partly(iteration) {
            let grows = value != self.locals[local];
            self.has_learnt |= grows;
            if self.round >= PATIENCE {
                let anything = |range: Range| match Range::any(range.scalar) {
                    any if any.may_be_nan() => Range { nans: Sources::MAX, ..any },
                    any => any,
                };
                known.insert(local, value.map(&anything));
            } else if grows {
                known.insert(local, self.locals[local].zip(&value, &Range::widened));
            }
            self.assign(local, value);
        }
        self.loops.insert(address(statement), known);
    }

    fn leave(&mut self, result: Ranges) {
        let outputs = value_parameters(self.function).map(|(parameter, _)| {
            match parameter.direction.writes() {
                true => self.locals[parameter.local].clone(),
                false => Ranges::Opaque,
            }
        });
        let mut values: Vec<Ranges> = std::iter::once(result).chain(outputs).collect();
        for (value, earlier) in values.iter_mut().zip(&self.outcome.values) {
            *value = value.join(earlier);
        }
        self.outcome.values = values;
    }

    /// Gives a variable, or a part of one, a value. `write` is what does that for a whole local.
    pub fn store(&mut self, path: &Expr, value: Ranges, write: fn(&mut Self, LocalId, Ranges)) {
        if let Expr::Global(id) = path.root() {
            self.watch(&value);
            self.facts.iter_mut().for_each(|facts| facts.stores.push((*id, value.hull())));
            return;
        }
        let (base, whole) = match path {
            Expr::Local(local) => return write(self, *local, value),
            Expr::Member(base, index) => (base, self.load(base).with_member(*index, value)),
            Expr::Swizzle(base, parts) => (base, self.load(base).with_components(parts, &value)),
            Expr::Index(base, _) => (base, self.load(base).with_element(&value)),
            _ => return,
        };
        self.store(base, whole, write);
    }

    /// What a local, or a part of one, can be.
    pub fn load(&self, path: &Expr) -> Ranges {
        match path {
            Expr::Local(local) => self.locals[*local].clone(),
            Expr::Member(base, index) => self.load(base).member(*index),
            Expr::Swizzle(base, components) => self.load(base).swizzled(components),
            Expr::Index(base, _) => self.load(base).element(),
            _ => Ranges::Unknown,
        }
    }
}
