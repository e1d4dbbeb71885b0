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
use passes::layout::{self, Spot};
use registry::{Binding, Placement};

use crate::print::Expressions;
use buffers::{BindingPlan, UniformBuffer, value_of};
use stored::{Entry, Holding, ReadRoute};

#[derive(Default)]
pub struct Bindings {
    plan: BindingPlan,
    /// The index among the plan's buffers of each buffer's variable.
    variables: HashMap<GlobalId, usize>,
    /// For each uniform, the variable of its buffer, and the route from that variable to the uniform.
    places: HashMap<GlobalId, (GlobalId, ReadRoute)>,
}

impl Bindings {
    /// Runs while the uniforms that no code uses are still in the module. `parts` names the part
    /// that owns each of the source's files, and is empty if there is one part.
    pub fn plan(&mut self, program: &mut Program, parts: &[String]) {
        self.plan = BindingPlan::of(program, parts);
        self.plan.refuse_unplaced(program);
    }

    /// Declares the buffers that code reads from, and redirects each read of a uniform to its buffer.
    pub fn assign(&mut self, program: &mut Program, parts: &[String]) {
        for (index, buffer) in self.plan.buffers.iter().enumerate() {
            let entries = entries(program, buffer, parts);
            let Some(first) = entries.iter().find_map(|entry| entry.uniform) else { continue };
            let holding = Holding::of(program, &entries);
            let is_its_own = buffer.members[0].name == buffer.name;
            let (variable, routes) = match &holding.routes[..] {
                // A `ConstantBuffer<T>` that can be declared as it is.
                [ReadRoute::Member(_, route)] if is_its_own && **route == ReadRoute::Plain => {
                    (first, vec![ReadRoute::Plain])
                }
                _ if is_its_own => {
                    declare(program, &format!("{}_block", buffer.name), first, holding)
                }
                _ => declare(program, &buffer.name, first, holding),
            };
            self.variables.insert(variable, index);
            for (entry, route) in entries.iter().zip(routes) {
                self.places.extend(entry.uniform.map(|id| (id, (variable, route))));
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

    /// Where the host binds a uniform, a buffer or a resource. None for any other global.
    pub fn of(&self, program: &Program, id: GlobalId, group: u32) -> Option<Binding> {
        let item = program.item_of(id)?;
        let whole = (id, ReadRoute::Plain);
        let (variable, route) = self.places.get(&id).unwrap_or(&whole);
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
        let place = match read::enter(Expr::Global(*variable), route) {
            (place, &ReadRoute::Split(first)) => place.member(first),
            (place, _) => place,
        };
        let (ty, spot) = (&module[id].ty, Spot { offset, bits: None });
        let placement = Placement {
            path: Expressions::outside_functions(module).phrase(&place).flat(),
            stored_type: module.spelled(&module.typing(&[]).of(&place)),
            offset,
            size: end - offset,
            members: member_offsets(module, shape, ty, offset),
            numbers: layout::numbers_in(program, (shape, ty), spot),
            buffer_size: buffer.size(),
            buffer_type: Some(module.spelled(&module[*variable].ty)),
        };
        Some(Binding { group, binding: buffer.binding, placement: Some(placement) })
    }
}

/// A buffer's members that are in use, and those others that the library declares itself. The rest, of
/// which an engine has hundreds, are only gaps.
fn entries<'b>(program: &Program, buffer: &'b UniformBuffer, parts: &[String]) -> Vec<Entry<'b>> {
    let source = program.source;
    let unused_type = |member: &Uniform| {
        let is_own = source.files[member.file].origin == model::source::FileOrigin::Library;
        let ty = layout::type_of(program, &member.shape).filter(|_| is_own)?;
        let mut shape = member.shape.clone();
        buffers::complete(program, &mut shape, &ty);
        let is_in_reach = match ty.innermost() {
            Type::Struct(id) => {
                parts.get(program.item(program.item_of(*id)?).at.file) == parts.get(member.file)
            }
            _ => true,
        };
        (is_in_reach && shape.is_known()).then_some(ty)
    };
    let entry = |(member, (offset, _)): (&'b Uniform, (u32, u32))| {
        let uniform = value_of(program, member);
        let ty = uniform.map(|id| program.module[id].ty.clone()).or_else(|| unused_type(member))?;
        let name = member.name.replace("::", "_");
        let comments = member.item.map(|item| program.item(item).comments.clone());
        let declared = Member::new(&name, Some(name.clone()), ty);
        let declared = Member { comments: comments.unwrap_or_default(), ..declared };
        let spot = Spot { offset, bits: None };
        Some(Entry { member: declared, shape: &member.shape, spot, uniform })
    };
    let placed = buffer.members.iter().zip(buffer.spans());
    placed.take_while(|(member, _)| member.shape.is_known()).filter_map(entry).collect()
}

/// Declares `struct PerFrame` and `var<uniform> perFrame`, which stand where the uniform `first` does.
fn declare(
    program: &mut Program,
    name: &str,
    first: GlobalId,
    holding: Holding,
) -> (GlobalId, Vec<ReadRoute>) {
    let first = program.item_of(first).expect("a uniform is declared");
    let name = Vec::from_iter(model::source::words(name)).join("_");
    let (start, rest) = name
        .split_at(name.find(char::is_alphabetic).map_or(0, |at| name.ceil_char_boundary(at + 1)));
    let structure = program.struct_id(Origin::Piece(first, Piece::Layout));
    let routes = holding.declare(program, structure, start.to_uppercase() + rest);
    let name = match rest.contains(char::is_lowercase) {
        true => start.to_lowercase() + rest,
        false => name.to_lowercase(),
    };
    let global =
        Global { name, ty: Type::Struct(structure), storage: Storage::Uniform, value: None };
    (program.define_global(Origin::Piece(first, Piece::Block), global), routes)
}

/// The offset of each member inside a value that lies at `start`, by its path. In an array, that
/// is the first element's.
fn member_offsets(module: &Module, shape: &Shape, ty: &Type, start: u32) -> BTreeMap<String, u32> {
    if let (Shape::Array(shape, _), Type::Array(ty, _)) = (shape, ty) {
        return member_offsets(module, shape, ty, start);
    }
    let mut found = BTreeMap::new();
    for (Member { name, ty, .. }, shape, spot) in layout::members(module, shape, ty) {
        found.insert(name.clone(), start + spot.offset);
        let inner = member_offsets(module, shape, ty, start + spot.offset).into_iter();
        found.extend(inner.map(|(path, offset)| (format!("{name}.{path}"), offset)));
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
