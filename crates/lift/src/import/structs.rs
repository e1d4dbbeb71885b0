//! Imports a shard's structs. Its symbols describe them all, even those that its text leaves out.

use ir::{Member, Origin, Struct, StructId, Type};
use model::Length;
use model::shard::StructSymbol;
use model::source::{Item, ItemId};

use super::{Importer, Unknown};

impl Importer<'_, '_> {
    pub(super) fn add_structs(&mut self) -> Result<(), Unknown> {
        let described = self.shard.symbols.structs.keys();
        for name in described.chain(self.text.structs.iter().map(|(_, written)| &written.name)) {
            self.add_struct(name)?;
        }
        Ok(())
    }

    fn add_struct(&mut self, name: &str) -> Result<StructId, Unknown> {
        if let Some(&id) = self.structs.get(name) {
            return Ok(id);
        }
        let Some((name, symbol)) = self.shard.symbols.structs.get_key_value(name) else {
            return Err(Unknown(format!("the struct `{name}`")));
        };
        let mut layout = Vec::new();
        for (member, ty) in &symbol.members {
            layout.push((member.clone(), self.described_type(ty)?));
        }
        let own_name = symbol.name.rsplit("::").next().unwrap_or(&symbol.name);
        let origin = match symbol.slot {
            Some(slot) => Origin::item(self.shard.slots[slot]),
            None if let Some(template) = self.template(symbol, own_name) => {
                Origin::StructInstance(template, layout.clone())
            }
            None => Origin::LocalStruct(own_name.to_owned(), layout.clone()),
        };
        let id = self.program.struct_id(origin);
        self.structs.insert(name, id);
        if !self.program.module.has(id) {
            let members = layout.into_iter().map(|(name, ty)| self.member(id, name, ty)).collect();
            self.program.module.structs.insert(id, Struct { name: own_name.to_owned(), members });
        }
        Ok(id)
    }

    /// The template of which a struct is an instance. dxc gives only its own name, so its members
    /// tell it from a namesake. An instance of a specialisation belongs to the primary template.
    fn template(&self, symbol: &StructSymbol, own_name: &str) -> Option<ItemId> {
        let items = &self.program.source.items;
        let is_template =
            |item: &Item| item.name == own_name && !item.template.is_empty() && item.is_struct();
        let has_members = |item: &Item| {
            let compiled = symbol.members.iter().filter_map(|(name, _)| name.as_ref());
            item.members().iter().map(|member| &member.name).eq(compiled)
        };
        let alike = items.iter().find(|item| is_template(item) && has_members(item));
        let is_in_scope = |item: &Item| alike.is_none_or(|alike| alike.scope == item.scope);
        items.iter().position(|item| is_template(item) && is_in_scope(item))
    }

    fn member(&self, owner: StructId, source_name: Option<String>, ty: Type) -> Member {
        let mut member =
            Member::new(source_name.as_deref().unwrap_or("base"), source_name.clone(), ty);
        if let Some(found) = self.program.declared_member(owner, &member) {
            member.comments = found.comments.clone();
        }
        member
    }

    /// The program's type for one in the symbols.
    pub(super) fn described_type(&mut self, ty: &model::Type) -> Result<Type, Unknown> {
        match ty {
            model::Type::Struct(name)
                if let Some(opaque) = self.shard.symbols.opaques.get(name) =>
            {
                self.described_type(opaque)
            }
            model::Type::Struct(name) => self.add_struct(name).map(Type::Struct),
            model::Type::Array(element, length) => {
                let length = match length {
                    Length::Capacity(name)
                        if let Some(capacity) = self.shard.symbols.capacities.get(name) =>
                    {
                        Length::Capacity(capacity.name.clone())
                    }
                    other => other.clone(),
                };
                Ok(Type::Array(Box::new(self.described_type(element)?), length))
            }
            plain => Ok(plain.map(|_| unreachable!("it holds no struct"))),
        }
    }

    /// The program's type for one in the text.
    pub(super) fn written_type(&self, ty: &Type) -> Type {
        ty.map(|&id| self.structs[self.text[id].name.as_str()])
    }
}
