//! One call of one function: what goes in, and what is compared afterwards.

use fastrand::Rng;
use model::library::{Function, Library, Status};
use model::{Direction, Scalar, Type};

use crate::Job;
use crate::inputs::Input;
use crate::settings::{Range, Tolerance};
use crate::shape::Shape;

/// The most words that go into or come out of one call.
const MOST_WORDS: usize = 4096;
/// Enough to reach every level of a texture.
const STEPS: Range = Range { low: 0.0, high: 0.5 };

#[derive(Clone, Debug)]
pub struct Case<'a> {
    /// Tells it from the job's other cases.
    pub id: usize,
    /// Above zero, the target calls a copy of the function that has a planted fault.
    pub mutant: usize,
    /// The index of `function` in the library.
    pub index: usize,
    pub function: &'a Function,
    /// The name that the target's side calls.
    pub target_name: String,
    /// What this case needs after the target's library.
    pub extra_text: String,
    /// Names of intrinsics by which the HLSL side is to mean the library's own functions.
    pub own_intrinsics: Vec<&'a str>,
    /// The arguments that are passed come first.
    pub slots: Vec<Slot>,
    pub inputs: Vec<Input>,
    pub outputs: Vec<Scalar>,
    pub tolerance: Option<&'a Tolerance>,
}

#[derive(Clone, Debug)]
pub struct Slot {
    /// In HLSL.
    pub name: String,
    /// Of a global.
    pub target_name: String,
    pub role: Role,
    pub shape: Shape,
    /// With its array dimensions.
    pub hlsl_type: String,
    /// The target's.
    pub ty: Type,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Argument(Direction),
    Result,
    /// A global that the function may write.
    Static,
    /// Whether the pixel survives, where the function may discard it.
    Kept,
    /// How far the arguments' floats may move from one pixel to the next.
    Step,
}

impl Slot {
    /// None for a type that has no words.
    fn new(name: &str, role: Role, ty: &Type, library: &Library) -> Option<Slot> {
        let (shape, ty) = (Shape::of(ty, library)?, ty.clone());
        let (target_name, hlsl_type) = Default::default();
        Some(Slot { name: name.to_owned(), target_name, role, shape, hlsl_type, ty })
    }

    /// Makes it that of a port whose `mat3x2` is HLSL's `float2x3`.
    pub fn transpose(&mut self) {
        self.shape.transpose();
        let mut ty = &mut self.ty;
        while let Type::Array(element, _) = ty {
            ty = element;
        }
        if let Type::Matrix { rows, columns } = ty {
            std::mem::swap(rows, columns);
        }
    }

    pub fn is_input(&self) -> bool {
        matches!(self.role, Role::Argument(Direction::In | Direction::InOut) | Role::Step)
    }

    pub fn is_output(&self) -> bool {
        !matches!(self.role, Role::Argument(Direction::In) | Role::Step)
    }
}

impl<'a> Case<'a> {
    /// The full call, then one for each overload that default arguments make; or why there is none.
    /// `has_global` says whether the target has the global of that name, so that it can be compared.
    pub fn all_of(
        index: usize,
        job: &Job<'a>,
        has_global: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<Case<'a>>, String> {
        let library = &job.translation.library;
        let function = &library.functions[index];
        if function.status == Status::Skipped {
            let reason = function.reason.as_deref().unwrap_or_default();
            return Err(format!("it is not translated: {reason}"));
        }
        if function.effects.textures {
            return Err("it reads a texture".to_owned());
        }
        let all = function.parameters.len();
        let required = function.parameters.iter().take_while(|p| p.default.is_none()).count();
        let case_of = |passed| {
            let slots = slots(function, passed, library, has_global)
                .ok_or("it takes a texture or a sampler")?;
            Case::new(index, job, slots)
        };
        let mut cases = vec![case_of(all)?];
        // Leaving out an argument may leave out the only output.
        cases.extend((required..all).rev().filter_map(|passed| case_of(passed).ok()));
        Ok(cases)
    }

