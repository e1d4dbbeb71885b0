//! Joins each texture and its sampler into one parameter.
//!
//! GL keeps the sampler's state with the texture, so this works while a texture has one sampler.

use std::collections::{BTreeMap, HashMap};

use ir::{
    Expr, Function, GlobalId, Id, Local, Module, Obstacle, Operand, Origin, Parameter, Program,
    TextureCall, Type,
};
use model::{Opaque, Scalar};

/// For each function that samples, how it reads each texture parameter, by the parameter's position.
#[derive(Default)]
pub struct Pairings {
    functions: HashMap<Id, BTreeMap<usize, Reading>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Reading {
    sampler: Sampler,
    compares: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sampler {
    Parameter { position: usize },
    Global(GlobalId),
}

impl Pairings {
    pub fn join(
        &mut self,
        module: &Module,
        owner: Id,
        function: &mut Function,
    ) -> Result<(), Obstacle> {
        let mut pairs = Pairs {
            parameters: &function.parameters,
            locals: &function.locals,
            found: BTreeMap::new(),
            obstacle: None,
        };
        ir::each_expr_mut(&mut function.body, &mut |node| match node {
            Expr::Texture(call) => pairs.add_read(module, call),
            Expr::Call(callee, arguments) => {
                for (&position, reading) in
                    self.functions.get(&(*callee).into()).into_iter().flatten()
                {
                    let sampler = match reading.sampler {
                        Sampler::Parameter { position } => pairs.sampler(&arguments[position]),
                        global => Some(global),
                    };
                    pairs.add(&arguments[position], sampler, reading.compares);
                }
                let kept = &module[*callee].parameters;
                if kept.len() < arguments.len() {
                    *arguments =
                        kept.iter().map(|parameter| arguments[parameter.position].take()).collect();
                }
            }
            _ => {}
        });
        let Pairs { found, obstacle, .. } = pairs;
        obstacle.map_or(Ok(()), Err)?;
        function.parameters.retain(|parameter| {
            let Type::Opaque(opaque) = &mut function.locals[parameter.local].ty else {
                return true;
            };
            let Some(texture) = opaque.texture() else { return false };
            let compares = found.get(&parameter.position).is_some_and(|reading| reading.compares);
            *opaque = Opaque::Combined { texture, compares };
            true
        });
        if !found.is_empty() {
            self.functions.insert(owner, found);
        }
        Ok(())
    }
}

/// No code refers to a global sampler any more.
pub fn remove_globals(program: &mut Program) {
    for id in program.module.ids() {
        if matches!(program.origin(id), Origin::Sampler(_)) {
            program.module.remove(id);
        }
    }
}

struct Pairs<'f> {
    parameters: &'f [Parameter],
    locals: &'f [Local],
    found: BTreeMap<usize, Reading>,
    obstacle: Option<Obstacle>,
}

impl Pairs<'_> {
    fn parameter(&self, expression: &Expr) -> Option<Parameter> {
        self.parameters
            .iter()
            .copied()
            .find(|parameter| *expression == Expr::Local(parameter.local))
    }

    fn sampler(&self, expression: &Expr) -> Option<Sampler> {
        match expression {
            Expr::Global(id) => Some(Sampler::Global(*id)),
            other => Some(Sampler::Parameter { position: self.parameter(other)?.position }),
        }
    }

    fn add_read(&mut self, module: &Module, call: &mut TextureCall) {
        let Some(sampler) = call.remove(Operand::Sampler) else { return };
        self.add(call.texture(), self.sampler(&sampler), call.has(Operand::Reference));
        if let Some(reference) = call.remove(Operand::Reference)
            && let Some(coordinate) = call.remove(Operand::Coordinate)
            && let Some(width) = module.typing(self.locals).of(&coordinate).width()
        {
            let both = Expr::Construct(
                Type::Vector(Scalar::Float, width + 1),
                vec![coordinate, reference],
            );
            call.set(Operand::Coordinate, both);
        }
    }

    fn add(&mut self, texture: &Expr, sampler: Option<Sampler>, compares: bool) {
        let Some((texture, sampler)) = self.parameter(texture).zip(sampler) else {
            let message =
                "it chooses a texture or a `SamplerState` at run time, which GLSL ES cannot";
            return self.obstacle = Some(Obstacle::new(message));
        };
        let reading = Reading { sampler, compares };
        if *self.found.entry(texture.position).or_insert(reading) != reading {
            let name = &self.locals[texture.local].name;
            self.obstacle = Some(Obstacle::new(format!(
                "it reads `{name}` through two `SamplerState`s, and GLSL ES ties a texture to one; pass the texture twice"
            )));
        }
    }
}
