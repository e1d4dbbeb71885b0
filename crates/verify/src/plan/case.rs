//! One call of one function: what goes in, and what is compared afterwards.

use fastrand::Rng;
use model::source::words;
use model::{Direction, Scalar};
use registry::{Function, Library, Status};
use runners::gpu;

use super::input::InputWord;
use super::shape::ValueWord;
use super::slots::{Slot, SlotRole, Values};
use crate::job::Job;
use crate::settings::{InputRange, Tolerance};

/// At most this many words go into or come out of one call.
const MOST_WORDS: usize = 4096;
/// The steps between pixels span enough sizes to reach every level of a texture.
const STEPS: InputRange = InputRange { low: 0.001, high: 0.5 };

#[derive(Clone, Debug)]
pub struct Case<'a> {
    /// A number that no other case of the job has.
    pub id: usize,
    /// The number of the mutant that the target calls, which is a copy with a planted fault. Zero is the original.
    pub mutant: usize,
    /// The index of `function` in the library.
    pub index: usize,
    pub function: &'a Function,
    /// The name that the target's side calls. It is empty for a constant, which calls nothing.
    pub target_name: String,
    /// A mutant's definition, which is added after the target's library.
    pub extra_text: String,
    /// The HLSL side calls the library's own functions of these names, and not the intrinsics.
    pub own_intrinsics: Vec<&'a str>,
    /// The reference's driver may not simplify its arithmetic, as `a - b + b` to `a`.
    pub keeps_order: bool,
    /// The case's samplers blend texels and levels. If not, all but the comparing ones take the nearest.
    pub blends: bool,
    pub values: Values,
    pub inputs: Vec<InputWord>,
    pub outputs: Vec<Scalar>,
    pub tolerance: Option<&'a Tolerance>,
}

