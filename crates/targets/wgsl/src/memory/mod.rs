//! Buffers, writable textures and `groupshared` variables.
//!
//! Memory holds Direct3D's bytes. [`held`] decides how WGSL declares them, and [`accesses`] sends
//! code through [`accessors`] wherever that, or an index out of range, would show.

pub mod accesses;
mod accessors;
mod bounds;
mod formats;
mod held;
mod paths;

use std::collections::{HashMap, HashSet};

use ir::{Builtin, Expr, GlobalId, Module, Obstacle, Program, Storage, StructId, Type};
use model::options::NamePattern;
use model::source::words;
use model::{Length, Memory, MemoryAccess, Scalar};
use passes::layout::structured;

pub use formats::Format;
use held::HeldForm;

/// What the declarations of memory say beyond the module's types.
#[derive(Default)]
pub struct Memories {
    declared: HashMap<GlobalId, Declared>,
    atomic_members: HashSet<(StructId, usize)>,
}

struct Declared {
    /// The type as the HLSL declares it.
    ty: Type,
    is_atomic: bool,
    format: Option<Format>,
    access: MemoryAccess,
}

impl Memories {
    /// Gives each global its stored type, once all code is lowered. `formats` is the user's choice.
    pub fn declare(&mut self, program: &mut Program, formats: &[(NamePattern, Format)]) {
        for id in program.module.globals.ids_where(|global| global.storage.is_memory()) {
            let chosen = formats.iter().rfind(|(names, _)| names.matches(&program.describe(id)));
            let outcome = self.declare_one(program, id, chosen.map(|&(_, format)| format));
            outcome.unwrap_or_else(|obstacle| program.refuse_for(id, obstacle));
        }
    }

    fn declare_one(
        &mut self,
        program: &mut Program,
        id: GlobalId,
        chosen: Option<Format>,
    ) -> Result<(), Obstacle> {
        let (ty, held) = (program.module[id].ty.clone(), HeldForm::of(program, id));
        let mut stored = held.stored(program, &ty, &mut self.atomic_members);
        let (mut format, mut access) = (None, MemoryAccess::ReadWrite);
        match program.module[id].storage {
            Storage::Resource(Memory::Texture(_)) => {
                let found = texture_format(program, id, chosen)?;
                access = texture_access(&program.module, id);
                if access == MemoryAccess::ReadWrite && !found.can_be_updated() {
                    let (format, name) = (found.name, program.describe(id));
                    let message = format!(
                        "it is both read and written, which WebGPU does not allow in the format `{format}`"
                    );
                    let help = format!(
                        "pass `--format {name}=rgba32float`, or read from a second texture"
                    );
                    return Err(Obstacle::new(message).with_help(help));
                }
                stored = Type::Array(Box::new(Type::Vector(found.kind(), 4)), Length::Bound);
                format = Some(found);
            }
            Storage::Resource(_) if has_empty_struct(&program.module, &ty) => {
                let obstacle = Obstacle::new("it holds an empty struct, which WGSL gives a size");
                return Err(obstacle.with_help("give that struct a member"));
            }
            Storage::Resource(kind) if !kind.is_writable() => access = MemoryAccess::Read,
            _ => {}
        }
        program.module[id].ty = stored;
        self.declared.insert(id, Declared { ty, is_atomic: held.is_atomic(), format, access });
        Ok(())
    }

    /// Whether code reads back what it writes to some texture, so that a barrier must order that too.
    pub fn updates_textures(&self) -> bool {
        self.declared.values().any(|it| it.format.is_some() && it.access == MemoryAccess::ReadWrite)
    }

