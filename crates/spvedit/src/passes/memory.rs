//! Makes buffers and writable textures empty structs, as `textures` does for the rest.
//!
//! The rewriter has turned every use of one into a call of a stub, so the code only passes them
//! about. dxc copies a buffer's counter along with it, and those copies go.

use std::collections::HashSet;

use model::{Memory, Opaque, Shape};
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Dim, Op, StorageClass, Word};

use crate::ir::{self, Ir, Parts};
use crate::roles::Roles;

pub fn run(ir: &mut Ir, roles: &mut Roles) {
    let mut counter_types = HashSet::new();
    for ty in ir.module.types_global_values.clone() {
        match kind(ir, &ty) {
            Some(Memory::Counter) => drop(counter_types.insert(ty.id())),
            Some(memory) => {
                roles.opaques.insert(ty.id(), Opaque::Memory(memory));
                ir.make_empty_struct(ty.id());
            }
            None => {}
        }
    }
    let is_counter =
        |it: &&Instruction| ir.pointee(it.ty()).is_some_and(|ty| counter_types.contains(&ty));
    let counters: HashSet<Word> =
        ir.globals_of(Op::Variable).filter(is_counter).map(Parts::id).collect();
    for function in &mut ir.module.functions {
        ir::remove(function, |copy| copy.uses().any(|id| counters.contains(&id)));
    }
}

/// To dxc, a structured or byte-address buffer is a pointer to a struct named `type.` and its kind.
fn kind(ir: &Ir, ty: &Instruction) -> Option<Memory> {
    if ty.is(Op::TypePointer) && ty.storage()? == StorageClass::StorageBuffer {
        return match ir.name(ty.word(1)).strip_prefix("type.")?.split('.').next()? {
            "ACSBuffer" => Some(Memory::Counter),
            name => Memory::of_type(name),
        };
    }
    let Operand::Dim(dimension) = ty.operands.get(1).filter(|_| ty.is(Op::TypeImage))? else {
        return None;
    };
    let (has_layers, is_multisampled, is_writable) =
        (ty.word(3) == 1, ty.word(4) == 1, ty.word(5) == 2);
    Some(match dimension {
        Dim::DimBuffer => Memory::Elements { is_writable },
        _ if !is_writable || is_multisampled => return None,
        Dim::Dim3D => Memory::Texture(Shape::D3),
        _ => Memory::Texture(if has_layers { Shape::D2Array } else { Shape::D2 }),
    })
}
