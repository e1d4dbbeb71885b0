//! Gives uniforms and resources their bindings, in the order of their declarations.
//!
//! Values are gathered into buffers that hold Direct3D's bytes: one for each `cbuffer`, and one for
//! a part's other uniforms.

mod buffers;
mod read;
mod stored;

use std::collections::{BTreeMap, HashMap};

use ir::{Expr, Global, GlobalId, Member, Module, Origin, Piece, Program, Storage, Type};
use model::memory::{Shape, Uniform};
use passes::layout::{self, Rules, Spot};
use registry::{Binding, Placement};

use buffers::{Buffer, Plan, value_of};
use stored::{Access, Entry, Holding};

/// Where a library's bindings go.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub group: u32,
    /// For each of the source's files, the name of the part that owns it. Empty if there is one part.
    pub parts: Vec<String>,
}

#[derive(Default)]
pub struct Bindings {
    settings: Settings,
    plan: Plan,
    /// The index among the plan's buffers of each buffer's variable.
    variables: HashMap<GlobalId, usize>,
    /// Each uniform's variable, and how that yields it.
    places: HashMap<GlobalId, (GlobalId, Access)>,
}

impl Bindings {
    pub fn new(settings: Settings) -> Bindings {
        Bindings { settings, ..Bindings::default() }
    }

    /// Before what no code uses leaves the module.
    pub fn plan(&mut self, program: &mut Program) {
        self.plan = Plan::of(program, &self.settings.parts);
        self.plan.refuse_unplaced(program);
    }

    /// Declares the buffers that code reads from, and makes it do so.
    pub fn assign(&mut self, program: &mut Program) {
        for (index, buffer) in self.plan.buffers.iter().enumerate() {
            let entries = self.entries(program, buffer);
            let Some(first) = entries.iter().find_map(|entry| entry.uniform) else { continue };
            let holding = Holding::of(program, &entries);
            let is_its_own = buffer.members[0].name == buffer.name;
            let (variable, accesses) = match &holding.accesses[..] {
                // A `ConstantBuffer<T>` that can be declared as it is.
                [Access::Member(_, access)] if is_its_own && **access == Access::Plain => {
                    (first, vec![Access::Plain])
                }
                _ if is_its_own => {
                    declare(program, &format!("{}_block", buffer.name), first, holding)
                }
                _ => declare(program, &buffer.name, first, holding),
            };
            self.variables.insert(variable, index);
            for (entry, access) in entries.iter().zip(accesses) {
                self.places.extend(entry.uniform.map(|id| (id, (variable, access))));
            }
            if variable != first {
                let uniforms = entries.iter().filter_map(|entry| entry.uniform).collect();
                program.host.blocks.insert(variable, uniforms);
            }
        }
        if !program.host.blocks.is_empty() {
            program.edit_functions(|program, id, function| {
                let read = read::redirect(program, &self.places, function);
                program.host.reads.insert(id, read);
                Ok(())
            });
        }
    }

    /// The members that are in use, and those others that the library declares itself. The rest, of
    /// which an engine has hundreds, are only gaps.
    fn entries<'b>(&self, program: &Program, buffer: &'b Buffer) -> Vec<Entry<'b>> {
        let source = program.source;
        let part_of = |file: usize| self.settings.parts.get(file);
        let unused_type = |member: &Uniform| {
            let is_own = source.files[member.file].origin == model::source::Origin::Library;
            let ty = layout::type_of(program, &member.shape).filter(|_| is_own)?;
            let mut shape = member.shape.clone();
            buffers::complete(program, &mut shape, &ty);
            let is_in_reach = match ty.innermost() {
                Type::Struct(id) => {
                    part_of(program.item(program.item_of(*id)?).at.file) == part_of(member.file)
                }
                _ => true,
            };
            (is_in_reach && shape.is_known()).then_some(ty)
        };
        let entry = |(member, (offset, _)): (&'b Uniform, (u32, u32))| {
            let uniform = value_of(program, member);
            let ty =
                uniform.map(|id| program.module[id].ty.clone()).or_else(|| unused_type(member))?;
            let name = member.name.replace("::", "_");
            let comments = member.item.map(|item| program.item(item).comments.clone());
            let declared = Member::new(&name, Some(name.clone()), ty);
            let declared = Member { comments: comments.unwrap_or_default(), ..declared };
            Some(Entry {
                member: declared,
                shape: &member.shape,
                spot: Spot { offset, bits: None },
                uniform,
            })
        };
        let placed = buffer.members.iter().zip(buffer.spans());
        placed.take_while(|(member, _)| member.shape.is_known()).filter_map(entry).collect()
    }

    /// Where the host binds a uniform, a buffer or a resource. None for any other global.
    pub fn of(&self, program: &Program, id: GlobalId) -> Option<Binding> {
        let (item, group) = (program.item_of(id)?, self.settings.group);
        let whole = (id, Access::Plain);
        let (variable, access) = self.places.get(&id).unwrap_or(&whole);
        let Some(buffer) = self.variables.get(variable).map(|&index| &self.plan.buffers[index])
        else {
            let path = program.origin(id).members().to_owned();
            let mut binding =
                *self.plan.resources.get(&(item, path)).filter(|_| !program.is_extern(id))?;
            // A counter exists only where code uses it, so counters come after all that is declared.
            if let Origin::Piece(_, Piece::Counter(_)) = program.origin(id) {
                binding = self.plan.count + counted_before(program, item);
            }
            return Some(Binding { group, binding, placement: None });
        };
        let module = &program.module;
        let mut members = buffer.members.iter().zip(buffer.spans());
        let (Uniform { shape, .. }, (offset, end)) =
            members.find(|(it, _)| it.item == Some(item))?;
        let place = match read::enter(Expr::Global(*variable), access) {
            (place, &Access::Split(first)) => place.member(first),
            (place, _) => place,
        };
        let (ty, spot) = (&module[id].ty, Spot { offset, bits: None });
        let placement = Placement {
            path: path(module, &place),
            stored_type: module.spelled(&module.typing(&[]).of(&place)),
            offset,
            size: end - offset,
            members: member_offsets(module, shape, ty, offset),
            numbers: layout::numbers_in(program, Rules::Constant, (shape, ty), spot),
            buffer_size: buffer.size(),
            buffer_type: Some(module.spelled(&module[*variable].ty)),
        };
        Some(Binding { group, binding: buffer.binding, placement: Some(placement) })
    }
}

