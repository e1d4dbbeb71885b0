//! Joins each texture and its sampler into one parameter or uniform.
//!
//! GL keeps the sampler's state with the texture. So a parameter may be read through one sampler,
//! and a global texture becomes one uniform for each: see [`super::sampler_uniforms`].

use std::collections::{BTreeMap, HashMap};

use ir::{
    Expr, Function, FunctionId, GlobalId, Id, LocalId, Obstacle, Operand, Program, TextureCall,
    TextureOp, Type,
};
use model::{Opaque, Scalar};

use super::sampler_uniforms::{SamplerUniforms, Through};

#[derive(Default)]
pub struct Pairings {
    functions: HashMap<FunctionId, SamplerSignature>,
    pub uniforms: SamplerUniforms,
}

/// What a caller must know of a function. Each parameter has its index from before samplers were dropped.
#[derive(Default)]
struct SamplerSignature {
    textures: Vec<usize>,
    samplers: Vec<usize>,
    readings: BTreeMap<Handle, Sampling>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Handle {
    Parameter(usize),
    Global(GlobalId),
}

/// How a texture is read. A global texture has a `Sampling` only where its sampler is a parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Sampling {
    sampler: Handle,
    compares: bool,
}

impl Pairings {
    pub fn join(
        &mut self,
        program: &mut Program,
        owner: Id,
        function: &mut Function,
    ) -> Result<(), Obstacle> {
        let parameters: Vec<LocalId> =
            function.parameters.iter().map(|parameter| parameter.local).collect();
        let mut joiner = Joiner {
            program,
            uniforms: &mut self.uniforms,
            parameters: &parameters,
            locals: &function.locals,
            readings: BTreeMap::new(),
            uncompared: Vec::new(),
        };
        ir::try_each_expr_mut(&mut function.body, &mut |node| match node {
            Expr::Texture(read) => joiner.read(read),
            Expr::Call(callee, arguments) if let Some(signature) = self.functions.get(callee) => {
                joiner.call(signature, arguments)
            }
            _ => Ok(()),
        })?;
        let Joiner { readings, uncompared, .. } = joiner;

        let mut signature = SamplerSignature { readings, ..SamplerSignature::default() };
        for (index, &local) in parameters.iter().enumerate() {
            let local = &mut function.locals[local];
            let Type::Opaque(opaque) = &mut local.ty else { continue };
            let Some(texture) = opaque.texture() else {
                signature.samplers.push(index);
                continue;
            };
            let reading = signature.readings.get(&Handle::Parameter(index));
            let compares = reading.is_some_and(|reading| reading.compares);
            if compares && uncompared.contains(&index) {
                let message = format!(
                    "it compares with `{}` and also uses it as a plain texture, which in GLSL is another type",
                    local.name
                );
                return Err(Obstacle::new(message).with_help("pass the texture twice"));
            }
            *opaque = Opaque::Combined { texture, compares };
            signature.textures.push(index);
        }
        for &index in signature.samplers.iter().rev() {
            function.parameters.remove(index);
        }
        // The code of a default argument has the same owner, and no parameters.
        if let Id::Function(id) = owner
            && !(signature.textures.is_empty() && signature.samplers.is_empty())
        {
            self.functions.insert(id, signature);
        }
        Ok(())
    }
}

struct Joiner<'j, 's> {
    program: &'j mut Program<'s>,
    uniforms: &'j mut SamplerUniforms,
    parameters: &'j [LocalId],
    locals: &'j [ir::Local],
    readings: BTreeMap<Handle, Sampling>,
    /// The parameters that are used where only a plain texture will do.
    uncompared: Vec<usize>,
}

impl Joiner<'_, '_> {
    fn resource(&self, expression: &Expr) -> Handle {
        let index = self.parameters.iter().position(|&local| *expression == Expr::Local(local));
        match (expression, index) {
            (Expr::Global(id), _) => Handle::Global(*id),
            (_, index) => Handle::Parameter(index.expect("`lift` leaves them nowhere else")),
        }
    }

