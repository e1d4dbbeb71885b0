//! The values that a call reads and writes, as the registry describes them.

use model::options::Matrices;
use model::{Direction, Type};
use registry::{Constant, Library, Parameter, Uniform};

use super::buffer::{Stores, stores};
use super::shape::{Narrowing, ValueShape, ValueWord};
use super::texture::OpaqueValue;
use crate::job::Job;
use crate::tokens::unqualified;

/// A value that is made of numbers.
#[derive(Clone, Debug)]
pub struct Slot {
    /// The value's name in HLSL.
    pub name: String,
    /// A global's name in the target. It is empty for any other value.
    pub target_name: String,
    pub role: SlotRole,
    pub shape: ValueShape,
    pub narrowing: Narrowing,
    /// For a uniform in a buffer, the assignments that put it there. `target_name` is then the buffer's.
    pub stored: Option<Stores>,
    /// The type in HLSL, with any array dimensions.
    pub hlsl_type: String,
    /// The type in the target.
    pub ty: Type,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SlotRole {
    Argument(Direction),
    Result,
    /// A global that the function may write.
    Static,
    Uniform,
    /// Whether the pixel survives, where the function may discard it.
    Kept,
    /// How far the arguments' floats may move from one pixel to the next.
    Step,
}

/// What is passed for one HLSL parameter: numbers, textures and samplers, or a struct of both.
#[derive(Clone, Debug)]
pub struct PassedValue {
    /// The index of the slot that holds the argument's numbers, if it has any.
    pub slot: Option<usize>,
    /// The name of a global of the parameter's type, from which the HLSL gets the resources.
    pub holder: Option<String>,
    /// The textures and samplers, each of which the target takes as an argument of its own.
    pub resources: Vec<OpaqueValue>,
}

/// All that one call reads and writes.
#[derive(Clone, Debug, Default)]
pub struct Values {
    pub arguments: Vec<PassedValue>,
    pub slots: Vec<Slot>,
    /// The textures and samplers that are globals of the library.
    pub globals: Vec<OpaqueValue>,
}

impl Slot {
    /// Returns None for a type that is not made of numbers, such as a texture.
    pub fn new(job: &Job, name: &str, role: SlotRole, ty: &Type) -> Option<Slot> {
        let mut slot = Slot {
            name: name.to_owned(),
            target_name: String::new(),
            role,
            shape: ValueShape::of(ty, job.library(), job.matrices)?,
            narrowing: Narrowing::default(),
            stored: None,
            hlsl_type: String::new(),
            ty: ty.clone(),
        };
        if job.transposed && job.matrices == Matrices::Rows {
            slot.transpose();
        }
        Some(slot)
    }

    /// Adapts the slot to a port whose `mat3x2` is HLSL's `float2x3`.
    fn transpose(&mut self) {
        self.shape.transpose();
        let mut ty = &mut self.ty;
        while let Type::Array(element, _) = ty {
            ty = element;
        }
        if let Type::Matrix { rows, columns } = ty {
            std::mem::swap(rows, columns);
        }
    }

    pub fn numbers(&self) -> Vec<ValueWord<'_>> {
        self.shape.numbers(&self.name, &self.narrowing)
    }

    pub fn is_input(&self) -> bool {
        use Direction::{In, InOut};
        matches!(self.role, SlotRole::Argument(In | InOut) | SlotRole::Uniform | SlotRole::Step)
    }

    pub fn is_output(&self) -> bool {
        !matches!(self.role, SlotRole::Argument(Direction::In) | SlotRole::Uniform | SlotRole::Step)
    }
}

impl Values {
    /// Returns the values of a call with the first `passed` arguments, or None if the result is not made of
    /// numbers. `has_global` says whether the target has the global of that name.
    pub fn of(
        job: &Job,
        index: usize,
        passed: usize,
        has_global: &dyn Fn(&str) -> bool,
    ) -> Option<Values> {
        let library = job.library();
        let (function, mut values) = (&library.functions[index], Values::default());
        for (position, parameter) in function.parameters[..passed].iter().enumerate() {
            values.add_argument(job, parameter, format!("$r{index}_{passed}_{position}"));
        }
        let result = function.return_type.as_ref()?;
        if *result != Type::Void {
            let slot = Slot::new(job, "return", SlotRole::Result, result)?;
            values.slots.push(Slot { hlsl_type: function.hlsl_return_type.clone(), ..slot });
        }
        let effects = function.effects;
        if effects.writes_statics {
            values.add_statics(job, has_global);
        }
        values.add_uniforms(job, &Vec::from_iter(library.uniforms_of(function)), has_global);
        if effects.discards {
            values.slots.extend(Slot::new(job, "pixel kept", SlotRole::Kept, &Type::BOOL));
        }
        if effects.derivatives || effects.textures {
            let step = Slot::new(job, "step between pixels", SlotRole::Step, &Type::FLOAT);
            values.slots.extend(step);
        }
        Some(values)
    }

