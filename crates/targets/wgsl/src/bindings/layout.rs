//! Where values lie in a uniform buffer, by WGSL's rules, which are not HLSL's.

use std::collections::{BTreeMap, HashSet};

use ir::{Program, StructId, Type};
use model::Length;

/// What an array's elements and a struct within a buffer must be aligned to.
pub const LINE: u32 = 16;

#[derive(Clone, Copy)]
pub struct Layout<'l> {
    pub program: &'l Program<'l>,
    /// The structs whose first member has `@align(16)`.
    pub aligned: &'l HashSet<StructId>,
}

impl Layout<'_> {
    pub fn alignment(self, ty: &Type) -> u32 {
        match ty {
            Type::Vector(_, width) | Type::Matrix { columns: width, .. } => {
                4 * u32::from(width.next_power_of_two())
            }
            Type::Array(element, _) => self.alignment(element),
            Type::Struct(id) if self.aligned.contains(id) => LINE,
            Type::Struct(id) => {
                self.members(*id).map(|member| self.alignment(member)).fold(4, u32::max)
            }
            _ => 4,
        }
    }

    pub fn size(self, ty: &Type) -> u32 {
        match ty {
            Type::Vector(_, width) => 4 * u32::from(*width),
            Type::Matrix { rows, .. } => u32::from(*rows) * self.alignment(ty),
            Type::Array(element, length) => {
                self.count(length) * self.size(element).next_multiple_of(self.alignment(element))
            }
            Type::Struct(id) => {
                let last = self.offsets(*id).into_iter().zip(self.members(*id)).last();
                // An empty struct is printed with one integer.
                let end = last.map_or(4, |(offset, member)| offset + self.size(member));
                end.next_multiple_of(self.alignment(ty))
            }
            _ => 4,
        }
    }

    pub fn offsets(self, id: StructId) -> Vec<u32> {
        let (mut offsets, mut end) = (Vec::new(), 0u32);
        for member in self.members(id) {
            let offset = end.next_multiple_of(self.alignment(member));
            offsets.push(offset);
            end = offset + self.size(member);
        }
        offsets
    }

    /// The offset of each member inside a value that lies at `start`, by its path. In an array, that
    /// is the first element's.
    pub fn inner_offsets(self, ty: &Type, start: u32) -> BTreeMap<String, u32> {
        let mut found = BTreeMap::new();
        let Type::Struct(id) = *ty.innermost() else { return found };
        for (member, offset) in self.program.module[id].members.iter().zip(self.offsets(id)) {
            found.insert(member.name.clone(), start + offset);
            for (path, offset) in self.inner_offsets(&member.ty, start + offset) {
                found.insert(format!("{}.{path}", member.name), offset);
            }
        }
        found
    }

    fn members(&self, id: StructId) -> impl Iterator<Item = &Type> {
        self.program.module[id].members.iter().map(|member| &member.ty)
    }

    fn count(self, length: &Length) -> u32 {
        let name = match length {
            Length::Fixed(length) => return *length,
            Length::Bound => return 1,
            Length::Capacity(name) => name,
        };
        // Once names are final, a length is called as its constant is.
        let is_meant = |capacity: &&model::source::Capacity| {
            let constant = self.program.capacity(&capacity.name);
            capacity.name == *name
                || constant.is_some_and(|id| self.program.module.name(id) == name)
        };
        self.program.source.capacities.iter().find(is_meant).expect("it is a capacity").default
    }
}
