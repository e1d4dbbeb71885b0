//! Gives each register of a program's two functions its role, and makes the stages meet by semantic.

use ir::{FunctionId, Module, PortRole, Type};
use model::program::Stage;
use model::semantic::{Interpolation, Semantic};
use model::{Refusal, Scalar};

use super::reads;
use super::signature::{StageSignature, StageValue, subject};

/// Direct3D has eight render targets.
const TARGET_LIMIT: u32 = 8;

/// One vector of a [`StageValue`].
#[derive(Clone, Debug)]
pub struct Register {
    pub value: StageValue,
    /// Which of the value's registers it is.
    pub row: usize,
}

impl Register {
    pub fn semantic(&self) -> &Semantic {
        &self.value.semantics[self.row]
    }

    fn is(&self, name: &str) -> bool {
        self.semantic().name == name && self.semantic().index == 0
    }

    fn refusal(&self, problem: &str) -> Refusal {
        let subject = subject(&self.value.path);
        self.value.refusal(format!("{subject} has the semantic {}, {problem}", self.semantic()))
    }
}

/// What the rasteriser interpolates. The pixel function decides its type and its interpolation.
#[derive(Clone, Debug, PartialEq)]
pub struct Varying {
    pub semantic: Semantic,
    pub ty: Type,
    pub interpolation: Interpolation,
}

/// Where a register comes from, or goes to.
#[derive(Clone, Debug, PartialEq)]
pub enum Wire {
    /// A fixed role in the pipeline, with the type that the pipeline gives or takes.
    Fixed(PortRole, Type),
    /// A varying, whose location is chosen when all programs are known.
    Varying(Varying),
}

/// One function's registers with their wires. An input that has none is never read, and an output
/// that has none goes nowhere.
#[derive(Clone, Debug)]
pub struct Wired {
    pub function: FunctionId,
    pub inputs: Vec<(Register, Wire)>,
    pub outputs: Vec<(Register, Wire)>,
    /// The clip distances. A pixel is discarded where one of them is negative.
    pub clips: Vec<Varying>,
}

pub fn registers(values: &[StageValue]) -> Vec<Register> {
    let rows = |value: &StageValue| {
        let value = value.clone();
        (0..value.semantics.len()).map(move |row| Register { value: value.clone(), row })
    };
    values.iter().flat_map(rows).collect()
}

/// The vertex function's clip position. `POSITION` is Direct3D 9's name for it.
pub fn position(outputs: &[Register]) -> Option<&Register> {
    ["SV_POSITION", "POSITION"]
        .iter()
        .find_map(|name| outputs.iter().find(|output| output.is(name)))
}

/// The role of a pixel function's output. `COLOR` and `DEPTH` are Direct3D 9's names.
pub fn pixel_output(output: &Register) -> Option<PortRole> {
    let Semantic { name, index } = output.semantic();
    Some(match (name.as_str(), *index) {
        ("SV_TARGET" | "COLOR", index @ ..TARGET_LIMIT) => PortRole::Target(index),
        ("SV_DEPTH" | "SV_DEPTHGREATEREQUAL" | "SV_DEPTHLESSEQUAL" | "DEPTH", 0) => PortRole::Depth,
        ("SV_COVERAGE", 0) => PortRole::Coverage,
        _ => return None,
    })
}

/// Joins the two stages. A refusal says which stage's function it is about.
pub fn link(
    module: &Module,
    [vertex, pixel]: [(FunctionId, &StageSignature); 2],
) -> Result<[Wired; 2], (Stage, Refusal)> {
    let written = registers(&vertex.1.outputs);
    let mut first = wire_vertex(module, vertex, &written).map_err(|it| (Stage::Vertex, it))?;
    let second =
        wire_pixel(module, pixel, &written, &mut first).map_err(|it| (Stage::Pixel, it))?;
    Ok([first, second])
}