    fn read(&mut self, read: &mut TextureCall) -> Result<(), Obstacle> {
        let compares = read.has(Operand::Reference);
        let sampler = read.remove(Operand::Sampler).map(|sampler| self.resource(&sampler));
        let texture = self.resource(read.texture());
        // A texture that is compared with has a size like any other, so measuring a parameter needs no pairing.
        if read.op != TextureOp::Size || matches!(texture, Handle::Global(_)) {
            let reading = sampler.map(|sampler| Sampling { sampler, compares });
            read.set(Operand::Texture, self.pair(texture, reading)?);
        }
        if let Some(reference) = read.remove(Operand::Reference)
            && let Some(coordinate) = read.remove(Operand::Coordinate)
            && let Some(width) = self.program.module.typing(self.locals).of(&coordinate).width()
        {
            let ty = Type::Vector(Scalar::Float, width + 1);
            read.set(Operand::Coordinate, Expr::Construct(ty, vec![coordinate, reference]));
        }
        Ok(())
    }

    fn call(
        &mut self,
        callee: &SamplerSignature,
        arguments: &mut Vec<Expr>,
    ) -> Result<(), Obstacle> {
        let here = |joiner: &Self, arguments: &[Expr], reading: &Sampling| match reading.sampler {
            Handle::Parameter(index) => {
                Sampling { sampler: joiner.resource(&arguments[index]), ..*reading }
            }
            Handle::Global(_) => *reading,
        };
        for (&texture, reading) in &callee.readings {
            let Handle::Global(global) = texture else { continue };
            match here(self, arguments, reading) {
                Sampling { sampler: Handle::Global(sampler), compares } => {
                    if !self.uniforms.lend(global, compares, sampler) {
                        return Err(self.two_samplers(texture));
                    }
                }
                reading => self.note(texture, reading)?,
            }
        }
        for &index in &callee.textures {
            let reading = callee.readings.get(&Handle::Parameter(index));
            let reading = reading.map(|reading| here(self, arguments, reading));
            arguments[index] = self.pair(self.resource(&arguments[index]), reading)?;
        }
        for &index in callee.samplers.iter().rev() {
            arguments.remove(index);
        }
        Ok(())
    }

    /// What stands for the texture when it is read in this way.
    fn pair(&mut self, texture: Handle, reading: Option<Sampling>) -> Result<Expr, Obstacle> {
        let compares = reading.is_some_and(|reading| reading.compares);
        let global = match texture {
            Handle::Global(global) => global,
            Handle::Parameter(index) => {
                reading.map_or(Ok(()), |reading| self.note(texture, reading))?;
                self.uncompared.extend((!compares).then_some(index));
                return Ok(Expr::Local(self.parameters[index]));
            }
        };
        let through = match reading {
            None => Through::Nothing,
            Some(Sampling { sampler: Handle::Global(sampler), .. }) => Through::Sampler(sampler),
            Some(reading) => self.note(texture, reading).map(|()| Through::Parameter)?,
        };
        Ok(Expr::Global(self.uniforms.paired(self.program, global, through, compares)))
    }

    fn note(&mut self, texture: Handle, reading: Sampling) -> Result<(), Obstacle> {
        let is_same = *self.readings.entry(texture).or_insert(reading) == reading;
        if is_same { Ok(()) } else { Err(self.two_samplers(texture)) }
    }

    fn two_samplers(&self, texture: Handle) -> Obstacle {
        let (name, advice) = match texture {
            Handle::Parameter(index) => {
                (&self.locals[self.parameters[index]].name, "pass the texture twice")
            }
            Handle::Global(id) => {
                (&self.program.module[id].name, "pass the texture along with its sampler")
            }
        };
        Obstacle::new(format!(
            "it reads `{name}` through two `SamplerState`s, and GLSL ES ties a texture to one; {advice}"
        ))
    }
}
