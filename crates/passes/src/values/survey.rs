//! Carries what is known across calls: results up to the callers, and arguments down to the callees.

use foldhash::{HashMap, HashMapExt, HashSet};
use ir::{
    Expr, Function, FunctionId, GlobalId, Id, Module, Origin, Program, Stmt, Storage, UseGraph,
};
use model::{Direction, Scalar};
use rayon::prelude::*;

use super::callee::Callee;
use super::range::{ELSEWHERE, Range};
use super::statements::{Follower, parameters, value_parameters};
use super::value::Ranges;
use super::{Strictness, ValueFacts, Values};

/// After this many surveys that each found a NaN for another global, any global may hold one.
const SURVEYS: usize = 3;

/// The strictness of each declaration.
type StrictnessOf<'s> = &'s (dyn Fn(Id) -> Strictness + Sync);

impl Values {
    /// Analyses the whole program. All code must still be in it, as `lift` left it.
    pub fn survey(program: &Program, uses: &UseGraph, strictness: StrictnessOf) -> Values {
        let order = callees_first(&program.module, uses);
        let (groups, called) =
            (callers_first(&order, uses), uses.values().flatten().copied().collect());
        let mut survey = Survey { program, strictness, values: Values::default(), called };
        for count in 1.. {
            survey.learn_results(&order);
            let before = survey.values.variables.clone();
            groups.iter().for_each(|group| survey.learn_arguments(group));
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

    /// Whether callers affect the function's helpers: one passes what no consumer may, such as a NaN, or
    /// tells a NaN in its result from a number.
    pub fn depends_on_callers(&self, module: &Module, id: FunctionId) -> bool {
        let is_more =
            |passed: &Vec<Ranges>| *passed != parameters(module, &module[id], Range::finite);
        self.watched.contains(&id) || self.arguments.get(&id).is_some_and(is_more)
    }

    /// What the parameters of `code` can be when it starts.
    pub(super) fn inputs(
        &self,
        module: &Module,
        owner: Id,
        code: &Function,
        strictness: Strictness,
    ) -> Vec<Ranges> {
        let each = if strictness == Strictness::Exact { Range::any } else { Range::finite };
        let mut inputs = parameters(module, code, each);
        let passed = owner.function().and_then(|id| self.arguments.get(&id));
        for (input, passed) in inputs.iter_mut().zip(passed.into_iter().flatten()) {
            *input = input.zip(passed, &admitted);
        }
        inputs
    }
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

/// Every declaration after all that it uses. One that uses what is refused is left out, since it
/// will be refused too.
fn callees_first(module: &Module, uses: &UseGraph) -> Vec<Id> {
    let (mut order, mut seen) = (Vec::new(), HashSet::default());
    let mut pending: Vec<(Id, bool)> = module.ids().iter().map(|&id| (id, false)).collect();
    while let Some((id, has_uses_done)) = pending.pop() {
        if has_uses_done {
            order.push(id);
        } else if module.has(id) && seen.insert(id) {
            if uses[&id].iter().all(|&used| module.has(used)) {
                pending.push((id, true));
            }
            pending.extend(uses[&id].iter().map(|&used| (used, false)));
        }
    }
    order
}

/// Groups the declarations of `order` so that each comes in a later group than all its users.
fn callers_first(order: &[Id], uses: &UseGraph) -> Vec<Vec<Id>> {
    let (mut groups, mut earliest) = (Vec::new(), HashMap::new());
    for &id in order.iter().rev() {
        let group = earliest.get(&id).copied().unwrap_or(0);
        groups.resize_with(groups.len().max(group + 1), Vec::new);
        groups[group].push(id);
        for used in &uses[&id] {
            let known = earliest.entry(*used).or_default();
            *known = usize::max(*known, group + 1);
        }
    }
    groups
}

struct Survey<'s> {
    program: &'s Program<'s>,
    strictness: StrictnessOf<'s>,
    values: Values,
    called: HashSet<Id>,
}

impl Survey<'_> {
    fn learn_results(&mut self, order: &[Id]) {
        let module = &self.program.module;
        self.values.callees.clear();
        for &id in order {
            match id {
                Id::Global(global) => self.learn_global(global),
                Id::Function(function) => {
                    self.learn_static_constants(&module[function]);
                    if self.program.is_extern(id) {
                        self.values.externs.insert(function);
                    } else if self.called.contains(&id) {
                        let callee = Callee::new(&self.values, module, &module[function]);
                        self.values.callees.insert(function, callee);
                    }
                }
                Id::Struct(_) => {}
            }
        }
    }

    /// What code without parameters returns: in general, and if the consumer defines no macro.
    fn first_values(&self, code: &Function, owner: Id) -> [Ranges; 2] {
        let overflows = (self.strictness)(owner) == Strictness::Exact;
        [false, true].map(|takes_defaults| {
            let mut run = Follower::new(&self.values, &self.program.module, code, overflows);
            run.takes_defaults = takes_defaults;
            let first = run.complete(&[]).values.into_iter().next().unwrap_or(Ranges::Unknown);
            first.map(&|x| x.without_nan().or_nan(x.may_be_nan()))
        })
    }

    fn learn_global(&mut self, id: GlobalId) {
        let (program, global) = (self.program, &self.program.module[id]);
        let first = program.initialisers.get(&id).map(|code| self.first_values(code, id.into()));
        let finite = Ranges::filled(&program.module, &global.ty, &Range::finite);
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

    /// Finds the static locals that only their guards write, such as `static const float K = 2;`.
    fn learn_static_constants(&mut self, function: &Function) {
        let program = self.program;
        let writes = |id: GlobalId| {
            program.module.written_globals(&function.body).iter().filter(|&&it| it == id).count()
        };
        ir::each_stmt(&function.body, &mut |statement| {
            if let Some((_, [Stmt::Assign(Expr::Global(id), None, value), _])) =
                program.static_guard(statement)
                && matches!(program.origin(*id), Origin::StaticLocal { .. })
                && writes(*id) == 1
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

    /// Learns what the declarations of `group` pass on. None uses another, so they are followed side by side.
    fn learn_arguments(&mut self, group: &[Id]) {
        let program = self.program;
        let code_of = |&id: &Id| {
            let all: Vec<&Function> = match id {
                Id::Function(id) => {
                    let defaults = program.defaults.get(&id).into_iter().flatten();
                    defaults.map(|(_, default)| default).chain([&program.module[id]]).collect()
                }
                Id::Global(id) => program.initialisers.get(&id).into_iter().collect(),
                Id::Struct(_) => Vec::new(),
            };
            all.into_iter().map(move |code| (id, code))
        };
        let follow = |(owner, code)| self.follow(owner, code);
        let found: Vec<ValueFacts> =
            group.par_iter().flat_map_iter(code_of).filter_map(follow).collect();
        found.into_iter().for_each(|facts| self.pass_on(facts));
    }

    /// Finds the calls and the stores to globals in `code`, unless it has none that count.
    fn follow(&self, owner: Id, code: &Function) -> Option<ValueFacts> {
        let strictness = (self.strictness)(owner);
        let reaches_out = ir::any_expr(&code.body, &|node| match node {
            Expr::Global(id) => !self.values.constants.contains_key(id),
            other => matches!(other, Expr::Call(..)),
        });
        (reaches_out && strictness != Strictness::Relaxed).then(|| {
            self.values.gather(&self.program.module, owner, code, strictness, ValueFacts::default())
        })
    }

    /// Tells the callees of some code, and the globals that it writes, what they may be given.
    fn pass_on(&mut self, facts: ValueFacts) {
        let module = &self.program.module;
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
