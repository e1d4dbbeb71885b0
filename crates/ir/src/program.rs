//! The whole library between `lift` and printing: a module, tied to the source's declarations.

use std::collections::{BTreeMap, HashSet};

use foldhash::{HashMap, HashMapExt};
use model::macros::Frozen;
use model::options::Matrices;
use model::source::{self, Item, ItemId, Kind, Source};
use model::{Length, Refusal};
use rayon::prelude::*;

use crate::{
    Expr, Function, FunctionId, Global, GlobalId, Host, Id, Member, Module, Obstacle, Origin, Stmt,
    Storage, StructId, Type, each_stmt,
};

/// What each declaration refers to.
pub type UseGraph = HashMap<Id, Vec<Id>>;

pub struct Program<'s> {
    pub source: &'s Source,
    /// The declarations, without those that are refused.
    pub module: Module,
    /// Code that returns a global's first value, until that is worked out.
    pub initialisers: HashMap<GlobalId, Function>,
    /// Code that returns a default argument, by the parameter's index, until that is worked out.
    pub defaults: HashMap<FunctionId, BTreeMap<usize, Function>>,
    /// The default of each macro that the consumer may define. The macro's global has no value.
    pub open_macros: BTreeMap<GlobalId, Expr>,
    /// The guarded macros that are not open, by name.
    pub frozen_macros: BTreeMap<String, Frozen>,
    pub host: Host,
    /// The functions whose text an earlier link supplies, each with what it uses. They have no bodies.
    pub spared: HashMap<FunctionId, Vec<Id>>,
    /// Which vectors of an HLSL matrix the tree's `m[i]` selects.
    pub matrices: Matrices,
    refusals: HashMap<Id, Refusal>,
    excused: HashSet<ItemId>,
    identities: HashMap<Id, Identity>,
    ids: HashMap<Origin, Id>,
    /// For each item, its own id and those of its instances and pieces, by rank.
    by_item: Vec<Vec<Id>>,
}

struct Identity {
    origin: Origin,
    rank: String,
}

macro_rules! interners {
    ($($name:ident: $variant:ident($id:ident) in $table:ident),*) => {$(
        /// The id for an origin. The first call reserves an id, which has no declaration yet.
        pub fn $name(&mut self, origin: Origin) -> $id {
            if let Some(&Id::$variant(id)) = self.ids.get(&origin) {
                return id;
            }
            let id = self.module.$table.reserve();
            self.identify(id.into(), origin);
            id
        }
    )*};
}

impl<'s> Program<'s> {
    pub fn new(source: &'s Source) -> Program<'s> {
        let mut program = Program {
            source,
            module: Module::default(),
            initialisers: HashMap::new(),
            defaults: HashMap::new(),
            open_macros: BTreeMap::new(),
            frozen_macros: source.macros.frozen.clone(),
            host: Host::default(),
            spared: HashMap::new(),
            matrices: Matrices::Rows,
            refusals: HashMap::new(),
            excused: HashSet::new(),
            identities: HashMap::new(),
            ids: HashMap::new(),
            by_item: vec![Vec::new(); source.items.len()],
        };
        for (index, capacity) in source.capacities.iter().enumerate() {
            let name = capacity.name.to_lowercase();
            let constant = Global { name, ty: Type::INT, storage: Storage::Constant, value: None };
            program.define_global(Origin::Capacity(index), constant);
        }
        program
    }

    interners!(
        function_id: Function(FunctionId) in functions,
        struct_id: Struct(StructId) in structs,
        global_id: Global(GlobalId) in globals
    );

    /// Puts a global in the module, under the id for that origin.
    pub fn define_global(&mut self, origin: Origin, global: Global) -> GlobalId {
        let id = self.global_id(origin);
        self.module.globals.insert(id, global);
        id
    }

    /// The id of an item or its instance, of whichever kind the item is.
    pub fn item_id(&mut self, item: ItemId, arguments: Vec<crate::Argument>) -> Id {
        let origin = Origin::Item(item, arguments);
        match self.item(item).kind {
            Kind::Function(_) | Kind::Prototype(..) => self.function_id(origin).into(),
            Kind::Struct(_) => self.struct_id(origin).into(),
            Kind::Global(_) => self.global_id(origin).into(),
        }
    }

    fn identify(&mut self, id: Id, origin: Origin) {
        let rank = origin.rank(self);
        if let Some(item) = origin.own_item() {
            let place = self.by_item[item].partition_point(|&other| *self.rank(other) < *rank);
            self.by_item[item].insert(place, id);
        }
        self.ids.insert(origin.clone(), id);
        self.identities.insert(id, Identity { origin, rank });
    }

    pub fn origin(&self, id: impl Into<Id>) -> &Origin {
        &self.identities[&id.into()].origin
    }

    /// What to sort declarations by, for an order that does not depend on the shards.
    pub fn rank(&self, id: impl Into<Id>) -> &str {
        &self.identities[&id.into()].rank
    }

    /// The type with its struct's rank in place of the id, so that it does not depend on the shards.
    pub fn ranked(&self, ty: &Type) -> model::Type {
        ty.map(|&id| self.rank(id).to_owned())
    }

    /// The declaration with that origin, if the module has it.
    pub fn find(&self, origin: &Origin) -> Option<Id> {
        self.ids.get(origin).copied().filter(|&id| self.module.has(id))
    }

    /// The global that an item became.
    pub fn global_of(&self, item: ItemId) -> Option<GlobalId> {
        self.find(&Origin::item(item))?.global()
    }

    /// The constant that holds the capacity of that name.
    pub fn capacity(&self, name: &str) -> Option<GlobalId> {
        let index = self.source.capacities.iter().position(|capacity| capacity.name == name)?;
        self.find(&Origin::Capacity(index))?.global()
    }

    pub fn item(&self, item: ItemId) -> &'s Item {
        &self.source.items[item]
    }

