//! Carries what is known across calls: results up to the callers, and arguments down to the callees.

use std::collections::{HashMap, HashSet};

use ir::{
    Expr, Function, FunctionId, GlobalId, Id, Module, Origin, Program, Stmt, Storage, UnaryOp,
};
use model::{Direction, Scalar};

use super::range::{ELSEWHERE, Range};
use super::statements::{Outcome, Run, value_parameters};
use super::value::Value;
use super::{Strictness, Values};

/// A function that costs no more than this many nodes, with its callees, is followed at each call.
const SMALL: usize = 300;
/// How often a loop's code is taken to be followed.
const ROUNDS_OF_A_LOOP: usize = 4;
/// After this many surveys that each found a NaN for another global, any global may hold one.
const SURVEYS: usize = 3;

pub enum Callee {
    Small(Function),
    /// A large function is summarised by what it gives for finite arguments, and for any arguments.
    Large {
        finite: Outcome,
        any: Outcome,
    },
    /// The consumer supplies the function's body.
    Extern,
}

impl Values {
    /// All code must still be in the program, as `lift` left it.
    pub fn survey(program: &Program, strictness: &dyn Fn(Id) -> Strictness) -> Values {
        let (order, called) = callees_first(program);
        let mut survey = Survey { program, strictness, values: Values::default(), called };
        for count in 1.. {
            survey.learn_results(&order);
            let before = survey.values.variables.clone();
            survey.learn_arguments(&order);
            if survey.values.variables == before {
                break;
            }
            if count >= SURVEYS {
                for (id, value) in &mut survey.values.variables {
                    if program.module[*id].storage != Storage::Uniform {
                        *value = value.map(&|x| admitted(x, Range::any(x.scalar)));
                    }
                }
            }
        }
        survey.values
    }

    /// What the parameters of `code` can be when it starts.
    pub(super) fn inputs(
        &self,
        module: &Module,
        owner: Id,
        code: &Function,
        strictness: Strictness,
    ) -> Vec<Value> {
        let each = if strictness == Strictness::Exact { Range::any } else { Range::finite };
        let mut inputs = parameters(module, code, each);
        let passed = owner.function().and_then(|id| self.arguments.get(&id));
        for (input, passed) in inputs.iter_mut().zip(passed.into_iter().flatten()) {
            *input = input.zip(passed, &admitted);
        }
        inputs
    }
}

fn parameters(module: &Module, function: &Function, each: fn(Scalar) -> Range) -> Vec<Value> {
    value_parameters(function).map(|(_, ty)| Value::filled(module, ty, &each)).collect()
}

/// What a parameter or a variable, which may hold any finite number, can be once it is given `new`.
fn admitted(known: Range, new: Range) -> Range {
    // That dxc knows a number matters only for the exponent of `pow`, and only if the number is 2.
    let is_constant = known.is_constant || new.is_constant && new.may_be(2.0);
    match known.scalar {
        Scalar::Float => {
            let nans = if known.may_be_nan() || new.may_be_nan() { ELSEWHERE } else { 0 };
            Range { nans, is_constant, ..known.union(new) }
        }
        _ => Range { is_constant, ..known },
    }
}

/// Every declaration after all that it uses, and those that something uses. One that uses what
/// is refused is left out, since it will be refused too.
fn callees_first(program: &Program) -> (Vec<Id>, HashSet<Id>) {
    let (mut order, mut seen, mut used) = (Vec::new(), HashSet::new(), HashSet::new());
    let mut pending: Vec<(Id, bool)> = program.module.ids().iter().map(|&id| (id, false)).collect();
    while let Some((id, has_uses_done)) = pending.pop() {
        if has_uses_done {
            order.push(id);
        } else if program.module.has(id) && seen.insert(id) {
            let uses = program.uses(id);
            if uses.iter().all(|&used| program.module.has(used)) {
                pending.push((id, true));
            }
            pending.extend(uses.iter().map(|&used| (used, false)));
            used.extend(uses);
        }
    }
    (order, used)
}

struct Survey<'s> {
    program: &'s Program<'s>,
    strictness: &'s dyn Fn(Id) -> Strictness,
    values: Values,
    called: HashSet<Id>,
}

