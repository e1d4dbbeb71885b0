//! What a program is drawn with: a few triangles, and a value for each uniform, all from a seed.

use fastrand::Rng;
use model::Scalar;
use registry::{Port, Program, Uniform};
use runners::drawing::{Attribute, Drawing, Interface};
use runners::texture::Texel;

use super::seed::seeded;
use super::shape::ValueWord;
use super::slots::{Slot, Values};
use super::texture::texel_of;
use crate::job::Job;
use crate::settings::InputRange;

/// The width and the height of each picture.
pub const SIZE: u32 = 64;
/// How many scenes are compared. One with a higher number is a retake, in which each uniform has its own scale.
pub const SCENES: u64 = 8;
/// A retake's scales. An offset may have to be small, and a screen's size large, for anything to be drawn.
const SCALES: [f64; 4] = [0.01, 0.01, 1.0, SIZE as f64];
const TRIANGLES: u32 = 4;
/// Integers stay this small, since most count a loop or index an array.
const LARGEST_INTEGER: usize = 3;

/// A program, with all that its host supplies.
pub struct ProgramPlan<'a> {
    pub program: &'a Program,
    pub uniforms: Vec<&'a Uniform>,
    pub values: Values,
    pub interface: Interface,
}

#[derive(Clone)]
pub struct Scene {
    pub drawing: Drawing,
    /// The words of each of the program's slots, in order.
    pub uniforms: Vec<Vec<u32>>,
}

impl<'a> ProgramPlan<'a> {
    /// The error says why the program cannot be drawn.
    pub fn of(job: &Job<'a>, program: &'a Program) -> Result<ProgramPlan<'a>, String> {
        let texel = |port: &Port| texel_of(port.ty.scalar().unwrap_or(Scalar::Float));
        let attribute = |port: &Port| {
            let (location, width) = (port.location?, port.ty.width()?.into());
            Some(Attribute { location, component: texel(port), width })
        };
        let count = program.outputs.iter().filter(|it| it.location.is_some()).count();
        let mut targets = Vec::new();
        for location in 0..count as u32 {
            let port = program.outputs.iter().find(|port| port.location == Some(location));
            targets.push(texel(port.ok_or(format!("it skips render target {location}"))?));
        }
        let interface = Interface {
            attributes: program.attributes.iter().filter_map(attribute).collect(),
            targets,
            has_flat_values: program.varyings.iter().any(|varying| varying.flat),
        };
        let uniforms: Vec<&Uniform> = job.library().resources_of(program).collect();
        // A complete shader declares even its extern uniforms.
        let lacks_uniforms =
            program.pixel.sha256.is_none() && uniforms.iter().any(|it| it.is_extern);
        if lacks_uniforms || job.library().functions.iter().any(|function| function.is_extern) {
            return Err("its consumer supplies a part of its text".to_owned());
        }
        if let Some(Uniform { hlsl_name, .. }) = uniforms.iter().find(|it| it.memory.is_some()) {
            return Err(format!("it uses `{hlsl_name}`, and only a kernel is given such memory"));
        }
        let values = Values::of_uniforms(job, &uniforms);
        Ok(ProgramPlan { program, uniforms, values, interface })
    }

    pub fn scene(&self, job: &Job, number: u64) -> Scene {
        let lengths = self.values.slots.iter().map(|slot| slot.shape.longest_array());
        let largest = lengths.filter(|&length| length > 0).map(|length| length - 1).min();
        let stage = Stager {
            job,
            program: self.program,
            number,
            largest: largest.unwrap_or(LARGEST_INTEGER).min(LARGEST_INTEGER) as f64,
        };
        let mut rngs: Vec<Rng> =
            self.program.attributes.iter().map(|it| stage.rng(&it.semantic)).collect();
        let mut words = Vec::new();
        for _ in 0..3 * TRIANGLES {
            for (port, rng) in self.program.attributes.iter().zip(&mut rngs) {
                let axes = 0..port.ty.width().unwrap_or(1);
                words.extend(axes.map(|axis| stage.attribute(port, axis, rng)));
            }
        }
        let instances = 1 + (number % 2) as u32;
        Scene {
            drawing: Drawing { size: [SIZE; 2], vertices: 3 * TRIANGLES, instances, words },
            uniforms: self.values.slots.iter().map(|slot| stage.uniform(slot)).collect(),
        }
    }

    /// Returns the scene with each float moved by a few last bits.
    pub fn nudged(&self, scene: &Scene, rng: &mut Rng) -> Scene {
        let mut nudge = |word: &mut u32, is_float: bool| {
            let value = f32::from_bits(*word);
            let steps = f32::from(rng.i8(1..=4)) * if rng.bool() { 1.0 } else { -1.0 };
            if is_float {
                *word = (value + steps * f32::EPSILON * value.abs().max(1.0)).to_bits();
            }
        };
        let mut scene = scene.clone();
        let kinds =
            self.interface.attributes.iter().flat_map(|it| vec![it.component; it.width as usize]);
        for (word, kind) in scene.drawing.words.iter_mut().zip(kinds.cycle()) {
            nudge(word, kind == Texel::Float);
        }
        for (slot, words) in self.values.slots.iter().zip(&mut scene.uniforms) {
            for (number, word) in slot.numbers().iter().zip(words) {
                nudge(word, number.scalar == Scalar::Float);
            }
        }
        scene
    }
}

