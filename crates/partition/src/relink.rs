//! Spares a link the functions that an edit cannot have changed.
//!
//! Each link leaves a [`LinkRecord`]. If only bodies have changed since, the next link works on:
//!
//! - the edited functions, and all that use them;
//! - whatever the record does not keep, which is all but the pure functions that [stand alone](stands_alone);
//! - all that those use, and the callers of any of them that [depends on its
//!   callers](passes::values::Values::depends_on_callers).
//!
//! Any other function is *spared*: it goes through the link without its body, and takes its text
//! from the record. That text holds only among the same declarations. So the result is used only if
//! every name, signature, effect and use comes out as it was, and every declaration that is no function.

use std::hash::BuildHasher;

use foldhash::{HashMap, HashSet};
use ir::{FunctionId, Id, Origin, Program, Storage};
use model::graph::reach;
use model::source::{ItemId, Source};
use registry::{Effects, Snippet, Translation};
use serde::{Deserialize, Serialize};

use crate::layout::{Placed, is_helper, plain_item};
use crate::{Finished, Options};

/// What one link of a library leaves for the next, which must have the same options.
#[derive(Default, Serialize, Deserialize)]
pub struct LinkRecord {
    /// The source's [`model::source::Digests::declarations`].
    declarations: u64,
    /// The digest of the result, less the bodies of its functions.
    outline: u64,
    items: Vec<ItemRecord>,
}

#[derive(Default, Serialize, Deserialize)]
struct ItemRecord {
    body: Option<u64>,
    /// The items that this item's code uses, as `lift` reads it.
    uses: Vec<ItemId>,
    /// Whether each of those uses is of the item itself, and not of an instance or a static local.
    has_plain_uses: bool,
    depends_on_callers: bool,
    kept: Option<KeptFunction>,
}

/// A finished function.
#[derive(Serialize, Deserialize)]
struct KeptFunction {
    text: String,
    parameters: Vec<String>,
    /// What the function uses, helpers included. Each is given by its [`Program::rank`], which
    /// unlike an id is the same in every link.
    uses: Vec<String>,
}

/// The functions that a link leaves out, by their items.
#[derive(Default)]
pub struct Spared<'r>(HashMap<ItemId, (&'r ItemRecord, &'r KeptFunction)>);

impl LinkRecord {
    /// What a link of `source` can leave out. None if that is too little, since a link that spares
    /// functions may have to be done again.
    pub(crate) fn spares(&self, source: &Source, options: &Options) -> Option<Spared<'_>> {
        // A program's stages are linked and printed from the bodies of their functions.
        if self.declarations != source.digests.declarations || !options.programs.is_empty() {
            return None;
        }
        let (items, all) = (&self.items, 0..self.items.len());
        let mut users = vec![Vec::new(); items.len()];
        for (user, item) in items.iter().enumerate() {
            item.uses.iter().for_each(|&used| users[used].push(user));
        }
        let edited = all.clone().filter(|&id| items[id].body != source.digests.bodies[id]);
        let changed = reach(edited, |&id| users[id].clone());
        let needs = |&id: &ItemId| {
            let callers = users[id].iter().filter(move |_| items[id].depends_on_callers);
            items[id].uses.iter().chain(callers).copied()
        };
        let unkept = all.clone().filter(|&id| items[id].kept.is_none());
        let needed: HashSet<ItemId> = reach(changed.chain(unkept), needs).collect();
        let spared: HashMap<_, _> = (all.filter(|id| !needed.contains(id)))
            .filter_map(|id| Some((id, (&items[id], items[id].kept.as_ref()?))))
            .collect();
        let functions = items.iter().filter(|item| item.body.is_some()).count();
        (spared.len() * 2 > functions).then_some(Spared(spared))
    }

    /// Starts the record of a program that `lift` has just read.
    pub(crate) fn start(program: &Program) -> LinkRecord {
        let digests = &program.source.digests;
        let start = |&body| ItemRecord { body, has_plain_uses: true, ..ItemRecord::default() };
        let mut items: Vec<ItemRecord> = digests.bodies.iter().map(start).collect();
        for (id, uses) in program.all_uses() {
            let Some(item) = program.item_of(id).map(|item| &mut items[item]) else { continue };
            item.uses.extend(uses.iter().filter_map(|&used| program.item_of(used)));
            item.uses.sort_unstable();
            item.uses.dedup();
            item.has_plain_uses &= uses.iter().all(|&used| plain_item(program, used).is_some());
        }
        LinkRecord { declarations: digests.declarations, outline: 0, items }
    }

    /// Whether each item uses what it did. Otherwise an edited function may call a spared one,
    /// whose body is missing.
    pub(crate) fn has_uses_of(&self, earlier: &LinkRecord) -> bool {
        self.items.iter().map(|item| &item.uses).eq(earlier.items.iter().map(|item| &item.uses))
    }

    pub(crate) fn has_outline_of(&self, earlier: &LinkRecord) -> bool {
        self.outline == earlier.outline
    }

    /// Completes the record. `dependent` has the items that depend on their callers.
    pub(crate) fn finish(
        &mut self,
        finished: &Finished,
        placed: &[Vec<Placed>],
        translation: &Translation,
        dependent: Vec<ItemId>,
    ) {
        let Finished { program, spared: Spared(spared), .. } = *finished;
        let still_dependent = spared.iter().filter(|(_, (item, _))| item.depends_on_callers);
        for id in dependent.into_iter().chain(still_dependent.map(|(&id, _)| id)) {
            self.items[id].depends_on_callers = true;
        }
        // A helper exists only if some function asks for it, so its first user is never spared.
        let mut helpers = HashSet::default();
        // Each entry but a comment has become a snippet, in this order.
        let entries = placed.iter().flatten().filter(|entry| entry.id().is_some());
        for (entry, snippet) in entries.zip(&translation.snippets) {
            let Placed::Declaration(Id::Function(id), _) = *entry else { continue };
            let Some(item) = plain_item(program, id.into()) else { continue };
            let (uses, known) = (finished.uses(id), helpers.len());
            helpers.extend(uses.iter().filter(|&&used| is_helper(program, used)).copied());
            let item = &mut self.items[item];
            if item.body.is_some()
                && item.has_plain_uses
                && helpers.len() == known
                && stands_alone(finished, id)
            {
                let function = &program.module[id];
                let name =
                    |parameter: &ir::Parameter| function.locals[parameter.local].name.clone();
                item.kept = Some(KeptFunction {
                    text: snippet.text.clone(),
                    parameters: function.parameters.iter().map(name).collect(),
                    uses: uses.iter().map(|&used| program.rank(used).to_owned()).collect(),
                });
            }
        }
        self.outline = outline(translation);
    }
}