impl<'a> Case<'a> {
    /// Returns the call of the function of that index with its first `passed` arguments, or why there is none.
    /// `has_global` says whether the target has the global of that name, so that it can be compared.
    pub fn calling(
        job: &Job<'a>,
        index: usize,
        passed: usize,
        has_global: &dyn Fn(&str) -> bool,
    ) -> Result<Case<'a>, String> {
        let function = &job.library().functions[index];
        if function.status == Status::Skipped {
            let reason = function.reason.as_deref().unwrap_or_default();
            return Err(format!("it is not translated: {reason}"));
        }
        if function.effects.needs_kernel() || job.library().kernel_of(function).is_some() {
            return Err("it uses a buffer, shared memory or other threads, and no kernel calls it"
                .to_owned());
        }
        let values = Values::of(job, index, passed, has_global).ok_or("it returns a texture")?;
        let omitted = function.parameters.len() - passed;
        let short = omitted.checked_sub(1).and_then(|at| function.short_forms.get(at));
        let target_name = short.map(|form| &form.target_name).or(function.target_name.as_ref());
        let target_name = target_name.cloned().unwrap_or_default();
        Ok(Case { index, target_name, ..Case::new(function, job, values)? })
    }

    pub fn new(function: &'a Function, job: &Job<'a>, values: Values) -> Result<Case<'a>, String> {
        if values.slots.iter().any(|slot| slot.shape.words() > MOST_WORDS) {
            return Err(format!("it has a value of more than {MOST_WORDS} numbers"));
        }
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for slot in &values.slots {
            for ValueWord { path, narrowing, scalar, lane, width, .. } in slot.numbers() {
                let range = match slot.role {
                    SlotRole::Step => Some(STEPS),
                    _ => job.settings.range(&function.hlsl_name, &path).or(narrowing.range(scalar)),
                };
                if slot.is_input() {
                    inputs.push(InputWord { path, scalar, lane, width, range, role: slot.role });
                }
                if slot.is_output() {
                    outputs.push(scalar);
                }
            }
        }
        if outputs.is_empty() && !function.is_extern {
            return Err("it has no result to compare".to_owned());
        }
        Ok(Case {
            id: 0,
            mutant: 0,
            index: 0,
            function,
            target_name: String::new(),
            extra_text: String::new(),
            own_intrinsics: Vec::new(),
            keeps_order: false,
            blends: true,
            values,
            inputs,
            outputs,
            tolerance: job.settings.tolerances.get(&function.hlsl_name),
        })
    }

    /// Returns the same call, for a function that is or reaches one with an intrinsic's name. dxc runs the
    /// intrinsic for some of those names, and the translation always runs the library's function.
    pub fn with_own_intrinsics(&self, library: &'a Library) -> Option<Case<'a>> {
        let names = library.reached_from(self.function).map(|(_, it)| it.hlsl_name.as_str());
        let own_intrinsics: Vec<_> = names.filter(|name| is_intrinsic(name)).collect();
        (self.own_intrinsics.is_empty() && !own_intrinsics.is_empty())
            .then(|| Case { own_intrinsics, ..self.clone() })
    }

    /// Returns the same call, without the statics that the translation of it never names. dxc then need not
    /// compile their first values.
    pub fn with_fewer_statics(&self, job: &Job<'a>) -> Option<Case<'a>> {
        let snippets = &job.translation.snippets;
        let own = snippets.iter().position(|snippet| snippet.function == Some(self.index))?;
        let closure = job.translation.closure(own);
        let is_named =
            |name: &str| closure.iter().any(|&at| words(&snippets[at].text).any(|it| it == name));
        let mut values = self.values.clone();
        values.slots.retain(|slot| slot.role != SlotRole::Static || is_named(&slot.target_name));
        if values.slots.len() == self.values.slots.len() {
            return None;
        }
        let Case { values, outputs, .. } = Case::new(self.function, job, values).ok()?;
        Some(Case { values, outputs, ..self.clone() })
    }

    /// Makes a sampler take the nearest texel, if one of the cases needs that.
    pub fn set_blending(cases: &[Case], resource: &mut gpu::Resource) {
        if let gpu::Resource::Sampler(sampler) = resource {
            sampler.is_linear &= sampler.compares || cases.iter().all(|case| case.blends);
        }
    }

    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.values.slots.iter()
    }

    pub fn result(&self) -> Option<&Slot> {
        self.slots().find(|slot| slot.role == SlotRole::Result)
    }

    /// Returns each slot, and where its words start among those of the slots that are `counted`.
    pub fn placed(&self, counted: fn(&Slot) -> bool) -> impl Iterator<Item = (&Slot, usize)> {
        let mut next = 0;
        self.slots().map(move |slot| {
            let at = next;
            next += if counted(slot) { slot.shape.words() } else { 0 };
            (slot, at)
        })
    }

    pub fn takes_defaults(&self) -> bool {
        self.values.arguments.len() < self.function.parameters.len()
    }

    pub fn has_out_argument(&self) -> bool {
        self.slots().any(|slot| slot.role == SlotRole::Argument(Direction::Out))
    }

    /// Returns how many sets of inputs one sample has: one for each pixel where neighbours matter, else one.
    pub fn lanes(&self) -> usize {
        if self.slots().last().is_some_and(|slot| slot.role == SlotRole::Step) { 4 } else { 1 }
    }

    /// Appends the sample's inputs for each lane. The first pixel has the sample itself, and each
    /// float has a slope of its own toward the others.
    pub fn spread(&self, sample: &[u32], words: &mut Vec<u32>) {
        words.extend(sample);
        let Some(&step) = sample.last().filter(|_| self.lanes() > 1) else { return };
        for [across, down] in [[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]] {
            let mut slopes = Rng::with_seed(0);
            for (input, &word) in self.inputs.iter().zip(sample) {
                let slope = across * (2.0 * slopes.f64() - 1.0) + down * (2.0 * slopes.f64() - 1.0);
                let change = slope * f64::from(f32::from_bits(step));
                let varies =
                    input.scalar == Scalar::Float && matches!(input.role, SlotRole::Argument(_));
                words.push(if varies { input.moved(word, change) } else { word });
            }
        }
    }

    /// Writes `name = value` for each slot that is `wanted`.
    pub fn show(&self, wanted: fn(&Slot) -> bool, words: &[u32]) -> Vec<String> {
        let mut words = words.iter().copied();
        let slots = self.slots().filter(|slot| wanted(slot));
        slots.map(|slot| format!("{} = {}", slot.name, slot.shape.show(&mut words))).collect()
    }
}

fn is_intrinsic(name: &str) -> bool {
    model::is_intrinsic(name) || ["Wave", "Quad"].iter().any(|family| name.starts_with(family))
}
