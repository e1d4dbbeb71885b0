//! One call of one function: what goes in, and what is compared afterwards.

use model::library::{Function, Library, Status};
use model::{Direction, Scalar, Type};

use crate::inputs::Input;
use crate::settings::Settings;
use crate::shape::Shape;

/// The most words that go into or come out of one call.
const MOST_WORDS: usize = 4096;

#[derive(Clone, Debug)]
pub struct Case<'a> {
    /// The index of `function` in the library.
    pub index: usize,
    pub function: &'a Function,
    /// The name that the GLSL side calls.
    pub glsl_name: String,
    /// GLSL that this case needs after the library.
    pub extra_glsl: String,
    /// Names of intrinsics by which the HLSL side is to mean the library's own functions.
    pub own_intrinsics: Vec<&'a str>,
    /// The arguments that are passed, then the result, then the statics.
    pub slots: Vec<Slot>,
    pub inputs: Vec<Input>,
    pub outputs: Vec<Scalar>,
}

#[derive(Clone, Debug)]
pub struct Slot {
    pub name: String,
    pub role: Role,
    pub shape: Shape,
    /// What stands before and after a name to declare such a variable.
    pub hlsl_type: (String, String),
    pub glsl_type: (String, String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    Argument(Direction),
    Result,
    Static { glsl_name: String },
}

impl Slot {
    fn new(name: &str, role: Role, hlsl: &str, ty: &Type, library: &Library) -> Option<Slot> {
        let shape = Shape::of(ty, library)?;
        // Numbers stand for the lengths: a macro may be undefined by the end of the library.
        let (base, dimensions) = hlsl.split_at(hlsl.find('[').unwrap_or(hlsl.len()));
        let hlsl_type = (base.to_owned(), shape.dimensions(dimensions.matches('[').count()));
        let glsl_type = (ty.innermost().to_string(), shape.dimensions(ty.lengths().len()));
        Some(Slot { name: name.to_owned(), role, shape, hlsl_type, glsl_type })
    }

    /// Makes the GLSL type that of a port whose `mat3x2` is HLSL's `float2x3`.
    pub fn transpose(&mut self) {
        if let Some(Type::Matrix { rows, columns }) = Type::builtin(&self.glsl_type.0) {
            self.glsl_type.0 = Type::Matrix { rows: columns, columns: rows }.to_string();
        }
    }

    pub fn is_input(&self) -> bool {
        matches!(self.role, Role::Argument(Direction::In | Direction::InOut))
    }

    pub fn is_output(&self) -> bool {
        self.role != Role::Argument(Direction::In)
    }
}

impl<'a> Case<'a> {
    /// The full call, then one for each overload that default arguments make; or why there is none.
    /// `has_static` says whether the GLSL has the global of that name, so that it can be compared.
    pub fn all_of(
        index: usize,
        library: &'a Library,
        settings: &Settings,
        has_static: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<Case<'a>>, String> {
        let function = &library.functions[index];
        let effects = function.effects;
        let obstacles = [
            (effects.textures, "it reads a texture"),
            (effects.derivatives, "it takes derivatives"),
            (effects.discards, "it discards"),
        ];
        if function.status == Status::Skipped {
            let reason = function.reason.as_deref().unwrap_or_default();
            return Err(format!("it is not translated: {reason}"));
        }
        if let Some((_, obstacle)) = obstacles.iter().find(|(applies, _)| *applies) {
            return Err((*obstacle).to_owned());
        }
        let all = function.parameters.len();
        let required = function.parameters.iter().take_while(|p| p.default.is_none()).count();
        let case_of = |passed| {
            let slots = slots(function, passed, library, has_static)
                .ok_or("it takes a texture or a sampler")?;
            Case::new(index, function, slots, settings)
        };
        let mut cases = vec![case_of(all)?];
        // Leaving out an argument may leave out the only output.
        cases.extend((required..all).rev().filter_map(|passed| case_of(passed).ok()));
        Ok(cases)
    }