fn wire_vertex(
    module: &Module,
    (function, signature): (FunctionId, &StageSignature),
    written: &[Register],
) -> Result<Wired, Refusal> {
    let mut wired = Wired { function, inputs: Vec::new(), outputs: Vec::new(), clips: Vec::new() };
    let (inputs, mut locations) = (registers(&signature.inputs), 0..);
    refuse_repeats(written, |output| output.semantic().clone())?;
    for input in inputs {
        let wire = match input.semantic().name.as_str() {
            "SV_VERTEXID" => Wire::Fixed(PortRole::VertexId, Type::UINT),
            "SV_INSTANCEID" => Wire::Fixed(PortRole::InstanceId, Type::UINT),
            // `SV_Position` as a vertex input is an attribute like any other.
            name if name == "SV_POSITION" || !input.semantic().is_system_value() => {
                let location = locations.next().unwrap_or_default();
                Wire::Fixed(PortRole::Attribute(location), carried(&input))
            }
            _ if reads::components(module, function, &input.value.place) == 0 => continue,
            _ => return Err(input.refusal("which WebGL 2 and WebGPU give no vertex function")),
        };
        wired.inputs.push((input, wire));
    }
    for output in written {
        let wire = match output.semantic().name.as_str() {
            _ if position(written).is_some_and(|it| it.semantic() == output.semantic()) => {
                if output.value.ty != Type::Vector(Scalar::Float, 4) {
                    return Err(output.refusal("so it must be a `float4`"));
                }
                Wire::Fixed(PortRole::Position, output.value.ty.clone())
            }
            "PSIZE" if output.is("PSIZE") => Wire::Fixed(PortRole::PointSize, Type::FLOAT),
            "SV_CLIPDISTANCE" => Wire::Varying(varying(output)),
            "SV_INSTANCEID" => continue,
            _ if !output.semantic().is_system_value() => continue,
            _ => {
                return Err(output.refusal("which WebGL 2 and WebGPU take from no vertex function"));
            }
        };
        wired.outputs.push((output.clone(), wire));
    }
    Ok(wired)
}

/// Wires the pixel function, and adds to `vertex` the varyings that it takes.
fn wire_pixel(
    module: &Module,
    (function, signature): (FunctionId, &StageSignature),
    written: &[Register],
    vertex: &mut Wired,
) -> Result<Wired, Refusal> {
    let clips = vertex.outputs.iter().filter_map(|(_, wire)| wire.varying().cloned()).collect();
    let mut wired = Wired { function, inputs: Vec::new(), outputs: Vec::new(), clips };
    for input in registers(&signature.inputs) {
        let read = reads::components(module, function, &input.value.place);
        let source = written.iter().find(|output| output.semantic() == input.semantic());
        let is_position = input.is("SV_POSITION")
            || input.is("VPOS")
            || input.is("POSITION")
                && (source.is_none() || position(written).is_some_and(|it| it.is("POSITION")));
        let fixed = match input.semantic().name.as_str() {
            _ if is_position => Some((PortRole::Position, Type::Vector(Scalar::Float, 4))),
            "SV_ISFRONTFACE" | "VFACE" => Some((PortRole::IsFrontFace, Type::BOOL)),
            "SV_SAMPLEINDEX" => Some((PortRole::SampleIndex, Type::UINT)),
            "SV_COVERAGE" => Some((PortRole::Coverage, Type::UINT)),
            _ => None,
        };
        let wire = match (fixed, source) {
            // Taking the sample's index makes the function run for each sample, even if it is not read.
            (Some((role, ty)), _) if read != 0 || role == PortRole::SampleIndex => {
                Wire::Fixed(role, ty)
            }
            (Some(_), _) => continue,
            (None, Some(source)) => {
                check_fit(source, &input, read)?;
                let wire = Wire::Varying(varying(&input));
                vertex.add_output(source, &wire);
                wire
            }
            (None, None) if !input.semantic().is_system_value() || input.is("SV_INSTANCEID") => {
                let known: Vec<String> =
                    written.iter().map(|it| it.semantic().to_string()).collect();
                let help = format!("the vertex function writes {}", known.join(", "));
                return Err(input
                    .refusal("which the vertex function does not write")
                    .with_help(help));
            }
            (None, None) if read == 0 => continue,
            (None, None) => {
                return Err(input.refusal("which WebGL 2 and WebGPU give no pixel function"));
            }
        };
        wired.inputs.push((input, wire));
    }
    let outputs = registers(&signature.outputs);
    for output in &outputs {
        let role = pixel_output(output).ok_or_else(|| {
            let help = "its outputs are SV_Target0 to SV_Target7, SV_Depth and SV_Coverage";
            output.refusal("which WebGL 2 and WebGPU take from no pixel function").with_help(help)
        })?;
        let ty = match role {
            // WebGPU rejects an output that has fewer components than its target's format.
            PortRole::Target(_) => {
                Type::Vector(carried(output).scalar().unwrap_or(Scalar::Float), 4)
            }
            PortRole::Depth => Type::FLOAT,
            _ => Type::UINT,
        };
        wired.outputs.push((output.clone(), Wire::Fixed(role, ty)));
    }
    refuse_repeats(&outputs, pixel_output)?;
    Ok(wired)
}

