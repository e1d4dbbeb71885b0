//! Puts each declaration in the part that owns its file, in source order as far as GLSL allows.

use std::collections::{BTreeSet, HashMap, HashSet};

use model::Refusal;
use model::source::{Global, ItemId, Kind, Position, Storage};

use crate::Options;
use crate::program::{Key, Owner, Program, key_of, type_uses};

#[derive(Clone, Debug)]
pub enum Entry {
    Comment(String),
    /// With the item whose comments go above it, for the first of an item's declarations.
    Prototype(Key, Option<ItemId>),
    Declaration(Key, Option<ItemId>),
    /// A declaration that no part owns. Each that needs it has a copy, under a guard.
    Shared(Key),
}

pub fn place(program: &Program, options: &Options) -> Result<Vec<Vec<Entry>>, Vec<Refusal>> {
    let mut layout = Layout {
        program,
        options,
        visible: Vec::new(),
        parts: Vec::new(),
        emitted: HashMap::new(),
        announced: HashSet::new(),
        errors: Vec::new(),
    };
    layout.refuse_unowned();
    if !layout.errors.is_empty() {
        return Err(layout.errors);
    }
    let order = source_order(program);
    for part in &options.parts {
        let mut visible = BTreeSet::from([layout.parts.len()]);
        visible.extend(part.needs.iter().flat_map(|&need| &layout.visible[need]));
        layout.visible.push(visible);
        layout.parts.push(Vec::new());
        layout.fill(&order);
    }
    if layout.errors.is_empty() { Ok(layout.parts) } else { Err(layout.errors) }
}

#[derive(Clone, Copy)]
enum Event {
    /// A file is included here, and has no item to which its header could be attached.
    File(usize),
    Item(ItemId),
}

fn is_macro(program: &Program, id: ItemId) -> bool {
    matches!(program.item(id).kind, Kind::Global(Global { storage: Storage::Macro(_), .. }))
}

/// Macros are not in the preprocessed text, so each goes before the next item of its file.
fn source_order(program: &Program) -> Vec<Event> {
    let source = program.source;
    let mut by_file = vec![Vec::new(); source.files.len()];
    (0..source.items.len())
        .filter(|&id| !is_macro(program, id))
        .for_each(|id| by_file[source.items[id].at.file].push(id));
    let files = (0..source.files.len()).filter(|&file| file == 0 || by_file[file].is_empty());
    let mut events: Vec<((ItemId, usize), Event)> =
        files.map(|file| ((source.files[file].included_at, file), Event::File(file))).collect();
    for (id, item) in source.items.iter().enumerate() {
        let (file, siblings) = (item.at.file, &by_file[item.at.file]);
        let next = || {
            siblings.iter().copied().find(|&sibling| source.items[sibling].at.line > item.at.line)
        };
        let rank = match is_macro(program, id) {
            true => (
                next()
                    .or(siblings.last().map(|last| last + 1))
                    .unwrap_or(source.files[file].included_at),
                file,
            ),
            false => (id, usize::MAX),
        };
        events.push((rank, Event::Item(id)));
    }
    events.sort_by_key(|event| event.0);
    events.into_iter().map(|event| event.1).collect()
}

struct Layout<'l, 's> {
    program: &'l Program<'s>,
    options: &'l Options,
    /// For each part so far, the parts that it may use, itself included. The last is being filled.
    visible: Vec<BTreeSet<usize>>,
    parts: Vec<Vec<Entry>>,
    emitted: HashMap<Key, Vec<usize>>,
    announced: HashSet<Key>,
    errors: Vec<Refusal>,
}

impl Layout<'_, '_> {
    fn refuse_unowned(&mut self) {
        let source = self.program.source;
        let items = (0..source.items.len())
            .filter(|&id| !is_macro(self.program, id) && !self.keys(id).is_empty());
        let mut places: Vec<Position> = items
            .map(|id| source.items[id].at)
            .chain(source.capacities.iter().map(|capacity| capacity.guard))
            .collect();
        places.sort_unstable();
        places.dedup_by_key(|at| at.file);
        for at in places.into_iter().filter(|at| self.options.owners[at.file].is_none()) {
            let refusal = Refusal::new(
                format!(
                    "this is text of unknown origin: no part owns {}",
                    source.files[at.file].name
                ),
                at,
                "",
            );
            self.errors.push(
                refusal.with_help("add the file to the `files` of a part in shaderport.toml"),
            );
        }
    }

    fn keys(&self, id: ItemId) -> Vec<Key> {
        let program = self.program;
        let records = Program::keys_of(&program.records, id).map(|entry| entry.0);
        let variables = Program::keys_of(&program.variables, id)
            .filter(|entry| matches!(entry.1.owner, Owner::Item(_)))
            .map(|entry| entry.0);
        records
            .chain(variables)
            .chain(Program::keys_of(&program.routines, id).map(|entry| entry.0))
            .cloned()
            .collect()
    }

    fn current(&self) -> usize {
        self.parts.len() - 1
    }

    fn push(&mut self, entry: Entry) {
        self.parts.last_mut().into_iter().for_each(|part| part.push(entry.clone()));
    }

