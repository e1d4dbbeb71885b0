//! Translates each declaration after all that it uses. If one is refused, so are its users.

use foldhash::HashMap;
use ir::{
    Expr, Function, FunctionId, GlobalId, Id, Obstacle, Place, Program, Target, Type, UseGraph,
};
use model::source::{self, ItemId};
use model::written::Statement;
use model::{Direction, Length, RefusalKind};
use passes::values::{Strictness, ValueFacts, Values};
use rayon::prelude::*;

use crate::dump::Dump;
use crate::macros::{self, UniqueConstants, VisibleConstants};
use crate::strictness::StrictnessChoices;
use crate::{Options, supplied, values};

/// What a translation yields besides the changed program.
pub struct TranslationNotes {
    /// The code after each pass, if the options ask for a dump.
    pub dump: String,
    /// The items of the functions that [depend on their callers](Values::depends_on_callers).
    pub dependent: Vec<ItemId>,
}

pub fn translate(
    program: &mut Program,
    target: &mut dyn Target,
    options: &Options,
) -> TranslationNotes {
    macros::add_numbers(program, options);
    let emptied = supplied::prepare(program, &options.host);
    let mut ids = program.module.ids();
    ids.sort_by_cached_key(|&id| (program.item_of(id), program.rank(id)));
    let (strictness, uses) = (StrictnessChoices::new(program, options), program.all_uses());
    let values = Values::survey(program, &uses, &|id| strictness.of(id));
    let functions = program.module.functions.ids().into_iter();
    let dependent = functions.filter(|&id| values.depends_on_callers(&program.module, id));
    let dependent = dependent.filter_map(|id| program.item_of(id)).collect();
    let mut translator = Translator {
        values,
        unvisited: uses,
        strictness,
        named: UniqueConstants::of(program.source),
        program,
        target,
        options,
        open: Vec::new(),
        batches: Vec::new(),
        batch_of: HashMap::default(),
        ordered_batch: 0,
        dump: Dump::new(options.dump),
    };
    ids.into_iter().for_each(|id| translator.visit(id));
    translator.finish_batches();
    let dump = translator.dump.into_text();
    supplied::finish(program, &options.host, emptied);
    target.finish(program);
    TranslationNotes { dump, dependent }
}

/// Refuses a declaration if one of its `uses` is missing, and says whether it did.
pub fn follow_refusal(program: &mut Program, id: Id, uses: &[Id]) -> bool {
    let Some(&missing) = uses.iter().find(|&&used| !program.module.has(used)) else { return false };
    let verb = if matches!(missing, Id::Function(_)) { "calls" } else { "uses" };
    let name = program.describe(missing);
    let mut obstacle = Obstacle::new(format!("it {verb} `{name}`, which is not translated"));
    if let Some(cause) = program.item_of(missing).filter(|_| program.is_refused(missing)) {
        obstacle.kind = RefusalKind::Uses(cause);
    }
    program.refuse_for(id, obstacle);
    true
}

struct Translator<'w, 's> {
    program: &'w mut Program<'s>,
    target: &'w mut dyn Target,
    options: &'w Options,
    named: UniqueConstants<'s>,
    /// The declarations whose uses are being visited.
    open: Vec<Id>,
    /// The declarations that have not been visited, each with its uses.
    unvisited: UseGraph,
    /// Functions whose turn has come, with their uses. Each calls only those of earlier batches, so
    /// the functions of one batch are tidied side by side.
    batches: Vec<Vec<(FunctionId, Vec<Id>)>>,
    batch_of: HashMap<Id, usize>,
    /// The last batch that has a function which uses a global.
    ordered_batch: usize,
    strictness: StrictnessChoices,
    values: Values,
    dump: Dump,
}

impl Translator<'_, '_> {
    fn visit(&mut self, id: Id) {
        let Some(uses) = self.unvisited.remove(&id) else {
            let start = self.open.iter().position(|&open| open == id);
            return start.into_iter().for_each(|start| self.refuse_cycle(start));
        };
        self.open.push(id);
        uses.iter().for_each(|&used| self.visit(used));
        self.open.pop();
        // A dump shows one function after another, so with a dump no function waits for a batch.
        if id.function().is_none() || self.options.dump.is_some() {
            self.finish_batches();
        }
        match id {
            Id::Function(function) => self.queue(function, uses),
            _ if !self.program.module.has(id) || follow_refusal(self.program, id, &uses) => {}
            Id::Global(global) => {
                let outcome = self.finish_global(global, &uses);
                outcome.unwrap_or_else(|obstacle| self.program.refuse_for(id, obstacle));
            }
            Id::Struct(_) => {}
        }
    }

