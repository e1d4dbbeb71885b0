//! Sorts the declared uniforms into buffers, and numbers the bindings. What code uses plays no part,
//! so editing a body moves no offset and no binding.

use std::collections::HashMap;

use ir::{GlobalId, Obstacle, Program, Storage, Type};
use model::memory::{Shape, Uniform};
use model::source::ItemId;
use passes::layout::{self, REGISTER};

/// The values at one binding.
pub struct UniformBuffer {
    pub name: String,
    pub binding: u32,
    pub members: Vec<Uniform>,
}

#[derive(Default)]
pub struct BindingPlan {
    pub buffers: Vec<UniformBuffer>,
    /// The binding of each resource, by its item and the members that lead to it.
    pub resources: HashMap<(ItemId, String), u32>,
    /// How many bindings there are.
    pub count: u32,
}

impl BindingPlan {
    /// Plans every binding. `parts` is as in [`Bindings::plan`](super::Bindings::plan).
    pub fn of(program: &Program, parts: &[String]) -> BindingPlan {
        let mut plan = BindingPlan::default();
        for uniform in &program.source.uniforms {
            let mut uniform = uniform.clone();
            if let Some(id) = value_of(program, &uniform) {
                complete(program, &mut uniform.shape, &program.module[id].ty);
            }
            let (item, mut resources) = (uniform.item, uniform.shape.resources());
            // An effect's strings and render states are loose globals of types that hold no bytes.
            let is_value = uniform.shape.is_known() || uniform.cbuffer.is_some();
            if is_value && uniform.shape.has_values() || value_of(program, &uniform).is_some() {
                let name = match (&uniform.cbuffer, parts.get(uniform.file)) {
                    (Some(cbuffer), _) => cbuffer.clone(),
                    (None, Some(part)) => format!("{part}_uniforms"),
                    (None, None) => "uniforms".to_owned(),
                };
                plan.buffer(name).members.push(uniform);
            }
            resources.sort();
            for path in resources {
                plan.resources.extend(item.map(|item| ((item, path), plan.count)));
                plan.count += 1;
            }
        }
        // Effects give one register to several loose globals, each for another stage.
        for buffer in plan.buffers.iter_mut().filter(|it| it.is_loose() && it.overlaps()) {
            buffer.members.iter_mut().for_each(|member| member.offset = None);
        }
        plan
    }

    fn buffer(&mut self, name: String) -> &mut UniformBuffer {
        let index = self.buffers.iter().position(|it| it.name == name).unwrap_or_else(|| {
            self.buffers.push(UniformBuffer { name, binding: self.count, members: Vec::new() });
            self.count += 1;
            self.buffers.len() - 1
        });
        &mut self.buffers[index]
    }

    /// Refuses each uniform whose offset cannot be told.
    pub fn refuse_unplaced(&self, program: &mut Program) {
        for buffer in &self.buffers {
            let unknown = buffer.members.iter().position(|member| !member.shape.is_known());
            let (first, obstacle) = match unknown {
                Some(index) => {
                    let name = &buffer.members[index].name;
                    let message = format!(
                        "its offset depends on the size of `{name}`, which cannot be worked out"
                    );
                    let help = "give that a plain type, with a whole number for each length";
                    (index, Obstacle::new(message).with_help(help))
                }
                None if buffer.overlaps() => {
                    let message =
                        format!("members of `{}` overlap by their `packoffset`s", buffer.name);
                    (0, Obstacle::new(message))
                }
                None => continue,
            };
            for member in &buffer.members[first..] {
                if let Some(id) = value_of(program, member) {
                    program.refuse_for(id, obstacle.clone());
                }
            }
        }
    }
}

impl UniformBuffer {
    fn is_loose(&self) -> bool {
        self.members[0].cbuffer.is_none()
    }

    /// The first byte of each member, and the byte after its last.
    pub fn spans(&self) -> Vec<(u32, u32)> {
        let offsets = layout::constant_buffer(&self.members).into_iter();
        offsets.zip(&self.members).map(|(at, it)| (at, at + layout::size(&it.shape))).collect()
    }

    pub fn size(&self) -> u32 {
        self.spans().into_iter().map(|(_, end)| end).fold(1, u32::max).next_multiple_of(REGISTER)
    }

    fn overlaps(&self) -> bool {
        let mut spans = self.spans();
        spans.sort_unstable();
        spans.windows(2).any(|pair| pair[0].1 > pair[1].0)
    }
}

/// The global that stands for a uniform's values, if a buffer is to hold them.
pub fn value_of(program: &Program, uniform: &Uniform) -> Option<GlobalId> {
    let id = program.global_of(uniform.item?)?;
    let global = &program.module[id];
    let is_value = global.storage == Storage::Uniform && !matches!(global.ty, Type::Opaque(_));
    (is_value && !program.is_extern(id)).then_some(id)
}

/// Fills in the lengths that only dxc could work out. Where the type is not of that shape after all,
/// the shape becomes unknown.
pub fn complete(program: &Program, shape: &mut Shape, ty: &Type) {
    match (&mut *shape, ty) {
        (Shape::Array(element, length), Type::Array(inner, compiled)) => {
            if let model::Length::Fixed(compiled) = compiled {
                *length = Some(*compiled);
            }
            complete(program, element, inner);
        }
        (Shape::Struct(_, fields), Type::Struct(id)) => {
            for member in &program.module[*id].members {
                let Some(index) = layout::field_of(fields, member) else {
                    return *shape = Shape::Unknown;
                };
                complete(program, &mut fields[index].shape, &member.ty);
            }
        }
        // An enum may be signed or not.
        (Shape::Vector(number, 1), Type::Scalar(scalar)) => number.scalar = *scalar,
        _ => {
            if layout::type_of(program, shape).as_ref() != Some(ty) {
                *shape = Shape::Unknown;
            }
        }
    }
}
