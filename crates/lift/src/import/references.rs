//! Makes a function of a shard refer to the program's declarations.

use std::collections::HashMap;

use ir::{
    Builtin, Expr, Function, FunctionId, Global, GlobalId, Id, Literal, LocalId, Origin, Stmt, Type,
};
use model::shard::{GlobalSymbol, LEVEL_COUNT, Role, UNCHANGED};
use model::source::{ItemId, Kind, Storage};
use model::{Memory, Scalar};

use super::{Importer, Unknown};

impl Importer<'_, '_> {
    /// Gives the function its own temporaries in place of the globals that SPIRV-Cross declares for constant
    /// aggregates and undefined values, and in place of the arrays that stand in for memory.
    pub(super) fn localise_constants(&self, function: &mut Function) {
        let mut temporaries: HashMap<GlobalId, LocalId> = HashMap::new();
        let mut pending = std::mem::take(&mut function.body);
        while !pending.is_empty() {
            let mut declarations = Vec::new();
            ir::each_expr_mut(&mut pending, &mut |node| {
                let &mut Expr::Global(id) = node else { return };
                let Global { name, ty, value, .. } = &self.text[id];
                let symbol = self.shard.symbols.globals.get(name);
                let is_window = matches!(symbol, Some(GlobalSymbol::Named(own)) if own.contains(Memory::WINDOW));
                if name.starts_with('_') || is_window {
                    *node = Expr::Local(*temporaries.entry(id).or_insert_with(|| {
                        let local = function.add_local("", ty.clone());
                        declarations.push(Stmt::Declare(local, value.clone()));
                        local
                    }));
                }
            });
            function.body.splice(0..0, std::mem::replace(&mut pending, declarations));
        }
    }

    /// Points the function's types, calls and globals at the program's. `owner` is the code's declaration.
    pub(super) fn resolve(&mut self, function: &mut Function, owner: Id) -> Result<(), Unknown> {
        function.each_type_mut(&mut |ty| *ty = self.written_type(ty));
        let (mut statics, mut unknown) = (Vec::new(), None);
        ir::each_expr_mut(&mut function.body, &mut |node| {
            let resolved = match node {
                Expr::Call(callee, arguments) => self.call(*callee, std::mem::take(arguments)),
                Expr::Global(global) => self.global(*global, owner, &mut statics),
                _ => return,
            };
            match resolved {
                Ok(resolved) => *node = resolved,
                Err(error) => unknown = Some(error),
            }
        });
        unknown.map_or(Ok(()), Err)
    }

    fn call(&mut self, callee: FunctionId, mut arguments: Vec<Expr>) -> Result<Expr, Unknown> {
        let symbol = *self.symbols.get(&callee).ok_or_else(|| use_of("main"))?;
        match (&symbol.role, symbol.role.slot()) {
            (Role::Operation(name), _) if name == UNCHANGED => Ok(arguments.remove(0)),
            (Role::Operation(name), _) if name == LEVEL_COUNT => {
                Ok(super::textures::level_count(arguments))
            }
            (Role::Operation(name), _) => Builtin::named(name)
                .map(|builtin| Expr::Builtin(builtin, arguments))
                .ok_or_else(|| use_of(name)),
            (Role::Texture(read), _) => {
                Ok(super::textures::read(read, arguments, &self.text[callee].result))
            }
            (role, slot) => {
                let item = self.shard.slots[slot.ok_or_else(|| use_of(&role.marker()))?];
                let origin = Origin::Item(item, self.arguments(symbol)?);
                Ok(Expr::Call(self.program.function_id(origin), arguments))
            }
        }
    }

    /// The program's form of a global of the text. `statics` lists the owner's static locals found so far.
    fn global(
        &mut self,
        id: GlobalId,
        owner: Id,
        statics: &mut Vec<GlobalId>,
    ) -> Result<Expr, Unknown> {
        let written = &self.text[id];
        let ty = self.written_type(&written.ty);
        let symbol =
            self.shard.symbols.globals.get(&written.name).ok_or_else(|| use_of(&written.name))?;
        let (origin, name) = match symbol {
            GlobalSymbol::Declared(slot) => return Ok(self.declared(self.shard.slots[*slot])),
            GlobalSymbol::Named(name) => return self.named(name),
            GlobalSymbol::Enumerator { name, value } => {
                return Ok(self.enumerator(name, *value, &ty));
            }
            GlobalSymbol::StaticLocal(name) | GlobalSymbol::InitialisedFlag(name) => {
                let number = statics.iter().position(|&known| known == id).unwrap_or(statics.len());
                statics.extend((number == statics.len()).then_some(id));
                let is_flag = matches!(symbol, GlobalSymbol::InitialisedFlag(_));
                let origin =
                    Origin::StaticLocal { function: owner, number, name: name.clone(), is_flag };
                (origin, if is_flag { format!("{name}_is_set") } else { name.clone() })
            }
        };
        let global = Global { name, ty, storage: ir::Storage::Static, value: None };
        Ok(Expr::Global(self.program.define_global(origin, global)))
    }

    fn declared(&mut self, item: ItemId) -> Expr {
        Expr::Global(self.program.global_id(Origin::item(item)))
    }

    fn named(&mut self, name: &str) -> Result<Expr, Unknown> {
        let items = &self.program.source.items;
        let is_meant = |item: &ItemId| {
            items[*item].name == name && matches!(items[*item].kind, Kind::Global(_))
        };
        let mut namesakes = self.shard.slots.iter().copied().filter(is_meant);
        match (namesakes.next(), namesakes.next()) {
            (Some(item), None) => Ok(self.declared(item)),
            _ => Err(use_of(name)),
        }
    }

    /// The enumerator's constant where its name alone identifies it, and else its value.
    fn enumerator(&mut self, name: &str, value: i32, ty: &Type) -> Expr {
        let mut namesakes =
            self.program.source.items.iter().enumerate().filter(|(_, item)| item.name == name);
        match (namesakes.next(), namesakes.next()) {
            (Some((id, item)), None)
                if *ty == Type::INT
                    && item.template.is_empty()
                    && item.storage() == Some(Storage::Enumerator) =>
            {
                self.declared(id)
            }
            _ => Expr::Literal(Literal::Int(value).convert(ty.scalar().unwrap_or(Scalar::Int))),
        }
    }
}

fn use_of(name: &str) -> Unknown {
    Unknown(format!("a use of `{name}`"))
}