    /// Puts a function in the first batch that comes after its callees'.
    fn queue(&mut self, id: FunctionId, uses: Vec<Id>) {
        let after_callees = uses.iter().filter_map(|used| Some(self.batch_of.get(used)? + 1));
        let mut batch = after_callees.max().unwrap_or(0);
        // Users of globals keep their order, which decides such things as a texture's first sampler.
        if uses.iter().any(|used| matches!(used, Id::Global(_))) {
            batch = batch.max(self.ordered_batch);
            self.ordered_batch = batch;
        }
        self.batches.resize_with(self.batches.len().max(batch + 1), Vec::new);
        self.batches[batch].push((id, uses));
        self.batch_of.insert(id.into(), batch);
    }

    fn finish_batches(&mut self) {
        (self.batch_of, self.ordered_batch) = Default::default();
        std::mem::take(&mut self.batches).into_iter().for_each(|batch| self.finish_batch(batch));
    }

    fn finish_batch(&mut self, batch: Vec<(FunctionId, Vec<Id>)>) {
        let mut prepared = Vec::new();
        for (id, uses) in batch {
            if !self.program.module.has(id) || follow_refusal(self.program, id.into(), &uses) {
                continue;
            }
            let is_spared = self.program.spared.contains_key(&id);
            let Some(item) = self.program.item_of(id).filter(|_| !is_spared) else { continue };
            let Some(mut function) = self.program.module.functions.remove(id) else { continue };
            if self.program.declared(id).is_some_and(|declared| declared.is_extern) {
                function.body.clear();
            }
            let outcome = self.prepare(id.into(), &mut function);
            prepared.push((id, item, uses, outcome.map(|()| function)));
        }
        let tidied: Vec<_> = (prepared.into_par_iter())
            .map(|(id, item, uses, function)| {
                let written = &self.program.source.written[item].body;
                let tidy =
                    |mut code| self.tidy(id.into(), &mut code, written).map(|facts| (code, facts));
                (id, item, uses, function.and_then(tidy))
            })
            .collect();
        for (id, item, uses, function) in tidied {
            let finish = |(code, facts)| self.finish_function(id, item, code, facts, &uses);
            let outcome = function.and_then(finish);
            outcome.unwrap_or_else(|obstacle| self.program.refuse_for(id, obstacle));
        }
    }

    fn refuse_cycle(&mut self, start: usize) {
        let cycle = &self.open[start..];
        let mut names: Vec<String> =
            cycle.iter().map(|&id| format!("`{}`", self.program.describe(id))).collect();
        for &id in cycle {
            if let Some(item) = self.program.item_of(id) {
                let message = format!("recursion: {} calls {}", names.join(" calls "), names[0]);
                self.program
                    .refuse(id, self.program.item(item).refusal(message).with_recursion_help());
            }
            names.rotate_left(1);
        }
    }

    /// Runs the stages that all code goes through.
    fn convert(
        &mut self,
        owner: Id,
        code: &mut Function,
        written: &[Statement],
    ) -> Result<(), Obstacle> {
        self.prepare(owner, code)?;
        let facts = self.tidy(owner, code, written)?;
        self.lower(owner, code, facts)
    }

    fn prepare(&mut self, owner: Id, code: &mut Function) -> Result<(), Obstacle> {
        self.dump.add(&self.program.module, code, "lift");
        self.target.prepare(self.program, owner, code)?;
        supplied::refuse_writes(self.program, code)?;
        passes::aliasing::run(self.program, code)?;
        self.checkpoint(code, "prepare");
        Ok(())
    }

    /// Runs the stages that change only the code. Returns what [`Translator::lower`] needs to know of it.
    fn tidy(
        &self,
        owner: Id,
        code: &mut Function,
        written: &[Statement],
    ) -> Result<Option<ValueFacts>, Obstacle> {
        let (module, dump) = (&self.program.module, &self.dump);
        let mut observe = |pass: &str, code: &Function| dump.add(module, code, pass);
        tidy::run(module, self.target.forms(), code, &mut observe);
        if passes::offsets::unroll(module, code) {
            tidy::run(module, self.target.forms(), code, &mut observe);
        }
        passes::offsets::settle(module, self.target, code)?;
        self.checkpoint(code, "tidy");
        refuse_listed_capacity(code)?;
        self.restore_words(owner, code, written);
        Ok(passes::results::examine(module, &self.values, owner, code, self.strictness.of(owner)))
    }

    fn lower(
        &mut self,
        owner: Id,
        code: &mut Function,
        facts: Option<ValueFacts>,
    ) -> Result<(), Obstacle> {
        let strictness = self.strictness.of(owner);
        if let Some(facts) = facts {
            passes::results::run(self.program, self.target, facts, owner, code, strictness)?;
        }
        if strictness == Strictness::Relaxed {
            self.program.host.unchecked.insert(owner);
        }
        self.target.lower(self.program, owner, code)?;
        self.checkpoint(code, "lower");
        // Every build checks the tree that is to be printed, since a compiler may accept its text.
        ir::validate(&self.program.module, code).map_err(|invalid| {
            Obstacle::new(format!("shaderport made invalid code of it: {invalid}"))
                .with_help("this is a fault in shaderport; writing it another way may avoid it")
        })
    }