/// Declares `struct PerFrame` and `var<uniform> perFrame`, which stand where the uniform `first` does.
fn declare(
    program: &mut Program,
    name: &str,
    first: GlobalId,
    holding: Holding,
) -> (GlobalId, Vec<Access>) {
    let first = program.item_of(first).expect("a uniform is declared");
    let name = Vec::from_iter(model::source::words(name)).join("_");
    let (start, rest) = name
        .split_at(name.find(char::is_alphabetic).map_or(0, |at| name.ceil_char_boundary(at + 1)));
    let structure = program.struct_id(Origin::Piece(first, Piece::Layout));
    let accesses = holding.declare(program, structure, start.to_uppercase() + rest);
    let name = match rest.contains(char::is_lowercase) {
        true => start.to_lowercase() + rest,
        false => name.to_lowercase(),
    };
    let variable = program.global_id(Origin::Piece(first, Piece::Block));
    let global =
        Global { name, ty: Type::Struct(structure), storage: Storage::Uniform, value: None };
    program.module.globals.insert(variable, global);
    (variable, accesses)
}

/// The text of a place in a buffer, such as `perFrame.taps[1]`.
fn path(module: &Module, place: &Expr) -> String {
    match place {
        Expr::Global(id) => module.name(*id).to_owned(),
        Expr::Member(base, index) if let Type::Struct(id) = module.typing(&[]).of(base) => {
            format!("{}.{}", path(module, base), module[id].members[*index].name)
        }
        Expr::Index(base, index) if let Expr::Literal(index) = **index => {
            format!("{}[{}]", path(module, base), index.bits())
        }
        _ => unreachable!("an access takes no other step"),
    }
}

/// The offset of each member inside a value that lies at `start`, by its path. In an array, that
/// is the first element's.
fn member_offsets(module: &Module, shape: &Shape, ty: &Type, start: u32) -> BTreeMap<String, u32> {
    let mut found = BTreeMap::new();
    match (shape, ty) {
        (Shape::Array(shape, _), Type::Array(ty, _)) => {
            return member_offsets(module, shape, ty, start);
        }
        (Shape::Struct(_, fields), Type::Struct(id)) => {
            let spots = Rules::Constant.spots(fields);
            for member in &module[*id].members {
                let Some(index) = layout::field_of(fields, member) else { continue };
                let offset = start + spots[index].offset;
                found.insert(member.name.clone(), offset);
                let inner = member_offsets(module, &fields[index].shape, &member.ty, offset);
                found.extend(
                    inner.into_iter().map(|(path, at)| (format!("{}.{path}", member.name), at)),
                );
            }
        }
        _ => {}
    }
    found
}

/// How many of the buffers that are declared before an item may have a counter.
fn counted_before(program: &Program, item: model::source::ItemId) -> u32 {
    let may_count = |earlier: &&model::source::Item| match &earlier.kind {
        model::source::Kind::Global(global) => {
            global.ty.contains("StructuredBuffer") && !global.ty.starts_with("StructuredBuffer")
        }
        _ => false,
    };
    program.source.items[..item].iter().filter(may_count).count() as u32
}
