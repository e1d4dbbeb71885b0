//! Gives uniforms, textures and samplers their bindings, in source order.
//!
//! Values are gathered into blocks: one for each `cbuffer`, and one for a part's other uniforms.

mod layout;
mod padding;

use std::collections::{HashMap, HashSet};

use ir::{
    Expr, Global, GlobalId, Id, Local, Member, Module, Origin, Piece, Program, Storage, Struct,
    StructId, Type,
};
use model::source::ItemId;
use registry::{Binding, Placement};

use layout::{LINE, Layout};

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
    /// The global at each binding.
    bound: Vec<GlobalId>,
    /// The block and the index there of each uniform that is a member of one.
    places: HashMap<GlobalId, (GlobalId, usize)>,
    aligned: HashSet<StructId>,
}

/// The uniforms at one binding.
struct Gathered {
    /// None for a texture, a sampler, or a `ConstantBuffer<T>` that can be declared as it is.
    block: Option<String>,
    uniforms: Vec<(ItemId, GlobalId)>,
}

impl Bindings {
    pub fn new(settings: Settings) -> Bindings {
        Bindings { settings, ..Bindings::default() }
    }

    pub fn assign(&mut self, program: &mut Program) {
        for Gathered { block, uniforms } in self.gather(program) {
            let bound = match block {
                Some(name) => self.add_block(program, &name, &uniforms),
                None => uniforms.iter().map(|&(_, id)| id).next().expect("it is one uniform"),
            };
            self.bound.push(bound);
        }
        if self.places.is_empty() {
            return;
        }
        for id in program.module.ids().into_iter().filter_map(Id::function) {
            let function = &mut program.module[id];
            let (mut body, mut defaults) =
                (std::mem::take(&mut function.body), std::mem::take(&mut function.defaults));
            let locals = function.locals.clone();
            let mut redirect = |expression: &mut Expr| self.redirect(program, &locals, expression);
            defaults.iter_mut().for_each(&mut redirect);
            ir::each_block_mut(&mut body, &mut |block| {
                block
                    .iter_mut()
                    .flat_map(|statement| statement.expressions_mut())
                    .for_each(&mut redirect)
            });
            (program.module[id].body, program.module[id].defaults) = (body, defaults);
        }
    }

    fn gather(&mut self, program: &mut Program) -> Vec<Gathered> {
        let (source, mut gathered): (_, Vec<Gathered>) = (program.source, Vec::new());
        for (&item, binding) in &source.bindings {
            for id in Vec::from_iter(program.declarations(item)) {
                let Id::Global(id) = id else { continue };
                let Global { ty, storage, .. } = program.module[id].clone();
                if storage != Storage::Uniform || program.is_extern(id) {
                    continue;
                }
                let block =
                    match (&binding.cbuffer, self.settings.parts.get(source.items[item].at.file)) {
                        _ if matches!(ty, Type::Opaque(_)) => None,
                        (Some(own), _) if *own == source.items[item].name => {
                            let is_padded = padding::stored(program, &mut self.aligned, &ty) != ty;
                            is_padded.then(|| format!("{own}_block"))
                        }
                        (Some(cbuffer), _) => Some(cbuffer.clone()),
                        (None, Some(part)) => Some(format!("{part}_uniforms")),
                        (None, None) => Some("uniforms".to_owned()),
                    };
                match gathered.iter_mut().find(|other| block.is_some() && other.block == block) {
                    Some(other) => other.uniforms.push((item, id)),
                    None => gathered.push(Gathered { block, uniforms: vec![(item, id)] }),
                }
            }
        }
        gathered
    }