    /// The tests have debug assertions, so they also learn which stage made a tree invalid.
    fn checkpoint(&self, code: &Function, stage: &str) {
        debug_assert_eq!(
            ir::validate(&self.program.module, code),
            Ok(()),
            "`{}` after {stage}",
            code.name
        );
        self.dump.add(&self.program.module, code, stage);
    }

    fn finish_global(&mut self, id: GlobalId, uses: &[Id]) -> Result<(), Obstacle> {
        let Some(mut initialiser) = self.program.initialisers.remove(&id) else { return Ok(()) };
        let has_value = !self.program.module[id].storage.is_memory();
        let Some(item) = self.program.item_of(id).filter(|_| has_value) else { return Ok(()) };
        self.convert(id.into(), &mut initialiser, &self.program.source.written[item].body)?;
        if self.program.module[id].storage == ir::Storage::Uniform {
            supplied::note_default(self.program, id, &initialiser);
            return Ok(());
        }
        let value = |translator: &Self| {
            values::first_value(translator.program, translator.target, id, &initialiser)
        };
        self.program.module[id].value = self.evaluating(item, uses, value)?;
        macros::leave_open(self.program, id);
        Ok(())
    }

    /// Takes a function whose body is already tidied through the remaining stages.
    fn finish_function(
        &mut self,
        id: FunctionId,
        item: ItemId,
        mut function: Function,
        facts: Option<ValueFacts>,
        uses: &[Id],
    ) -> Result<(), Obstacle> {
        // A function that computes a global has no declaration in the source.
        let nothing = source::Function::default();
        let declared = self.program.declared(id).unwrap_or(&nothing);
        let written = &self.program.source.written[item];
        self.lower(id.into(), &mut function, facts)?;
        tidy::statics::run(self.program, self.target, &mut function, &declared.const_locals);
        // A method's copy for an object in shared memory has no `self`.
        if declared.has_self
            && !declared.is_extern
            && let Some(object) = function.parameters.first_mut().filter(|it| it.position == 0)
            && !(self.program.module.block_access(&function.body).writes)
                .contains(&Place::Local(object.local))
        {
            object.direction = Direction::In;
        }
        self.checkpoint(&function, "finish");
        function.effects |= self.program.module.effects(&function);
        // The consumer's code may have state, so calls of it stay as they are written.
        function.effects.reads_statics |= declared.is_extern;
        function.effects.writes_statics |= declared.is_extern;
        let mut defaults = self.program.defaults.remove(&id).unwrap_or_default();
        for index in (0..declared.parameters.len()).rev() {
            let Some(mut default) = defaults.remove(&index) else { break };
            let as_written = [Statement::Return(written.defaults[index].clone())];
            self.convert(id.into(), &mut default, &as_written)?;
            let value =
                |translator: &Self| values::default_argument(&translator.program.module, &default);
            function.defaults.insert(0, self.evaluating(item, uses, value)?);
        }
        self.program.module.functions.insert(id, function);
        self.target.check(self.program, id)
    }

    /// Gives tidied code the author's comments and spellings from `written`, the source of `owner`'s item.
    fn restore_words(&self, owner: Id, code: &mut Function, written: &[Statement]) {
        let Some(user) = self.program.item_of(owner) else { return };
        let constants = VisibleConstants {
            program: self.program,
            options: self.options,
            named: &self.named,
            user,
        };
        tidy::words::restore(self.program, code, written, &constants, self.target.forms());
        self.checkpoint(code, "words");
    }

    /// Runs `work`, and if that fails, runs it again with the open macros that `uses` lead to frozen.
    fn evaluating<T>(
        &mut self,
        item: ItemId,
        uses: &[Id],
        work: impl Fn(&Self) -> Result<T, Obstacle>,
    ) -> Result<T, Obstacle> {
        let (outcome, at) = (work(self), self.program.item(item).at);
        if outcome.is_err() && macros::freeze(self.program, uses, at) {
            work(self)
        } else {
            outcome
        }
    }
}

fn refuse_listed_capacity(code: &Function) -> Result<(), Obstacle> {
    let mut outcome = Ok(());
    ir::each_expr(&code.body, &mut |node| {
        if let Expr::Construct(Type::Array(_, Length::Capacity(name)), _) = node {
            outcome = Err(Obstacle::new(format!(
                "it lists the elements of an array whose length is the capacity `{name}`"
            )));
        }
    });
    outcome
}
