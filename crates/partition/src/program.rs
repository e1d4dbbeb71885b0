//! The whole library between import and printing.
//!
//! Functions, structs and globals refer to one another by key. A key is made from the item's
//! number and any template arguments, so all shards agree on it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glsl::{Declared, Expr, Function, Literal, Typing};
use model::library::Effects;
use model::shard::TemplateArgument;
use model::source::{Item, ItemId, Kind, Number, Source, Storage};
use model::{Length, Refusal, Type};

pub type Key = String;

/// The key of an item that is no template, and the start of the keys of one that is.
pub fn key_of(item: ItemId) -> Key {
    format!("#{item}")
}

pub fn capacity_key(name: &str) -> Key {
    format!("#capacity {name}")
}

pub struct Program<'s> {
    pub source: &'s Source,
    pub routines: BTreeMap<Key, Routine>,
    pub records: BTreeMap<Key, Record>,
    pub variables: BTreeMap<Key, Variable>,
    /// Functions that return a global's first value, until that is worked out.
    pub initialisers: HashMap<Key, Function>,
    /// Functions that return a default argument, by the function's key and the parameter's index.
    pub defaults: BTreeMap<(Key, usize), Function>,
    /// What is not translated. It is in none of the maps above.
    pub failed: BTreeMap<Key, (ItemId, Refusal)>,
}

#[derive(Clone)]
pub struct Routine {
    pub code: Function,
    pub origin: Origin,
    pub arguments: Vec<TemplateArgument>,
    pub effects: Effects,
    /// For each of `code`'s parameters, its index among the source's, where `self` counts as the first.
    pub kept_parameters: Vec<usize>,
    /// The sampler through which each texture parameter is read, by the source's indices.
    pub samplers: BTreeMap<usize, Sampler>,
    /// The values of the trailing parameters that have defaults.
    pub default_values: Vec<Expr>,
}

impl Routine {
    pub fn new(code: Function, origin: Origin, arguments: Vec<TemplateArgument>) -> Routine {
        let kept_parameters = (0..code.parameters.len()).collect();
        Routine {
            code,
            origin,
            arguments,
            effects: Effects::default(),
            kept_parameters,
            samplers: BTreeMap::new(),
            default_values: Vec::new(),
        }
    }

    pub fn item(&self) -> Option<ItemId> {
        if let Origin::Item(item) = self.origin { Some(item) } else { None }
    }
}

#[derive(Clone, Copy)]
pub enum Origin {
    Item(ItemId),
    /// Ours, with its name and comment.
    Helper(&'static str, &'static str),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sampler {
    Parameter(usize),
    Global(String),
}

#[derive(Clone)]
pub struct Record {
    /// None for a struct that a function declares, and for a row.
    pub item: Option<ItemId>,
    pub name: String,
    /// Code calls the members `m0`, `m1` and so on. A base class and a row's elements have no name.
    pub members: Vec<(Option<String>, Type)>,
    /// It wraps the inner array of an array of arrays.
    pub is_row: bool,
}

pub fn literal_of(number: Number) -> Literal {
    match number {
        Number::Int(value) => Literal::Int(value),
        Number::Uint(value) => Literal::Uint(value),
        Number::Float(value) => Literal::Float(value),
    }
}

pub fn member_index(member: &str) -> Option<usize> {
    member.strip_prefix('m')?.parse().ok()
}

#[derive(Clone)]
pub struct Variable {
    pub owner: Owner,
    pub ty: Type,
    pub is_const: bool,
    pub value: Option<Expr>,
}

#[derive(Clone)]
pub enum Owner {
    Item(ItemId),
    /// A static local: its function's key, and its name.
    Function(Key, String),
    /// The index of a capacity.
    Capacity(usize),
}

impl Declared for Program<'_> {
    fn global_type(&self, key: &str) -> Option<Type> {
        self.variables.get(key).map(|variable| variable.ty.clone())
    }

    fn result_type(&self, key: &str) -> Option<Type> {
        self.routines.get(key).map(|routine| routine.code.result.clone())
    }

    fn member_type(&self, key: &str, member: &str) -> Option<Type> {
        Some(self.records.get(key)?.members.get(member_index(member)?)?.1.clone())
    }
}

impl<'s> Program<'s> {
    pub fn new(source: &'s Source) -> Program<'s> {
        let constant = |(index, capacity): (usize, &model::source::Capacity)| {
            let variable = Variable {
                owner: Owner::Capacity(index),
                ty: Type::INT,
                is_const: true,
                value: None,
            };
            (capacity_key(&capacity.name), variable)
        };
        Program {
            source,
            routines: BTreeMap::new(),
            records: BTreeMap::new(),
            variables: source.capacities.iter().enumerate().map(constant).collect(),
            initialisers: HashMap::new(),
            defaults: BTreeMap::new(),
            failed: BTreeMap::new(),
        }
    }

    pub fn item(&self, id: ItemId) -> &'s Item {
        &self.source.items[id]
    }

    pub fn typing<'t>(&'t self, locals: &'t [glsl::Local]) -> Typing<'t> {
        Typing { declared: self, locals }
    }

    /// The item that a key comes from. A static local comes from its function.
    pub fn item_of(&self, key: &str) -> Option<ItemId> {
        let digits = key.strip_prefix('#')?;
        digits[..digits.find(|c: char| !c.is_ascii_digit()).unwrap_or(digits.len())].parse().ok()
    }

