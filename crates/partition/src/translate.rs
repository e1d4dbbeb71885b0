//! Takes each declaration through to ES 3.00, after all that it uses. What fails takes its users along.

use std::collections::{HashMap, HashSet};

use glsl::{Expr, Function};
use model::source::{ItemId, Kind, Storage};
use model::{Direction, Refusal, Type};

use crate::access::Place;
use crate::program::{Key, Owner, Program, Variable, key_of, literal_of};
use crate::{Options, limits, lower, tidy, values};

pub fn translate(program: &mut Program, options: &Options) {
    add_macros(program, options);
    let mut keys: Vec<Key> = program
        .records
        .keys()
        .chain(program.variables.keys())
        .chain(program.routines.keys())
        .cloned()
        .collect();
    // A static local is finished together with its function.
    keys.retain(|key| !is_static_local(program, key));
    keys.sort_by_key(|key| program.item_of(key));
    let mut walk =
        Walk { program, options, open: Vec::new(), done: HashSet::new(), depths: HashMap::new() };
    keys.iter().for_each(|key| walk.visit(key));
    lower::rows::run(program);
    limits::refuse_deep_structs(program);
    // A struct can fail only now that rows are structs too, so its users are looked at again.
    while let Some((key, item, refusal)) = keys
        .iter()
        .filter(|key| program.has(key))
        .find_map(|key| Some((key, program.item_of(key)?, failed_use(program, key)?)))
    {
        program.refuse(key, item, refusal);
    }
}

fn is_static_local(program: &Program, key: &str) -> bool {
    program.variables.get(key).is_some_and(|variable| matches!(variable.owner, Owner::Function(..)))
}

fn add_macros(program: &mut Program, options: &Options) {
    for (id, item) in program
        .source
        .items
        .iter()
        .enumerate()
        .filter(|(_, item)| options.owners[item.at.file].is_some())
    {
        let Kind::Global(model::source::Global { storage: Storage::Macro(number), .. }) = item.kind
        else {
            continue;
        };
        let value = literal_of(number);
        let variable = Variable {
            owner: Owner::Item(id),
            ty: Type::Scalar(value.scalar()),
            is_const: true,
            value: Some(Expr::Literal(value)),
        };
        program.variables.insert(key_of(id), variable);
    }
}

fn failed_use(program: &Program, key: &str) -> Option<Refusal> {
    let missing = program.uses(key).into_iter().find(|used| !program.has(used))?;
    let verb =
        if program.item_of(&missing).is_some_and(|item| program.source_function(item).is_some()) {
            "calls"
        } else {
            "uses"
        };
    Some(
        program.item(program.item_of(key)?).refusal(format!(
            "it {verb} `{}`, which is not translated",
            program.describe(&missing)
        )),
    )
}

struct Walk<'w, 's> {
    program: &'w mut Program<'s>,
    options: &'w Options,
    /// The declarations whose uses are being visited.
    open: Vec<Key>,
    done: HashSet<Key>,
    /// The length of the longest chain of calls from each function.
    depths: HashMap<Key, usize>,
}

impl Walk<'_, '_> {
    fn visit(&mut self, key: &Key) {
        if self.done.contains(key) || is_static_local(self.program, key) {
            return;
        }
        if let Some(start) = self.open.iter().position(|open| open == key) {
            return self.refuse_cycle(start);
        }
        self.open.push(key.clone());
        self.program.uses(key).iter().for_each(|used| self.visit(used));
        self.open.pop();
        self.done.insert(key.clone());
        let Some(item) = self.program.item_of(key).filter(|_| self.program.has(key)) else {
            return;
        };
        if let Err(refusal) =
            failed_use(self.program, key).map_or_else(|| self.finish(key, item), Err)
        {
            self.program.refuse(key, item, refusal);
        }
    }

    fn refuse_cycle(&mut self, start: usize) {
        let cycle = &self.open[start..];
        for (index, key) in cycle.iter().enumerate() {
            let names: Vec<String> = cycle
                .iter()
                .cycle()
                .skip(index)
                .take(cycle.len() + 1)
                .map(|key| format!("`{}`", self.program.describe(key)))
                .collect();
            if let Some(item) = self.program.item_of(key) {
                let refusal = self
                    .program
                    .item(item)
                    .refusal(format!("recursion: {}", names.join(" calls ")));
                self.program.refuse(key, item, refusal.with_recursion_help());
            }
        }
    }

    fn finish(&mut self, key: &Key, id: ItemId) -> Result<(), Refusal> {
        let item = self.program.item(id);
        match &item.kind {
            Kind::Struct(declared) => {
                match declared.members.iter().find(|member| member.is_bit_field) {
                    Some(member) => {
                        let at = model::source::Position { line: member.line, ..item.at };
                        Err(Refusal::new(
                            format!("`{}` is a bit field, which GLSL lacks", member.name),
                            at,
                            &member.name,
                        )
                        .with_help("use a whole `uint`, with shifts and masks"))
                    }
                    None => Ok(()),
                }
            }
            Kind::Global(global) => match self.program.initialisers.remove(key) {
                Some(mut initialiser) => self
                    .convert(&mut initialiser)
                    .and_then(|_| {
                        values::set_initial(
                            self.program,
                            key,
                            global.has_initialiser.then_some(&initialiser),
                        )
                    })
                    .map_err(|problem| item.refusal(problem)),
                None => Ok(()),
            },
            _ => self.finish_function(key, id).map_err(|problem| item.refusal(problem)),
        }
    }

    fn convert(&mut self, function: &mut Function) -> Result<lower::samplers::Pairing, String> {
        let pairing = lower::samplers::run(self.program, function)?;
        lower::aliasing::run(self.program, function)?;
        tidy::run(self.program, function);
        lower::builtins::run(self.program, function, self.options.exact_nan)?;
        Ok(pairing)
    }

    fn finish_function(&mut self, key: &Key, id: ItemId) -> Result<(), String> {
        let (Some(mut routine), Some(declared)) =
            (self.program.routines.remove(key), self.program.source_function(id))
        else {
            return Ok(());
        };
        (routine.kept_parameters, routine.samplers) = self.convert(&mut routine.code)?;
        lower::statics::run(self.program, &mut routine.code, &declared.const_locals);
        let part_of = |item: ItemId| self.options.owners[self.program.item(item).at.file];
        let sees = |own: usize, other: usize| {
            own == other || self.options.parts[own].needs.contains(&other)
        };
        let may_use = |constant: ItemId| {
            part_of(id).zip(part_of(constant)).is_some_and(|(own, other)| sees(own, other))
        };
        tidy::name_numbers(self.program, &mut routine.code, declared, may_use);
        tidy::comment_locals(&mut routine.code, declared);
        if declared.has_self {
            let object = &mut routine.code.parameters[0];
            if !self
                .program
                .block_access(&routine.code.body)
                .writes
                .contains(&Place::Local(object.0))
            {
                object.1 = Direction::In;
            }
        }
        routine.effects = self.program.effects(&routine.code);
        for index in (0..declared.parameters.len()).rev() {
            let Some(mut default) = self.program.defaults.remove(&(key.clone(), index)) else {
                break;
            };
            self.convert(&mut default)?;
            routine.default_values.insert(0, values::default_argument(self.program, &default)?);
        }
        let depth = limits::check_function(self.program, &routine.code, &self.depths)?;
        self.depths.insert(key.clone(), depth + usize::from(!routine.default_values.is_empty()));
        self.program.routines.insert(key.clone(), routine);
        Ok(())
    }
}