    /// The item that a declaration comes from. A static local comes from its function.
    pub fn item_of(&self, id: impl Into<Id>) -> Option<ItemId> {
        match self.origin(id) {
            Origin::StaticLocal { function, .. } => self.item_of(*function),
            other => other.own_item(),
        }
    }

    /// Returns what the source says about a function. A helper has no such declaration.
    pub fn declared(&self, id: FunctionId) -> Option<&'s source::Function> {
        self.item(self.item_of(id)?).function()
    }

    /// Returns what the source says about a struct's member. A base class has no such declaration.
    pub fn declared_member(&self, id: StructId, member: &Member) -> Option<&'s source::Member> {
        let Kind::Struct(declared) = &self.item(self.item_of(id)?).kind else { return None };
        declared.members.iter().find(|it| Some(&it.name) == member.source_name.as_ref())
    }

    /// An item's declarations in the module: its own or its instances', and any pieces.
    pub fn declarations(&self, item: ItemId) -> impl Iterator<Item = Id> {
        self.by_item[item].iter().copied().filter(|&id| self.module.has(id))
    }

    /// Why an item, or each instance of it that failed, is not translated.
    pub fn refusals(&self, item: ItemId) -> impl Iterator<Item = &Refusal> {
        self.by_item[item].iter().filter_map(|id| self.refusals.get(id))
    }

    pub fn is_refused(&self, id: impl Into<Id>) -> bool {
        self.refusals.contains_key(&id.into())
    }

    /// Takes the declaration out of the module. Its first refusal is the one that is reported.
    pub fn refuse(&mut self, id: impl Into<Id>, refusal: Refusal) {
        let id = id.into();
        self.module.remove(id);
        self.refusals.entry(id).or_insert(refusal);
    }

    /// Refuses a declaration at its item. One without an item is only removed, and its users then lack it.
    pub fn refuse_for(&mut self, id: impl Into<Id>, Obstacle { kind, message, help }: Obstacle) {
        let id = id.into();
        match self.item_of(id) {
            Some(item) => {
                self.refuse(id, Refusal { kind, help, ..self.item(item).refusal(message) })
            }
            None => self.module.remove(id),
        }
    }

    /// Refuses every declaration of an item.
    pub fn refuse_item(&mut self, item: ItemId, refusal: &Refusal) {
        let mut ids: Vec<Id> = self.declarations(item).collect();
        if ids.is_empty() {
            ids.push(self.item_id(item, Vec::new()));
        }
        ids.into_iter().for_each(|id| self.refuse(id, refusal.clone()));
    }

    /// Forgets an item's refusals. If the item has no declaration either, it is left out without a word.
    pub fn excuse(&mut self, item: ItemId) {
        self.by_item[item].iter().for_each(|id| drop(self.refusals.remove(id)));
        self.excused.insert(item);
    }

    /// Whether an item is excused and has no declaration, so that neither output nor registry mentions it.
    pub fn is_left_out(&self, item: ItemId) -> bool {
        self.excused.contains(&item) && self.declarations(item).next().is_none()
    }

    /// Whether the consumer supplies the declaration.
    pub fn is_extern(&self, id: impl Into<Id>) -> bool {
        self.host.externs.contains(&id.into())
    }

    /// Applies `edit` to every function, initialiser and default argument.
    pub fn each_code_mut(&mut self, edit: &mut impl FnMut(&mut Function)) {
        let defaults = self.defaults.values_mut().flat_map(BTreeMap::values_mut);
        let functions = self.module.functions.values_mut();
        functions.chain(self.initialisers.values_mut()).chain(defaults).for_each(edit);
    }

    /// The declarations and all that they use, however indirectly.
    pub fn reach(&self, starts: impl IntoIterator<Item = Id>) -> HashSet<Id> {
        model::graph::reach(starts, |&id| self.uses(id)).collect()
    }

    /// Returns the name by which a message calls a declaration.
    pub fn describe(&self, id: impl Into<Id>) -> String {
        match self.origin(id) {
            Origin::Item(item, _) | Origin::StructInstance(item, _) | Origin::Piece(item, _) => {
                self.item(*item).qualified_name()
            }
            Origin::LocalStruct(name, _) | Origin::StaticLocal { name, .. } => name.clone(),
            Origin::Capacity(index) => self.source.capacities[*index].name.clone(),
            Origin::Helper { name, .. } => (*name).to_owned(),
            Origin::Row(_) => "an array of arrays".to_owned(),
        }
    }

    /// The declaration's qualified name as one identifier, such as `sky_clouds` for `sky::clouds`.
    pub fn flat_name(&self, id: impl Into<Id>) -> String {
        self.describe(id).replace("::", "_")
    }

    /// What a declaration of the module refers to, by rank. Some of that may be refused.
    pub fn uses(&self, id: impl Into<Id>) -> Vec<Id> {
        let mut uses = Uses { program: self, found: Vec::new() };
        match id.into() {
            id if !self.module.has(id) => {}
            Id::Function(id) => {
                uses.function(&self.module[id]);
                let reads = self.host.reads.get(&id).into_iter().flatten();
                uses.found.extend(reads.map(|&uniform| Id::from(uniform)));
                uses.found.extend(self.spared.get(&id).into_iter().flatten());
                let defaults = self.defaults.get(&id).into_iter().flat_map(BTreeMap::values);
                defaults.for_each(|default| uses.function(default));
            }
            Id::Struct(id) => self.module[id].members.iter().for_each(|member| uses.ty(&member.ty)),
            Id::Global(id) => {
                uses.ty(&self.module[id].ty);
                let values = self.module[id].value.iter().chain(self.open_macros.get(&id));
                values.for_each(|value| uses.expression(value));
                self.initialisers.get(&id).into_iter().for_each(|code| uses.function(code));
            }
        }
        uses.by_rank()
    }

    /// Whether the module has all that a declaration uses. If not, it is about to be refused.
    pub fn has_all_uses(&self, id: impl Into<Id>) -> bool {
        self.uses(id).into_iter().all(|used| self.module.has(used))
    }

    /// The [`Program::uses`] of every declaration, worked out on all cores.
    pub fn all_uses(&self) -> UseGraph {
        self.module.ids().into_par_iter().map(|id| (id, self.uses(id))).collect()
    }

    /// What a function's prototype refers to, by rank.
    pub fn signature_uses(&self, id: FunctionId) -> Vec<Id> {
        let mut uses = Uses { program: self, found: Vec::new() };
        uses.signature(&self.module[id]);
        uses.by_rank()
    }
}