    /// The keys that an item has: its own, or one for each instance.
    pub fn keys_of<T>(map: &BTreeMap<Key, T>, item: ItemId) -> impl Iterator<Item = (&Key, &T)> {
        let key = key_of(item);
        map.get_key_value(&key).into_iter().chain(map.range(format!("{key}<")..format!("{key}=")))
    }

    pub fn refuse(&mut self, key: &str, item: ItemId, refusal: Refusal) {
        self.routines.remove(key);
        self.records.remove(key);
        self.variables.remove(key);
        self.failed.entry(key.to_owned()).or_insert((item, refusal));
    }

    pub fn refuse_items(&mut self, refused: &BTreeMap<ItemId, Refusal>) {
        for (&item, refusal) in refused {
            let mut keys: Vec<Key> =
                Self::keys_of(&self.routines, item).map(|(key, _)| key.clone()).collect();
            keys.extend(Self::keys_of(&self.records, item).map(|(key, _)| key.clone()));
            keys.extend(keys.is_empty().then(|| key_of(item)));
            keys.iter().for_each(|key| self.refuse(key, item, refusal.clone()));
        }
    }

    /// Refuses any function or global that no shard supplied and nothing has accounted for.
    pub fn refuse_missing(&mut self) {
        for (id, item) in
            self.source.items.iter().enumerate().filter(|(_, item)| item.template.is_empty())
        {
            let is_due = match &item.kind {
                Kind::Function(_) => true,
                Kind::Global(global) => {
                    matches!(global.storage, Storage::Const | Storage::Static | Storage::Enumerator)
                }
                _ => false,
            };
            // A member of a template's specialisation is compiled only where it is used.
            if is_due
                && item.owner.is_none_or(|owner| self.has(&key_of(owner)))
                && !self.has(&key_of(id))
            {
                self.refuse(&key_of(id), id, item.refusal("the tools produced no code for it"));
            }
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.routines.contains_key(key)
            || self.records.contains_key(key)
            || self.variables.contains_key(key)
    }

    /// The keys that a declaration refers to.
    pub fn uses(&self, key: &str) -> BTreeSet<Key> {
        let mut uses = BTreeSet::new();
        if let Some(routine) = self.routines.get(key) {
            function_uses(&routine.code, &mut uses);
            routine
                .default_values
                .iter()
                .for_each(|value| value.each(&mut |inner| expression_uses(inner, &mut uses)));
            let defaults = self.defaults.range((key.to_owned(), 0)..(key.to_owned(), usize::MAX));
            defaults.for_each(|(_, default)| function_uses(default, &mut uses));
        } else if let Some(record) = self.records.get(key) {
            record.members.iter().for_each(|(_, ty)| type_uses(ty, &mut uses));
        } else if let Some(variable) = self.variables.get(key) {
            type_uses(&variable.ty, &mut uses);
            variable
                .value
                .iter()
                .for_each(|value| value.each(&mut |inner| expression_uses(inner, &mut uses)));
            self.initialisers
                .get(key)
                .into_iter()
                .for_each(|initialiser| function_uses(initialiser, &mut uses));
        }
        uses
    }

    /// How a message calls the thing with that key.
    pub fn describe(&self, key: &str) -> String {
        match (self.records.get(key), self.item_of(key)) {
            (_, Some(item)) => self.item(item).qualified_name(),
            (Some(record), None) => record.name.clone(),
            (None, None) => key.trim_start_matches("#capacity ").to_owned(),
        }
    }

    pub fn source_function(&self, item: ItemId) -> Option<&'s model::source::Function> {
        self.item(item).function()
    }
}

pub fn type_uses(ty: &Type, uses: &mut BTreeSet<Key>) {
    match ty {
        Type::Struct(key) => uses.extend([key.clone()]),
        Type::Array(element, length) => {
            if let Length::Capacity(name) = length {
                uses.insert(capacity_key(name));
            }
            type_uses(element, uses);
        }
        _ => {}
    }
}

fn expression_uses(expression: &Expr, uses: &mut BTreeSet<Key>) {
    match expression {
        // A sampler is not a key, and is gone before anything is printed.
        Expr::Global(key) | Expr::Call(key, _) if key.starts_with('#') => {
            uses.extend([key.clone()])
        }
        Expr::Construct(ty, _) => type_uses(ty, uses),
        _ => {}
    }
}

fn function_uses(function: &Function, uses: &mut BTreeSet<Key>) {
    function.parameter_types().chain([&function.result]).for_each(|ty| type_uses(ty, uses));
    glsl::each_stmt(&function.body, &mut |statement| {
        if let glsl::Stmt::Declare(local, _) = statement {
            type_uses(&function.locals[*local].ty, uses);
        }
        statement
            .expressions()
            .for_each(|expression| expression.each(&mut |inner| expression_uses(inner, uses)));
    });
}

/// Applies `edit` to every type that a function spells.
pub fn each_type_mut(function: &mut Function, edit: &mut impl FnMut(&mut Type)) {
    edit(&mut function.result);
    function.locals.iter_mut().for_each(|local| edit(&mut local.ty));
    glsl::each_expr_mut(&mut function.body, &mut |expression| {
        if let Expr::Construct(ty, _) = expression {
            edit(ty);
        }
    });
}

pub fn has_capacity(program: &Program, ty: &Type) -> bool {
    match ty {
        Type::Array(element, length) => {
            matches!(length, Length::Capacity(_)) || has_capacity(program, element)
        }
        Type::Struct(key) => program
            .records
            .get(key)
            .is_some_and(|record| record.members.iter().any(|(_, ty)| has_capacity(program, ty))),
        _ => false,
    }
}