    /// The feature of WebGPU that binding a global needs.
    pub fn feature(&self, id: GlobalId) -> Option<&'static str> {
        let declared = self.declared.get(&id)?;
        declared.format?.feature(declared.access == MemoryAccess::ReadWrite)
    }

    pub fn member_type(&self, module: &Module, id: StructId, member: usize) -> String {
        spell(module, &module[id].members[member].ty, self.atomic_members.contains(&(id, member)))
    }

    /// A declaration from its `var` on. None for a global that is no memory.
    pub fn variable(&self, module: &Module, id: GlobalId) -> Option<String> {
        let (global, declared) = (&module[id], self.declared.get(&id));
        // A global of ours is declared after the others, and is an atomic.
        let ty = spell(module, &global.ty, declared.is_none_or(|it| it.is_atomic));
        let (space, ty) = match global.storage {
            Storage::Workgroup => ("<workgroup>", ty),
            Storage::Resource(Memory::Texture(shape)) => {
                let texture = model::Type::Opaque(model::Opaque::Memory(Memory::Texture(shape)));
                let (format, access) = (declared?.format?.name, declared?.access.name());
                ("", format!("{}<{format}, {access}>", texture.wgsl()))
            }
            Storage::Resource(kind) if kind.is_writable() => ("<storage, read_write>", ty),
            Storage::Resource(_) => ("<storage, read>", ty),
            Storage::Constant | Storage::Static | Storage::Uniform => return None,
        };
        Some(format!("var{space} {}: {ty};", global.name))
    }

    /// What the registry says of a buffer or a writable texture.
    pub fn describe(&self, program: &Program, id: GlobalId) -> Option<registry::Memory> {
        let Storage::Resource(kind) = program.module[id].storage else { return None };
        let Declared { ty, format, access, .. } = self.declared.get(&id)?;
        let element = ty.element().filter(|_| kind != Memory::Counter).unwrap_or(ty.clone());
        Some(registry::Memory {
            kind: kind.into(),
            access: *access,
            format: format.map(|format| format.name.to_owned()),
            stride: format.is_none().then(|| structured::size(program, &element)),
            numbers: match format {
                Some(_) => Vec::new(),
                None => {
                    structured::numbers(program, &element, structured::Order::of(program, id), 0)
                }
            },
            element: program.module.spelled(&element),
        })
    }
}

fn spell(module: &Module, ty: &Type, is_atomic: bool) -> String {
    let (whole, scalar) = (module.spelled(ty).wgsl(), module.spelled(ty.innermost()).wgsl());
    if is_atomic { whole.replacen(&scalar, &format!("atomic<{scalar}>"), 1) } else { whole }
}

fn has_empty_struct(module: &Module, ty: &Type) -> bool {
    let &Type::Struct(id) = ty.innermost() else { return false };
    let members = &module[id].members;
    members.is_empty() || members.iter().any(|member| has_empty_struct(module, &member.ty))
}

fn texture_access(module: &Module, id: GlobalId) -> MemoryAccess {
    let is_used_by = |wanted: Builtin| {
        let is_use = |node: &Expr| match node {
            Expr::Builtin(builtin, operands) => {
                *builtin == wanted && operands[0] == Expr::Global(id)
            }
            _ => false,
        };
        module.functions.iter().any(|(_, function)| ir::any_expr(&function.body, &is_use))
    };
    match is_used_by(Builtin::LoadTexel) {
        true if is_used_by(Builtin::StoreTexel) => MemoryAccess::ReadWrite,
        true => MemoryAccess::Read,
        false => MemoryAccess::Write,
    }
}

fn texture_format(
    program: &Program,
    id: GlobalId,
    chosen: Option<Format>,
) -> Result<Format, Obstacle> {
    let element = program.module[id].ty.innermost();
    let kind = accessors::texel_kind(element.scalar().unwrap_or(Scalar::Float));
    let binding = program.item_of(id).and_then(|item| program.source.bindings.get(&item));
    let help = format!("choose one of WebGPU's with `--format {}=FORMAT`", program.describe(id));
    let format = match (chosen, binding.and_then(|binding| binding.image_format.as_ref())) {
        (Some(format), _) => format,
        (None, Some(name)) if name != "unknown" => Format::of_attribute(name).ok_or_else(|| {
            Obstacle::new(format!("WebGPU has no storage format like `{name}`")).with_help(&help)
        })?,
        (None, _) => {
            let mut written = binding.into_iter().flat_map(|binding| words(&binding.hlsl_type));
            let norm = written.find(|word| matches!(*word, "unorm" | "snorm"));
            Format::of_element(kind, element.width().unwrap_or(4), norm)
        }
    };
    if format.kind() != kind {
        let message = format!("the format `{}` does not hold a `{}`", format.name, kind.name());
        return Err(Obstacle::new(message).with_help(help));
    }
    Ok(format)
}