impl Wire {
    pub fn varying(&self) -> Option<&Varying> {
        if let Wire::Varying(varying) = self { Some(varying) } else { None }
    }
}

impl Wired {
    pub fn add_output(&mut self, register: &Register, wire: &Wire) {
        if self.outputs.iter().all(|(_, known)| known != wire) {
            self.outputs.push((register.clone(), wire.clone()));
        }
    }

    /// How the HLSL reaches what an input port feeds.
    pub fn input_path(&self, port: &ir::Port) -> Option<&str> {
        let is_fed = |(register, wire): &&(Register, Wire)| match wire {
            Wire::Fixed(role, _) => *role == port.role,
            Wire::Varying(_) => *register.semantic() == port.semantic,
        };
        self.inputs.iter().find(is_fed).map(|(register, _)| register.value.path.as_str())
    }

    /// Lists the function's varyings, each once.
    pub fn varyings(&self) -> Vec<&Varying> {
        let wires = self.inputs.iter().chain(&self.outputs).filter_map(|(_, wire)| wire.varying());
        let mut found = Vec::new();
        for varying in wires.chain(&self.clips) {
            if !found.contains(&varying) {
                found.push(varying);
            }
        }
        found
    }
}

/// The type in which a register travels. No target passes a `bool` to or from a stage, so it is a `uint`.
fn carried(register: &Register) -> Type {
    match register.value.register_type() {
        ty if ty.scalar() == Some(Scalar::Bool) => {
            Type::with_width(Scalar::Uint, ty.width().unwrap_or(1))
        }
        ty => ty,
    }
}

fn varying(register: &Register) -> Varying {
    let (ty, stated) = (carried(register), register.value.interpolation);
    let interpolation = match ty.scalar() != Some(Scalar::Float) || stated.nointerpolation {
        true => Interpolation { nointerpolation: true, ..Interpolation::default() },
        false => Interpolation { is_stated: false, ..stated },
    };
    Varying { semantic: register.semantic().clone(), ty, interpolation }
}

/// Fails unless `source` is of `input`'s kind of number, and has each of its components that are `read`.
fn check_fit(source: &Register, input: &Register, read: reads::Mask) -> Result<(), Refusal> {
    let (given, taken) = (source.value.register_type(), input.value.register_type());
    let is_float = |ty: &Type| ty.scalar() == Some(Scalar::Float);
    let mask = |ty: &Type| (1 << ty.width().unwrap_or(1)) - 1;
    if is_float(&given) == is_float(&taken) && read & mask(&taken) & !mask(&given) == 0 {
        return Ok(());
    }
    let [given, taken] = [given, taken].map(|ty| ty.map(|_| String::new()).hlsl());
    Err(input.refusal(&format!(
        "and is read as a `{taken}`, but the vertex function writes a `{given}`"
    )))
}

fn refuse_repeats<K: PartialEq>(
    all: &[Register],
    key: impl Fn(&Register) -> K,
) -> Result<(), Refusal> {
    let is_repeat = |&index: &usize| all[..index].iter().any(|it| key(it) == key(&all[index]));
    match (0..all.len()).find(is_repeat) {
        Some(index) => Err(all[index].refusal("which an earlier output has too")),
        None => Ok(()),
    }
}