/// Chooses the numbers of one scene.
struct Stager<'s> {
    job: &'s Job<'s>,
    program: &'s Program,
    number: u64,
    /// The largest integer that indexes every array.
    largest: f64,
}

impl Stager<'_> {
    fn rng(&self, name: &str) -> Rng {
        seeded(self.job.settings.seed, &format!("{name} in scene {}", self.number))
    }

    /// Returns the manifest's range for an input of either function.
    fn stated_range(&self, path: &str) -> Option<InputRange> {
        let functions = [&self.program.pixel, &self.program.vertex];
        functions.iter().find_map(|it| self.job.settings.range(&it.hlsl_name, path))
    }

    fn word(&self, scalar: Scalar, range: Option<InputRange>, rng: &mut Rng) -> u32 {
        let usual = match scalar {
            Scalar::Float => {
                InputRange { low: if self.number % 4 == 3 { -1.0 } else { 0.0 }, high: 1.0 }
            }
            Scalar::Int | Scalar::Uint => InputRange { low: 0.0, high: self.largest },
            Scalar::Bool => InputRange { low: 0.0, high: 1.0 },
        };
        range.unwrap_or(usual).word(scalar, rng)
    }

    /// Positions reach past the picture's edges, and past the near plane of Direct3D but not of GL.
    fn attribute(&self, port: &Port, axis: u8, rng: &mut Rng) -> u32 {
        let scalar = port.ty.scalar().unwrap_or(Scalar::Float);
        let is_position =
            |port: &Port| ["POSITION0", "SV_POSITION"].contains(&port.semantic.as_str());
        let attributes = &self.program.attributes;
        let position = attributes.iter().find(|it| is_position(it)).or(attributes.first());
        let usual = match axis {
            _ if scalar != Scalar::Float => None,
            _ if port.semantic.starts_with("NORMAL") || port.semantic.starts_with("TANGENT") => {
                Some((-1.0, 1.0))
            }
            _ if position != Some(port) => None,
            0 | 1 => Some((-1.3, 1.3)),
            2 => Some((-0.3, 1.0)),
            _ => Some((1.0, 1.0)),
        };
        let usual = usual.map(|(low, high)| InputRange { low, high });
        self.word(scalar, self.stated_range(&port.hlsl_name).or(usual), rng)
    }

    /// Every other scene keeps a property at its default or within its range, as a material would.
    fn uniform(&self, slot: &Slot) -> Vec<u32> {
        let (mut rng, mut words) = (self.rng(&slot.name), Vec::new());
        let property = self.program.properties.iter().find(|property| property.name == slot.name);
        let is_plain = self.number == 0 || (self.number / SCENES) % 2 == 1;
        let mut defaults = property.iter().filter(|_| is_plain).flat_map(|it| &it.default);
        let offered = property.and_then(|it| it.range).filter(|_| self.number.is_multiple_of(2));
        let scale = (self.number >= SCENES).then(|| SCALES[rng.usize(..SCALES.len())]);
        for ValueWord { path, narrowing, scalar, in_identity, .. } in slot.numbers() {
            // Matrices that are near the identity keep the triangles in view.
            let near = in_identity.map(|it| InputRange { low: it - 0.2, high: it + 0.2 });
            let default = defaults.next().map(|&it| InputRange { low: it, high: it });
            let offered = offered.map(|[a, b]| InputRange { low: a.min(b), high: a.max(b) });
            let fitting = narrowing.bits.and(narrowing.range(scalar));
            let scaled =
                scale.filter(|_| scalar == Scalar::Float).map(|high| InputRange { low: 0.0, high });
            let range =
                self.stated_range(&path).or(fitting).or(default).or(offered).or(near).or(scaled);
            words.push(self.word(scalar, range, &mut rng));
        }
        words
    }
}
