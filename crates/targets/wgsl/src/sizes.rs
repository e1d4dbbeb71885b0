//! How many bytes WGSL's own rules give a type.

use ir::{Module, Program, Type};
use passes::layout::structured::count;

pub fn size(program: &Program, ty: &Type) -> u32 {
    match (ty, ty.element()) {
        (&Type::Vector(_, width), _) => 4 * u32::from(width),
        (&Type::Struct(id), _) => {
            let add = |end: u32, member: &ir::Member| {
                let start = end.next_multiple_of(alignment(&program.module, &member.ty));
                start + size(program, &member.ty)
            };
            // An empty struct is printed with one `i32`.
            let end = program.module[id].members.iter().fold(0, add).max(4);
            end.next_multiple_of(alignment(&program.module, ty))
        }
        (_, Some(element)) => {
            let stride =
                size(program, &element).next_multiple_of(alignment(&program.module, &element));
            stride.saturating_mul(count(program, ty))
        }
        _ => 4,
    }
}

pub fn alignment(module: &Module, ty: &Type) -> u32 {
    match ty.innermost() {
        Type::Vector(_, width) | Type::Matrix { columns: width, .. } => {
            4 * u32::from(width.next_power_of_two())
        }
        Type::Struct(id) => {
            module[*id].members.iter().map(|member| alignment(module, &member.ty)).fold(4, u32::max)
        }
        _ => 4,
    }
}