    /// The part that owns the source of a declaration.
    fn home(&self, key: &str) -> Option<usize> {
        let at = match self.program.variables.get(key).map(|variable| &variable.owner) {
            Some(Owner::Capacity(index)) => self.program.source.capacities[*index].guard,
            _ => self.program.item(self.program.item_of(key)?).at,
        };
        self.options.owners[at.file]
    }

    fn sees(&self, part: usize) -> bool {
        self.visible[self.current()].contains(&part)
    }

    fn is_emitted(&self, key: &str) -> bool {
        self.emitted.get(key).is_some_and(|parts| parts.iter().any(|&part| self.sees(part)))
    }

    fn is_instance(&self, key: &str) -> bool {
        self.program.item_of(key).is_some_and(|item| !self.program.item(item).template.is_empty())
    }

    /// An instance for a type of a later part cannot stand with its template.
    fn fits(&self, key: &str) -> bool {
        let fits = |used: &Key| {
            self.home(used).is_none_or(|home| self.sees(home))
                && (self.home(used).is_some() && !self.is_instance(used) || self.fits(used))
        };
        self.program.uses(key).iter().all(fits)
    }

    fn needs_only_helpers(&self, key: &str) -> bool {
        key.starts_with("#helper")
            && self.program.uses(key).iter().all(|used| self.needs_only_helpers(used))
    }

    fn fill(&mut self, order: &[Event]) {
        let (program, part) = (self.program, Some(self.current()));
        let owners = &self.options.owners;
        let mut headed = HashSet::new();
        let mut head = |layout: &mut Self, file: usize| {
            if owners[file] == part && headed.insert(file) {
                program.source.files[file]
                    .header
                    .iter()
                    .for_each(|paragraph| layout.push(Entry::Comment(paragraph.clone())));
            }
        };
        head(self, 0);
        let own_routines = program.routines.keys().filter(|key| self.home(key) == part);
        let helpers: BTreeSet<Key> = own_routines
            .flat_map(|key| program.uses(key))
            .filter(|used| self.needs_only_helpers(used))
            .collect();
        let capacities = program.variables.iter().filter(|(key, variable)| {
            matches!(variable.owner, Owner::Capacity(_)) && self.home(key) == part
        });
        capacities
            .map(|entry| entry.0.clone())
            .chain(helpers)
            .collect::<Vec<_>>()
            .iter()
            .for_each(|key| self.emit(key, None));
        for &event in order {
            match event {
                Event::File(file) => head(self, file),
                Event::Item(id) if owners[program.item(id).at.file] == part => {
                    head(self, program.item(id).at.file);
                    self.item(id);
                }
                Event::Item(_) => {}
            }
        }
    }

    fn item(&mut self, id: ItemId) {
        let item = self.program.item(id);
        item.comments
            .detached
            .iter()
            .for_each(|paragraph| self.push(Entry::Comment(paragraph.clone())));
        let mut commented = Some(id);
        if let Kind::Prototype(_, Some(definition)) = item.kind {
            let key = key_of(definition);
            if self.program.has(&key)
                && self.home(&key) == Some(self.current())
                && !self.is_emitted(&key)
            {
                self.announce(&key, commented.take());
            }
        }
        for key in self.keys(id) {
            if !self.is_instance(&key) || self.fits(&key) {
                self.emit(&key, commented.take());
            }
        }
        if commented.is_some() && item.comments.opens_file {
            self.push(Entry::Comment(item.comments.above.clone()));
        }
    }

    fn announce(&mut self, key: &Key, commented: Option<ItemId>) {
        if self.announced.insert(key.clone()) {
            let (code, mut types) = (&self.program.routines[key].code, BTreeSet::new());
            code.parameter_types().chain([&code.result]).for_each(|ty| type_uses(ty, &mut types));
            types.iter().for_each(|used| self.provide(key, used));
            self.push(Entry::Prototype(key.clone(), commented));
        }
    }

    fn emit(&mut self, key: &Key, commented: Option<ItemId>) {
        if self.is_emitted(key) {
            return;
        }
        let part = self.current();
        self.emitted.entry(key.clone()).or_default().push(part);
        self.program.uses(key).iter().for_each(|used| self.provide(key, used));
        let is_own = self.home(key) == Some(part);
        self.push(if is_own {
            Entry::Declaration(key.clone(), commented)
        } else {
            Entry::Shared(key.clone())
        });
    }

    /// Makes sure that `used` is declared before `user`.
    fn provide(&mut self, user: &Key, used: &Key) {
        let program = self.program;
        match self.home(used) {
            Some(home) if !self.sees(home) => {
                let [own, other] =
                    [self.current(), home].map(|part| &self.options.parts[part].name);
                let message = format!(
                    "`{}` in part `{own}` uses `{}` of part `{other}`, which is not a declared dependency",
                    program.describe(user),
                    program.describe(used)
                );
                let refusal = program.item_of(user).map_or_else(
                    || Refusal::new(&message, Position::default(), ""),
                    |item| program.item(item).refusal(&message),
                );
                self.errors.push(refusal.with_help(format!("add \"{other}\" to the `needs` of `{own}` in shaderport.toml, or move one of the two")));
            }
            _ if self.is_emitted(used) => {}
            Some(_) if program.routines.contains_key(used) && !self.is_instance(used) => {
                self.announce(used, None)
            }
            _ => self.emit(used, program.item_of(used).filter(|&item| *used == key_of(item))),
        }
    }
}
