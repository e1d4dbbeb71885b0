//! Puts each declaration in the part that owns its file, in source order as far as its uses allow.

use std::collections::{BTreeSet, HashMap, HashSet};

use ir::{FunctionId, Id, Origin, Program};
use model::Refusal;
use model::source::{FileOrigin, ItemId, Kind, Position};

use crate::{Finished, Options};

#[derive(Clone, Debug)]
pub enum Placed {
    Comment(String),
    /// A prototype. The first of an item's declarations also has the item, whose comments go above it.
    Prototype(FunctionId, Option<ItemId>),
    Declaration(Id, Option<ItemId>),
    /// A declaration that no part owns. Each that needs it has a copy, under a guard.
    Shared(Id),
}

impl Placed {
    pub fn id(&self) -> Option<Id> {
        if let Placed::Prototype(id, _) = *self { Some(id.into()) } else { self.defined() }
    }

    pub fn defined(&self) -> Option<Id> {
        if let Placed::Declaration(id, _) | Placed::Shared(id) = *self { Some(id) } else { None }
    }

    pub fn commented(&self) -> Option<ItemId> {
        if let Placed::Prototype(_, item) | Placed::Declaration(_, item) = *self {
            item
        } else {
            None
        }
    }
}

pub fn place(finished: &Finished) -> Result<Vec<Vec<Placed>>, Vec<Refusal>> {
    let Finished { program, options, .. } = *finished;
    let mut layout = Layout {
        finished,
        program,
        options,
        visible: Vec::new(),
        parts: Vec::new(),
        emitted: HashMap::new(),
        announced: HashSet::new(),
        withheld: HashMap::new(),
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
enum SourceEvent {
    /// A file is included here, and has no item to which its header could be attached.
    File(usize),
    Item(ItemId),
}

/// The item that a declaration stands for, unless it is only an instance or a piece of one.
pub fn plain_item(program: &Program, id: Id) -> Option<ItemId> {
    program.item_of(id).filter(|&item| *program.origin(id) == Origin::item(item))
}

pub fn is_helper(program: &Program, id: Id) -> bool {
    matches!(program.origin(id), Origin::Helper { .. })
}

fn is_macro(program: &Program, id: ItemId) -> bool {
    program.source.macros.kept.contains(&id)
}

/// The order in which files and items are laid out. A macro's item number does not follow its place
/// in the source, so each macro goes before the next item of its file.
fn source_order(program: &Program) -> Vec<SourceEvent> {
    let source = program.source;
    let mut by_file = vec![Vec::new(); source.files.len()];
    (0..source.items.len())
        .filter(|&id| !is_macro(program, id))
        .for_each(|id| by_file[source.items[id].at.file].push(id));
    let files = (0..source.files.len()).filter(|&file| file == 0 || by_file[file].is_empty());
    let mut events: Vec<((ItemId, usize, u32), SourceEvent)> = files
        .map(|file| ((source.files[file].included_at, file, 0), SourceEvent::File(file)))
        .collect();
    for (id, item) in source.items.iter().enumerate() {
        let (file, siblings) = (item.at.file, &by_file[item.at.file]);
        let rank = if is_macro(program, id) {
            let next = siblings.iter().copied().find(|&it| source.items[it].at.line > item.at.line);
            let before = next.or(siblings.last().map(|last| last + 1));
            (before.unwrap_or(source.files[file].included_at), file, item.at.line)
        } else {
            (id, usize::MAX, 0)
        };
        events.push((rank, SourceEvent::Item(id)));
    }
    events.sort_by_key(|&(rank, _)| rank);
    events.into_iter().map(|(_, event)| event).collect()
}

struct Layout<'l> {
    finished: &'l Finished<'l>,
    program: &'l Program<'l>,
    options: &'l Options,
    /// For each part so far, the parts that it may use, itself included. The last is being filled.
    visible: Vec<BTreeSet<usize>>,
    parts: Vec<Vec<Placed>>,
    emitted: HashMap<Id, Vec<usize>>,
    announced: HashSet<FunctionId>,
    /// The prototype whose comment goes with each definition, in a target without prototypes.
    withheld: HashMap<Id, ItemId>,
    errors: Vec<Refusal>,
}

impl Layout<'_> {
    fn refuse_unowned(&mut self) {
        let source = self.program.source;
        let items = (0..source.items.len()).filter(|&id| {
            !is_macro(self.program, id) && self.program.declarations(id).next().is_some()
        });
        let mut places: Vec<Position> = items
            .map(|id| source.items[id].at)
            .chain(source.capacities.iter().map(|capacity| capacity.guard))
            .collect();
        places.sort_unstable();
        places.dedup_by_key(|at| at.file);
        for at in places.into_iter().filter(|at| self.options.owners[at.file].is_none()) {
            let file = &source.files[at.file].name;
            let message = format!("this is text of unknown origin: no part owns {file}");
            let help = "add the file to the `files` of a part in shaderport.toml";
            self.errors.push(Refusal::new(message, at, "").with_help(help));
        }
    }

    fn current(&self) -> usize {
        self.parts.len() - 1
    }

    fn push(&mut self, entry: Placed) {
        let part = self.current();
        self.parts[part].push(entry);
    }

    /// The part that owns the source of a declaration.
    fn home(&self, id: Id) -> Option<usize> {
        let at = match *self.program.origin(id) {
            Origin::Capacity(index) => self.program.source.capacities[index].guard,
            _ => self.program.item(self.program.item_of(id)?).at,
        };
        self.options.owners[at.file]
    }

    fn sees(&self, part: usize) -> bool {
        self.visible[self.current()].contains(&part)
    }

    fn is_emitted(&self, id: Id) -> bool {
        self.emitted.get(&id).is_some_and(|parts| parts.iter().any(|&part| self.sees(part)))
    }

    fn is_instance(&self, id: Id) -> bool {
        self.program.item_of(id).is_some_and(|item| !self.program.item(item).template.is_empty())
    }

    /// Whether the current part sees all that `id` uses. If not, an instance cannot stand with its template.
    fn fits(&self, id: Id) -> bool {
        self.finished.uses(id).iter().all(|&used| match self.home(used) {
            Some(home) => self.sees(home) && (!self.is_instance(used) || self.fits(used)),
            None => self.fits(used),
        })
    }

    fn needs_only_helpers(&self, id: Id) -> bool {
        is_helper(self.program, id)
            && self.finished.uses(id).iter().all(|&used| self.needs_only_helpers(used))
    }

    /// The part's capacities, then the helpers of its functions.
    fn preamble(&self) -> Vec<Id> {
        let (mut found, ids) = (Vec::new(), self.program.module.ids());
        for id in ids.into_iter().filter(|&id| self.home(id) == Some(self.current())) {
            if matches!(self.program.origin(id), Origin::Capacity(_)) {
                found.push(id);
            } else if id.function().is_some() {
                let uses = self.finished.uses(id).iter();
                found.extend(uses.filter(|&&used| self.needs_only_helpers(used)));
            }
        }
        found.sort_by_cached_key(|&id| (id.function().is_some(), self.program.rank(id)));
        found
    }

    fn fill(&mut self, order: &[SourceEvent]) {
        let mut headed = HashSet::new();
        let items = self.program.source.items.iter().enumerate();
        let written = items.filter(|&(id, _)| self.program.declarations(id).next().is_some());
        let written: HashSet<usize> = written.map(|(_, item)| item.at.file).collect();
        // With `--only`, a file that gives no code gives no comments either.
        let is_all = self.options.only.is_empty();
        let is_silent = |file: usize| !is_all && !written.contains(&file);
        self.head(0, &mut headed);
        self.preamble().into_iter().for_each(|id| self.emit(id, None));
        for &event in order {
            match event {
                SourceEvent::File(file)
                    if is_silent(file) || self.origin(file) != FileOrigin::Library => {}
                SourceEvent::Item(id) if is_silent(self.program.item(id).at.file) => {}
                SourceEvent::File(file) => self.head(file, &mut headed),
                SourceEvent::Item(id) if self.is_hosts(id) && self.program.is_left_out(id) => {}
                SourceEvent::Item(id) if self.owns(self.program.item(id).at.file) => {
                    self.head(self.program.item(id).at.file, &mut headed);
                    self.item(id);
                }
                SourceEvent::Item(_) => {}
            }
        }
    }

    fn owns(&self, file: usize) -> bool {
        self.options.owners[file] == Some(self.current())
    }

    fn origin(&self, file: usize) -> FileOrigin {
        self.program.source.files[file].origin
    }

    fn is_hosts(&self, item: ItemId) -> bool {
        self.origin(self.program.item(item).at.file) != FileOrigin::Library
    }

    /// Adds a file's leading comment, unless it has been added already.
    fn head(&mut self, file: usize, headed: &mut HashSet<usize>) {
        if self.owns(file) && self.origin(file) != FileOrigin::BuiltIn && headed.insert(file) {
            self.comments(&self.program.source.files[file].header);
        }
    }

    fn comments(&mut self, paragraphs: &[String]) {
        paragraphs.iter().for_each(|paragraph| self.push(Placed::Comment(paragraph.clone())));
    }

    fn item(&mut self, item_id: ItemId) {
        let (program, item) = (self.program, self.program.item(item_id));
        // Detached comments are dropped among the host's declarations and with `--only`, where they
        // are likely to be about declarations that are left out.
        if !self.is_hosts(item_id) && self.options.only.is_empty() {
            self.comments(&item.comments.detached);
        }
        let mut commented = Some(item_id);
        if let Kind::Prototype(_, Some(definition)) = item.kind
            && let Some(id @ Id::Function(function)) = program.find(&Origin::item(definition))
            && self.home(id) == Some(self.current())
            && !self.is_emitted(id)
        {
            self.announce(function, commented.take());
        }
        for id in program.declarations(item_id) {
            if let Some(prototype) = self.withheld.remove(&id) {
                match &program.item(prototype).comments.above {
                    above if above.is_empty() || *above == item.comments.above => {}
                    _ if item.comments.above.is_empty() => commented = Some(prototype),
                    above => self.push(Placed::Comment(above.clone())),
                }
            }
            if !self.is_instance(id) || self.fits(id) {
                self.emit(id, commented.take());
            }
        }
        if commented.is_some() && item.comments.opens_file {
            self.push(Placed::Comment(item.comments.above.clone()));
        }
    }

    fn announce(&mut self, id: FunctionId, commented: Option<ItemId>) {
        if !self.finished.target.offers().prototypes {
            return self.withheld.extend(commented.map(|item| (id.into(), item)));
        }
        if self.announced.insert(id) {
            for used in self.program.signature_uses(id) {
                self.provide(id.into(), used);
            }
            self.push(Placed::Prototype(id, commented));
        }
    }

    fn emit(&mut self, id: Id, commented: Option<ItemId>) {
        if self.is_emitted(id) || self.program.host.is_in_block(id) {
            return;
        }
        let part = self.current();
        self.emitted.entry(id).or_default().push(part);
        self.finished.uses(id).iter().for_each(|&used| self.provide(id, used));
        self.push(if self.home(id) == Some(part) {
            Placed::Declaration(id, commented)
        } else {
            Placed::Shared(id)
        });
    }

    /// Makes sure that `used` is declared before `user`.
    fn provide(&mut self, user: Id, used: Id) {
        match (self.home(used), used) {
            (Some(home), _) if !self.sees(home) => self.refuse_dependency(user, used, home),
            _ if self.is_emitted(used) => {}
            (Some(_), Id::Function(function)) if !self.is_instance(used) => {
                self.announce(function, None)
            }
            _ => self.emit(used, plain_item(self.program, used)),
        }
    }

    fn refuse_dependency(&mut self, user: Id, used: Id, home: usize) {
        let program = self.program;
        let [own, other] = [self.current(), home].map(|part| &self.options.parts[part].name);
        let message = format!(
            "`{}` in part `{own}` uses `{}` of part `{other}`, which is not a declared dependency",
            program.describe(user),
            program.describe(used)
        );
        let refusal = match program.item_of(user) {
            Some(item) => program.item(item).refusal(message),
            None => Refusal::new(message, Position::default(), ""),
        };
        let help = format!(
            "add \"{other}\" to the `needs` of `{own}` in shaderport.toml, or move one of the two"
        );
        self.errors.push(refusal.with_help(help));
    }
}