    fn new(
        index: usize,
        function: &'a Function,
        slots: Vec<Slot>,
        settings: &Settings,
    ) -> Result<Case<'a>, String> {
        if slots.iter().any(|slot| slot.shape.words() > MOST_WORDS) {
            return Err(format!("it has a value of more than {MOST_WORDS} numbers"));
        }
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for slot in &slots {
            slot.shape.leaves(&slot.name, &mut |path, scalar, width| {
                let range = settings.range(&function.hlsl_name, path);
                for lane in 0..width {
                    if slot.is_input() {
                        inputs.push(Input { path: path.to_owned(), scalar, lane, width, range });
                    }
                    if slot.is_output() {
                        outputs.push(scalar);
                    }
                }
            });
        }
        if outputs.is_empty() {
            return Err("it has no result to compare".to_owned());
        }
        let glsl_name = function.glsl_name.clone().unwrap_or_default();
        Ok(Case {
            index,
            function,
            glsl_name,
            extra_glsl: String::new(),
            own_intrinsics: Vec::new(),
            slots,
            inputs,
            outputs,
        })
    }

    /// The same call, for a function that is or reaches one with an intrinsic's name. dxc's SPIR-V runs
    /// the intrinsic wherever the arguments fit it, and the translation runs the library's function.
    pub fn with_own_intrinsics(&self, library: &'a Library) -> Option<Case<'a>> {
        let mut reached = vec![self.function];
        let mut next = 0;
        while let Some(caller) = reached.get(next).copied() {
            for function in &library.functions {
                if function.glsl_signature.as_ref().is_some_and(|it| caller.callees.contains(it))
                    && !reached.iter().any(|known| std::ptr::eq(*known, function))
                {
                    reached.push(function);
                }
            }
            next += 1;
        }
        let names = reached.iter().map(|function| function.hlsl_name.as_str());
        let own_intrinsics: Vec<_> = names.filter(|name| model::is_intrinsic(name)).collect();
        (self.own_intrinsics.is_empty() && !own_intrinsics.is_empty())
            .then(|| Case { own_intrinsics, ..self.clone() })
    }

    pub fn arguments(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().filter(|slot| matches!(slot.role, Role::Argument(_)))
    }

    pub fn takes_defaults(&self) -> bool {
        self.arguments().count() < self.function.parameters.len()
    }

    pub fn has_out_argument(&self) -> bool {
        self.slots.iter().any(|slot| slot.role == Role::Argument(Direction::Out))
    }

    /// `name = value` for each slot that is `wanted`.
    pub fn show(&self, wanted: fn(&Slot) -> bool, words: &[u32]) -> Vec<String> {
        let mut words = words.iter().copied();
        let slots = self.slots.iter().filter(|slot| wanted(slot));
        slots.map(|slot| format!("{} = {}", slot.name, slot.shape.show(&mut words))).collect()
    }
}

fn slots(
    function: &Function,
    passed: usize,
    library: &Library,
    has_static: &dyn Fn(&str) -> bool,
) -> Option<Vec<Slot>> {
    let mut slots = Vec::new();
    for parameter in &function.parameters[..passed] {
        let hlsl = format!("{}{}", parameter.hlsl_type, parameter.hlsl_dimensions);
        let role = Role::Argument(parameter.direction);
        slots.push(Slot::new(&parameter.hlsl_name, role, &hlsl, parameter.ty.as_ref()?, library)?);
    }
    let result = function.return_type.as_ref()?;
    if *result != Type::Void {
        slots.push(Slot::new("return", Role::Result, &function.hlsl_return_type, result, library)?);
    }
    if function.effects.writes_statics {
        for variable in library.constants.iter().filter(|constant| constant.mutable) {
            let (Some(glsl_name), Some(ty)) = (&variable.glsl_name, &variable.ty) else { continue };
            // HLSL cannot name a function's own static from outside.
            let owner = variable.hlsl_name.rsplit_once("::").map(|(owner, _)| owner);
            if has_static(glsl_name)
                && !library.functions.iter().any(|function| Some(&*function.hlsl_name) == owner)
            {
                let role = Role::Static { glsl_name: glsl_name.clone() };
                slots.extend(Slot::new(&variable.hlsl_name, role, "", ty, library));
            }
        }
    }
    Some(slots)
}