impl Spared<'_> {
    pub(crate) fn has(&self, item: ItemId) -> bool {
        self.0.contains_key(&item)
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn text(&self, program: &Program, id: Id) -> Option<&str> {
        self.0.get(&plain_item(program, id)?).map(|(_, kept)| kept.text.as_str())
    }

    /// Gives each spared function the uses that `lift` would have read from its body.
    pub(crate) fn restore_lifted(&self, program: &mut Program) {
        for (&item, (record, _)) in &self.0 {
            let id = program.function_id(Origin::item(item));
            let uses = record.uses.iter().map(|&used| program.item_id(used, Vec::new())).collect();
            program.spared.insert(id, uses);
        }
    }

    /// Gives each spared function the uses and the parameters that it had when it was finished.
    pub(crate) fn restore_finished(&self, program: &mut Program) {
        if self.0.is_empty() {
            return;
        }
        let ids = program.module.ids().into_iter();
        let ranked: HashMap<String, Id> = ids.map(|id| (program.rank(id).to_owned(), id)).collect();
        for (&item, (_, kept)) in &self.0 {
            let Some(Id::Function(id)) = program.find(&Origin::item(item)) else { continue };
            let uses = kept.uses.iter().filter_map(|rank| ranked.get(rank).copied());
            program.spared.insert(id, uses.collect());
            let function = &mut program.module[id];
            for (parameter, name) in function.parameters.iter().zip(&kept.parameters) {
                function.locals[parameter.local].name.clone_from(name);
            }
        }
    }
}

/// Whether a link can do without the function's body, once it has the text.
///
/// The bodies that use a texture, a static, a uniform or memory decide samplers and layouts for the
/// whole program, and a kernel's holds its size. Default arguments become further functions, a method's
/// body gives its `self` a direction, and a warning has to be found again.
fn stands_alone(finished: &Finished, id: FunctionId) -> bool {
    let (program, function) = (finished.program, &finished.program.module[id]);
    let is_settled = |&used: &Id| match used {
        Id::Global(global) if program.module[global].storage != Storage::Constant => false,
        _ => is_helper(program, used) || plain_item(program, used).is_some(),
    };
    let is_kernel =
        program.item_of(id).is_some_and(|it| program.source.memory_uses.contains_key(&it));
    function.effects == Effects::default()
        && finished.uses(id).iter().all(is_settled)
        && function.defaults.is_empty()
        && program.declared(id).is_some_and(|declared| !declared.has_self)
        && !is_kernel
        && finished.warnings.iter().all(|(warned, _)| *warned != id.into())
}

/// Digests what a spared function's text relies on: all of the parts but the bodies of the source's functions.
fn outline(Translation { library, snippets, .. }: &Translation) -> u64 {
    let declarations = snippets.iter().map(|Snippet { text, name, function, uses }| {
        (name, function, uses, function.is_none().then_some(text))
    });
    let functions =
        library.functions.iter().map(|it| (&it.target_signature, it.effects, &it.reason));
    let outline = (Vec::from_iter(declarations), Vec::from_iter(functions));
    foldhash::quality::FixedState::default().hash_one(outline)
}