    fn add_argument(&mut self, job: &Job, parameter: &Parameter, holder: String) {
        let Parameter { hlsl_name, hlsl_type, ty, .. } = parameter;
        let role = SlotRole::Argument(parameter.direction);
        let slot = ty.as_ref().and_then(|ty| Slot::new(job, hlsl_name, role, ty)).map(|slot| {
            let hlsl_type = format!("{hlsl_type}{}", parameter.hlsl_dimensions);
            let narrowing = Narrowing { hlsl_enum: parameter.hlsl_enum.clone(), bits: None };
            self.slots.push(Slot { hlsl_type, narrowing, ..slot });
            self.slots.len() - 1
        });

        let own = ty.iter().map(|ty| (String::new(), ty));
        let inner = parameter.resources.iter().map(|it| (format!(".{}", it.hlsl_path), &it.ty));
        let mut resources = Vec::new();
        for (members, ty) in own.chain(inner) {
            let Type::Opaque(ty) = *ty else { continue };
            let name = format!("{hlsl_name}{members}");
            resources.push(OpaqueValue {
                hlsl_path: format!("{holder}{members}"),
                target_name: format!("{holder}_{}", resources.len()),
                ..OpaqueValue::new(ty, hlsl_type, &name, job.settings.seed)
            });
        }
        let holder = (slot.is_none() || !resources.is_empty()).then_some(holder);
        self.arguments.push(PassedValue { slot, holder, resources });
    }

    fn add_statics(&mut self, job: &Job, has_global: &dyn Fn(&str) -> bool) {
        let library = job.library();
        for variable in library.constants.iter().filter(|constant| constant.mutable) {
            let (Some(name), Some(ty)) = (&variable.target_name, &variable.ty) else { continue };
            // A static that is computed from uniforms has no value until a function needs it.
            if has_global(name)
                && variable.function.is_none()
                && is_reachable(variable, library)
                && let Some(slot) = Slot::new(job, &variable.hlsl_name, SlotRole::Static, ty)
            {
                self.slots.push(Slot { target_name: name.clone(), ..slot });
            }
        }
    }

    /// Returns what a host supplies to a program that reads these uniforms.
    pub fn of_uniforms(job: &Job, uniforms: &[&Uniform]) -> Values {
        let mut values = Values::default();
        values.add_uniforms(job, uniforms, &|_| true);
        values
    }

    fn add_uniforms(
        &mut self,
        job: &Job,
        uniforms: &[&Uniform],
        has_global: &dyn Fn(&str) -> bool,
    ) {
        for uniform in uniforms {
            let placement = uniform.binding.as_ref().and_then(|binding| binding.placement.as_ref());
            let target_name =
                placement.map_or(&uniform.target_name, |placement| &placement.path).clone();
            let (name, variable) =
                (&uniform.hlsl_name, target_name.split('.').next().unwrap_or_default());
            if let Type::Opaque(ty) = uniform.ty {
                let bare = unqualified(name);
                let mut resource =
                    OpaqueValue::new(ty, &uniform.hlsl_type, bare, job.settings.seed);
                // GLSL has two uniforms for a texture that is both compared with and read.
                let is_compared = job.library().uniforms.iter().any(|other| {
                    other.hlsl_name == *name
                        && matches!(other.ty, Type::Opaque(it) if it.compares())
                });
                if let Some(contents) = &mut resource.contents {
                    contents.mirrors_depth = is_compared && !ty.compares();
                }
                self.globals.push(OpaqueValue { target_name, ..resource });
            } else if (uniform.is_extern || has_global(variable))
                && let Some(slot) = Slot::new(job, name, SlotRole::Uniform, &uniform.ty)
            {
                let stored = placement.map(|placement| {
                    stores(job.library(), &slot.shape, placement).expect(
                        "the buffer's struct has a scalar wherever the registry has a number",
                    )
                });
                let target_name = variable.to_owned();
                let narrowing = Narrowing { hlsl_enum: uniform.hlsl_enum.clone(), bits: None };
                self.slots.push(Slot { target_name, stored, narrowing, ..slot });
            }
        }
    }

    /// Returns the resources that the harness declares, in order to pass them.
    pub fn passed(&self) -> impl Iterator<Item = &OpaqueValue> {
        self.arguments.iter().flat_map(|argument| &argument.resources)
    }

    pub fn resources(&self) -> impl Iterator<Item = &OpaqueValue> {
        self.passed().chain(&self.globals)
    }
}

/// Says whether HLSL can name the global from outside. It cannot name a static inside a function.
pub fn is_reachable(constant: &Constant, library: &Library) -> bool {
    let owner = constant.hlsl_name.rsplit_once("::").map(|(owner, _)| owner);
    !library.functions.iter().any(|function| Some(&*function.hlsl_name) == owner)
}
