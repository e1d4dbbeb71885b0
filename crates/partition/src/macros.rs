//! The constants that macros became, and which of them are open.

use std::collections::{BTreeMap, HashMap};

use ir::{Expr, Function, Global, GlobalId, Id, Origin, Piece, Program, Stmt, Type};
use model::macros::{Cause, Frozen};
use model::source::{ItemId, Position, Source, Storage};

use crate::Options;

/// Declares the macros that stand for plain numbers, which no shard holds.
pub fn add_numbers(program: &mut Program, options: &Options) {
    for (item_id, item) in program.source.items.iter().enumerate() {
        if let Some(Storage::Macro(number)) = item.storage()
            && options.owners[item.at.file].is_some()
        {
            let literal = ir::Literal::from(number);
            let (ty, value) = (Type::Scalar(literal.scalar()), Some(Expr::Literal(literal)));
            let body = vec![Stmt::Return(value.clone())];
            let initialiser = Function { body, ..Function::new(&item.name, ty.clone()) };
            let global =
                Global { name: item.name.clone(), ty, storage: ir::Storage::Constant, value };
            let id = program.define_global(Origin::item(item_id), global);
            program.initialisers.insert(id, initialiser);
        }
    }
}

/// Sets an open macro's value aside as its default, where nothing can rely on it.
pub fn leave_open(program: &mut Program, id: GlobalId) {
    if program.item_of(id).is_some_and(|item| program.source.macros.open.contains(&item))
        && let Some(default) = program.module[id].value.take()
    {
        program.open_macros.insert(id, default);
    }
}

/// Gives its default to each open macro that `uses` lead to, since the code at `at` must be run
/// now. Returns whether there was any.
pub fn freeze(program: &mut Program, uses: &[Id], at: Position) -> bool {
    let count = program.open_macros.len();
    for id in program.reach(uses.iter().copied()) {
        if let Id::Global(id) = id
            && let Some(default) = program.open_macros.remove(&id)
        {
            program.module[id].value = Some(default);
            program
                .frozen_macros
                .insert(program.describe(id), Frozen { at, cause: Cause::Evaluated });
        }
    }
    program.open_macros.len() < count
}

/// Every guarded macro that is not open after all, by name.
pub fn frozen(program: &Program) -> BTreeMap<String, Frozen> {
    let mut frozen = program.frozen_macros.clone();
    for &item in &program.source.macros.open {
        if program.find(&Origin::Piece(item, Piece::Computed)).is_some() {
            let item = program.item(item);
            frozen.insert(item.name.clone(), Frozen { at: item.at, cause: Cause::Computed });
        }
    }
    frozen
}

/// The constants by name. A name that several constants have maps to None.
pub struct UniqueConstants<'s>(HashMap<&'s str, Option<ItemId>>);

impl<'s> UniqueConstants<'s> {
    pub fn of(source: &'s Source) -> UniqueConstants<'s> {
        let mut named = HashMap::new();
        for (id, item) in source.items.iter().enumerate() {
            if let Some(Storage::Const | Storage::Enumerator) = item.storage() {
                named
                    .entry(item.name.as_str())
                    .and_modify(|found| *found = None)
                    .or_insert(Some(id));
            }
        }
        UniqueConstants(named)
    }
}

/// The constants that one item's part can see.
pub struct VisibleConstants<'v> {
    pub program: &'v Program<'v>,
    pub options: &'v Options,
    pub named: &'v UniqueConstants<'v>,
    pub user: ItemId,
}

impl tidy::words::Constants for VisibleConstants<'_> {
    fn of_item(&self, item: ItemId) -> Option<GlobalId> {
        let part_of = |item: ItemId| self.options.owners[self.program.item(item).at.file];
        let (own, other) = part_of(self.user).zip(part_of(item))?;
        let sees = own == other || self.options.parts[own].needs.contains(&other);
        self.program.global_of(item).filter(|_| sees && item != self.user)
    }

    fn named(&self, name: &str) -> Option<GlobalId> {
        let UniqueConstants(items) = self.named;
        self.of_item((*items.get(name)?)?)
    }
}