    /// `struct PerFrame`, and `var<uniform> perFrame`.
    fn add_block(
        &mut self,
        program: &mut Program,
        name: &str,
        uniforms: &[(ItemId, GlobalId)],
    ) -> GlobalId {
        let mut members = Vec::new();
        for &(item, id) in uniforms {
            let Global { name, ty, .. } = program.module[id].clone();
            let stored = padding::stored(program, &mut self.aligned, &ty);
            let comments = program.item(item).comments.clone();
            members.push(Member { comments, ..Member::new(&name, Some(name.clone()), stored) });
        }
        let name = Vec::from_iter(model::source::words(name)).join("_");
        let (start, rest) = name.split_at(
            name.find(char::is_alphabetic).map_or(0, |at| name.ceil_char_boundary(at + 1)),
        );
        let (first, _) = uniforms[0];
        let structure = program.struct_id(Origin::Piece(first, Piece::Layout));
        program
            .module
            .structs
            .insert(structure, Struct { name: start.to_uppercase() + rest, members });
        let block = program.global_id(Origin::Piece(first, Piece::Block));
        let name = if rest.contains(char::is_lowercase) {
            start.to_lowercase() + rest
        } else {
            name.to_lowercase()
        };
        let variable =
            Global { name, ty: Type::Struct(structure), storage: Storage::Uniform, value: None };
        program.module.globals.insert(block, variable);

        let uniforms: Vec<GlobalId> = uniforms.iter().map(|&(_, id)| id).collect();
        self.places.extend(uniforms.iter().enumerate().map(|(index, &id)| (id, (block, index))));
        program.host.blocks.insert(block, uniforms);
        block
    }

    /// Makes each read of a block's member go to the block.
    fn redirect(&self, program: &mut Program, locals: &[Local], expression: &mut Expr) {
        if !self.is_place(program, locals, expression) {
            return expression
                .children_mut()
                .for_each(|operand| self.redirect(program, locals, operand));
        }
        let declared = program.module.typing(locals).of(expression);
        self.move_place(program, locals, expression);
        let stored = program.module.typing(locals).of(expression);
        *expression = padding::read(program, expression.take(), &stored, &declared);
    }

    /// Whether it is a block's member, or leads into one through structs and arrays alone.
    fn is_place(&self, program: &Program, locals: &[Local], path: &Expr) -> bool {
        match path {
            Expr::Global(id) => self.places.contains_key(id),
            Expr::Member(base, _) | Expr::Index(base, _) => {
                self.is_place(program, locals, base)
                    && program.module.typing(locals).of(base).is_aggregate()
            }
            _ => false,
        }
    }

    fn move_place(&self, program: &mut Program, locals: &[Local], path: &mut Expr) {
        match path {
            Expr::Global(id) => {
                let (block, index) = self.places[id];
                *path = Expr::Member(Box::new(Expr::Global(block)), index);
            }
            Expr::Index(base, index) => {
                self.move_place(program, locals, base);
                self.redirect(program, locals, index);
            }
            other => other.children_mut().for_each(|base| self.move_place(program, locals, base)),
        }
    }

    /// Whether that member needs `@align(16)`. naga does not take a struct's alignment from that of its
    /// members' attributes, so whatever holds such a struct repeats it.
    pub fn is_aligned(&self, module: &Module, id: StructId, member: usize) -> bool {
        let holds_aligned = match module[id].members.get(member).map(|it| it.ty.innermost()) {
            // An empty struct is printed with one member.
            Some(&Type::Struct(inner)) => (0..module[inner].members.len().max(1))
                .any(|own| self.is_aligned(module, inner, own)),
            _ => false,
        };
        member == 0 && self.aligned.contains(&id) || holds_aligned
    }

    /// Where the host binds a uniform, or a block. None for any other global.
    pub fn of(&self, program: &Program, id: GlobalId) -> Option<Binding> {
        let (module, layout) = (&program.module, Layout { program, aligned: &self.aligned });
        let place = self.places.get(&id);
        let variable = place.map_or(id, |&(block, _)| block);
        let binding = self.bound.iter().position(|&bound| bound == variable)? as u32;
        let placement = |path: String, stored: &Type, offset: u32| Placement {
            path,
            stored_type: module.spelled(stored),
            offset,
            size: layout.size(stored),
            members: layout.inner_offsets(stored, offset),
            buffer_size: layout.size(&module[variable].ty).next_multiple_of(LINE),
        };
        let name = module.name(variable);
        let placement = match (&module[variable].ty, place) {
            (Type::Struct(block), Some(&(_, index))) => {
                let member = &module[*block].members[index];
                Some(placement(
                    format!("{name}.{}", member.name),
                    &member.ty,
                    layout.offsets(*block)[index],
                ))
            }
            (Type::Opaque(_), _) => None,
            (whole, _) => Some(placement(name.to_owned(), whole, 0)),
        };
        Some(Binding { group: self.settings.group, binding, placement })
    }
}