struct Uses<'u> {
    program: &'u Program<'u>,
    found: Vec<Id>,
}

impl Uses<'_> {
    fn by_rank(mut self) -> Vec<Id> {
        self.found.sort_unstable();
        self.found.dedup();
        self.found.sort_by_key(|&id| self.program.rank(id));
        self.found
    }

    fn ty(&mut self, ty: &Type) {
        match ty {
            Type::Struct(id) => self.found.push((*id).into()),
            Type::Array(element, length) => {
                if let Length::Capacity(name) = length {
                    self.found.extend(self.program.capacity(name).map(Id::from));
                }
                self.ty(element);
            }
            _ => {}
        }
    }

    fn expression(&mut self, expression: &Expr) {
        expression.each(&mut |node| match node {
            Expr::Global(id) => self.found.push((*id).into()),
            Expr::Call(id, _) => self.found.push((*id).into()),
            Expr::Construct(ty, _) | Expr::Splat(ty, _) => self.ty(ty),
            _ => {}
        });
    }

    fn signature(&mut self, function: &Function) {
        function.parameter_types().chain([&function.result]).for_each(|ty| self.ty(ty));
    }

    fn function(&mut self, function: &Function) {
        self.signature(function);
        function.defaults.iter().for_each(|value| self.expression(value));
        each_stmt(&function.body, &mut |statement| {
            if let Stmt::Declare(local, _) = statement {
                self.ty(&function.locals[*local].ty);
            }
            statement.expressions().for_each(|expression| self.expression(expression));
        });
    }
}