    fn new(index: usize, job: &Job<'a>, slots: Vec<Slot>) -> Result<Case<'a>, String> {
        let function = &job.translation.library.functions[index];
        if slots.iter().any(|slot| slot.shape.words() > MOST_WORDS) {
            return Err(format!("it has a value of more than {MOST_WORDS} numbers"));
        }
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for slot in &slots {
            slot.shape.leaves(&slot.name, &mut |path, scalar, width| {
                let range = match slot.role {
                    Role::Step => Some(STEPS),
                    _ => job.settings.range(&function.hlsl_name, path),
                };
                let varies = scalar == Scalar::Float && matches!(slot.role, Role::Argument(_));
                for lane in 0..width {
                    if slot.is_input() {
                        let path = path.to_owned();
                        inputs.push(Input { path, scalar, lane, width, range, varies });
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
        Ok(Case {
            id: 0,
            mutant: 0,
            index,
            function,
            target_name: function.glsl_name.clone().unwrap_or_default(),
            extra_text: String::new(),
            own_intrinsics: Vec::new(),
            slots,
            inputs,
            outputs,
            tolerance: job.settings.tolerances.get(&function.hlsl_name),
        })
    }

    /// The same call, for a function that is or reaches one with an intrinsic's name. dxc runs the
    /// intrinsic for some of those names, and the translation always runs the library's function.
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
        let own_intrinsics: Vec<_> = names.filter(|name| is_intrinsic(name)).collect();
        (self.own_intrinsics.is_empty() && !own_intrinsics.is_empty())
            .then(|| Case { own_intrinsics, ..self.clone() })
    }

    pub fn arguments(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().filter(|slot| matches!(slot.role, Role::Argument(_)))
    }

    /// Each slot, and where its words start among those of the slots that are `counted`.
    pub fn placed(&self, counted: fn(&Slot) -> bool) -> impl Iterator<Item = (&Slot, usize)> {
        let mut next = 0;
        self.slots.iter().map(move |slot| {
            let at = next;
            next += if counted(slot) { slot.shape.words() } else { 0 };
            (slot, at)
        })
    }

    pub fn takes_defaults(&self) -> bool {
        self.arguments().count() < self.function.parameters.len()
    }

    pub fn has_out_argument(&self) -> bool {
        self.slots.iter().any(|slot| slot.role == Role::Argument(Direction::Out))
    }

    /// How many sets of inputs one sample has.
    pub fn lanes(&self) -> usize {
        if self.slots.last().is_some_and(|slot| slot.role == Role::Step) { 4 } else { 1 }
    }

    /// Adds each of those sets. The first pixel has the sample itself, and each
    /// float has a slope of its own toward the others.
    pub fn spread(&self, sample: &[u32], words: &mut Vec<u32>) {
        words.extend(sample);
        let Some(&step) = sample.last().filter(|_| self.lanes() > 1) else { return };
        for [across, down] in [[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]] {
            let mut slopes = Rng::with_seed(0);
            for (input, &word) in self.inputs.iter().zip(sample) {
                let slope = across * (2.0 * slopes.f64() - 1.0) + down * (2.0 * slopes.f64() - 1.0);
                let change = slope * f64::from(f32::from_bits(step));
                words.push(if input.varies { input.moved(word, change) } else { word });
            }
        }
    }

    /// `name = value` for each slot that is `wanted`.
    pub fn show(&self, wanted: fn(&Slot) -> bool, words: &[u32]) -> Vec<String> {
        let mut words = words.iter().copied();
        let slots = self.slots.iter().filter(|slot| wanted(slot));
        slots.map(|slot| format!("{} = {}", slot.name, slot.shape.show(&mut words))).collect()
    }
}

fn is_intrinsic(name: &str) -> bool {
    model::is_intrinsic(name) || ["Wave", "Quad"].iter().any(|family| name.starts_with(family))
}

fn slots(
    function: &Function,
    passed: usize,
    library: &Library,
    has_global: &dyn Fn(&str) -> bool,
) -> Option<Vec<Slot>> {
    let mut slots = Vec::new();
    for parameter in &function.parameters[..passed] {
        let hlsl_type = format!("{}{}", parameter.hlsl_type, parameter.hlsl_dimensions);
        let role = Role::Argument(parameter.direction);
        let slot = Slot::new(&parameter.hlsl_name, role, parameter.ty.as_ref()?, library)?;
        slots.push(Slot { hlsl_type, ..slot });
    }
    let result = function.return_type.as_ref()?;
    if *result != Type::Void {
        let hlsl_type = function.hlsl_return_type.clone();
        slots.push(Slot { hlsl_type, ..Slot::new("return", Role::Result, result, library)? });
    }
    let effects = function.effects;
    for variable in library.constants.iter().filter(|it| it.mutable && effects.writes_statics) {
        let (Some(target_name), Some(ty)) = (&variable.glsl_name, &variable.ty) else { continue };
        // HLSL cannot name a function's own static from outside.
        let owner = variable.hlsl_name.rsplit_once("::").map(|(owner, _)| owner);
        if has_global(target_name)
            && !library.functions.iter().any(|function| Some(&*function.hlsl_name) == owner)
            && let Some(slot) = Slot::new(&variable.hlsl_name, Role::Static, ty, library)
        {
            slots.push(Slot { target_name: target_name.clone(), ..slot });
        }
    }
    if effects.discards {
        slots.extend(Slot::new("pixel kept", Role::Kept, &Type::BOOL, library));
    }
    if effects.derivatives || effects.textures {
        slots.extend(Slot::new("step between pixels", Role::Step, &Type::FLOAT, library));
    }
    Some(slots)
}