impl Survey<'_> {
    fn outcome(&self, code: &Function, arguments: &[Value], overflows: bool) -> Outcome {
        Run::new(&self.values, &self.program.module, code, overflows).complete(arguments)
    }

    fn learn_results(&mut self, order: &[Id]) {
        let (module, mut costs) = (&self.program.module, HashMap::new());
        self.values.callees.clear();
        for &id in order {
            match id {
                Id::Global(global) => self.learn_global(global),
                Id::Function(function) => {
                    self.learn_static_constants(&module[function]);
                    if self.called.contains(&id) {
                        let callee = self.callee(function, &mut costs);
                        self.values.callees.insert(function, callee);
                    }
                }
                Id::Struct(_) => {}
            }
        }
    }

    /// `costs` has those of the small functions so far.
    fn callee(&self, id: FunctionId, costs: &mut HashMap<FunctionId, usize>) -> Callee {
        if self.program.is_extern(id) {
            return Callee::Extern;
        }
        let (module, function) = (&self.program.module, &self.program.module[id]);
        let (mut cost, mut rounds, mut is_recursive) = (function.locals.len(), 1, false);
        ir::each_stmt(&function.body, &mut |statement| {
            if matches!(statement, Stmt::Loop(_) | Stmt::DoWhile(..)) {
                rounds = ROUNDS_OF_A_LOOP;
            }
        });
        ir::each_expr(&function.body, &mut |node| {
            cost += 1;
            if let Expr::Call(callee, _) = node {
                cost += costs.get(callee).unwrap_or(&0);
                // A callee that is not known yet is part of a recursion, which is refused later.
                is_recursive |= !self.values.callees.contains_key(callee);
            }
        });
        if cost * rounds <= SMALL && !is_recursive {
            costs.insert(id, cost * rounds);
            return Callee::Small(function.clone());
        }
        Callee::Large {
            finite: self.outcome(function, &parameters(module, function, Range::finite), false),
            any: self.outcome(function, &parameters(module, function, Range::any), true),
        }
    }

    /// What code without parameters returns: in general, and if the consumer defines no macro.
    fn first_values(&self, code: &Function, owner: Id) -> [Value; 2] {
        let overflows = (self.strictness)(owner) == Strictness::Exact;
        [false, true].map(|takes_defaults| {
            let mut run = Run::new(&self.values, &self.program.module, code, overflows);
            run.takes_defaults = takes_defaults;
            let first = run.complete(&[]).values.into_iter().next().unwrap_or(Value::Unknown);
            first.map(&|x| x.without_nan().or_nan(x.may_be_nan()))
        })
    }

    fn learn_global(&mut self, id: GlobalId) {
        let (program, global) = (self.program, &self.program.module[id]);
        let first = program.initialisers.get(&id).map(|code| self.first_values(code, id.into()));
        let finite = Value::filled(&program.module, &global.ty, &Range::finite);
        match (global.storage, first) {
            (Storage::Constant, Some([mut value, default])) => {
                let open = &program.source.macros.open;
                if program.item_of(id).is_some_and(|item| open.contains(&item)) {
                    value =
                        finite.zip(&value, &|a, b| Range { is_constant: true, ..admitted(a, b) });
                }
                self.values.constants.insert(id, value);
                self.values.defaults.insert(id, default);
            }
            (Storage::Static, Some([value, _])) => {
                let known = self.values.variables.entry(id).or_insert(finite);
                *known = known.zip(&value, &admitted);
            }
            (Storage::Constant | Storage::Static | Storage::Uniform, _)
            | (Storage::Workgroup | Storage::Resource(_), _) => {
                self.values.variables.entry(id).or_insert(finite);
            }
        }
    }

    /// dxc makes `static const float K = 2;` in a function `if (!flag) { K = 2.0; flag = true; }`.
    fn learn_static_constants(&mut self, function: &Function) {
        let (program, mut writes) = (self.program, HashMap::<GlobalId, usize>::new());
        program.module.each_written(&function.body, &mut |path| {
            if let Expr::Global(id) = path.root() {
                *writes.entry(*id).or_default() += 1;
            }
        });
        ir::each_stmt(&function.body, &mut |statement| {
            if let Stmt::If(Expr::Unary(UnaryOp::Not, tested), then, _) = statement
                && let Expr::Global(flag) = **tested
                && let Origin::StaticLocal { is_flag: true, .. } = program.origin(flag)
                && let [Stmt::Assign(Expr::Global(id), None, value), _] = &then[..]
                && matches!(program.origin(*id), Origin::StaticLocal { .. })
                && writes[id] == 1
                && !value.any(&|node| matches!(node, Expr::Local(_) | Expr::Call(..)))
            {
                let body = vec![Stmt::Return(Some(value.clone()))];
                let code = Function { body, ..Function::new("", program.module[*id].ty.clone()) };
                let [value, default] = self.first_values(&code, (*id).into());
                self.values.constants.insert(*id, value);
                self.values.defaults.insert(*id, default);
            }
        });
    }

    fn learn_arguments(&mut self, order: &[Id]) {
        let program = self.program;
        for &id in order.iter().rev() {
            match id {
                Id::Function(function) => {
                    let defaults = program.defaults.get(&function).into_iter().flatten();
                    for (_, default) in defaults {
                        self.follow(id, default);
                    }
                    self.follow(id, &program.module[function]);
                }
                Id::Global(global) => {
                    program.initialisers.get(&global).into_iter().for_each(|it| self.follow(id, it))
                }
                Id::Struct(_) => {}
            }
        }
    }

    /// Tells the callees of `code`, and the globals that it writes, what they may be given.
    fn follow(&mut self, owner: Id, code: &Function) {
        let (module, strictness) = (&self.program.module, (self.strictness)(owner));
        let mut is_alone = true;
        ir::each_expr(&code.body, &mut |node| {
            is_alone &= match node {
                Expr::Global(id) => self.values.constants.contains_key(id),
                other => !matches!(other, Expr::Call(..)),
            }
        });
        if is_alone || strictness == Strictness::Relaxed {
            return;
        }
        let facts = self.values.facts(module, owner, code, strictness);
        for (id, stored) in facts.stores {
            if let Some(known) = self.values.variables.get_mut(&id) {
                *known = known.map(&|x| admitted(x, stored));
            }
        }
        for call in facts.calls {
            if call.source & facts.watched != 0 {
                self.values.watched.insert(call.callee);
            }
            let callee = &module[call.callee];
            let passed = self.values.arguments.entry(call.callee);
            let passed = passed.or_insert_with(|| parameters(module, callee, Range::finite));
            for ((known, argument), (parameter, _)) in
                passed.iter_mut().zip(&call.arguments).zip(value_parameters(callee))
            {
                if parameter.direction != Direction::Out {
                    *known = known.zip(argument, &admitted);
                }
            }
        }
    }
}
