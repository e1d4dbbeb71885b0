//! Joins each texture and its sampler into one parameter.
//!
//! GL keeps the sampler's state with the texture, so this works while a texture has one sampler.

use std::collections::BTreeMap;

use glsl::{Expr, Function};
use model::Type;

use crate::program::{Program, Sampler};

/// The indices of the parameters that remain, and the sampler of each texture parameter.
pub type Pairing = (Vec<usize>, BTreeMap<usize, Sampler>);

fn is_sampler(ty: &Type) -> bool {
    matches!(ty, Type::Opaque(name) if name == "sampler" || name == "samplerShadow")
}

pub fn run(program: &Program, function: &mut Function) -> Result<Pairing, String> {
    let mut pairs = Pairs {
        parameters: function.parameters.iter().map(|parameter| parameter.0).collect(),
        found: BTreeMap::new(),
        problem: None,
    };
    let locals = &function.locals;
    glsl::each_expr_mut(&mut function.body, &mut |node| match node {
        Expr::Construct(ty @ Type::Opaque(_), parts) if parts.len() == 2 => {
            let sampler = pairs.sampler(&parts[1]);
            pairs.add(&parts[0], sampler, ty, locals);
            *node = parts[0].take();
        }
        Expr::Call(key, arguments) => {
            let Some(callee) = program.routines.get(key).filter(|callee| {
                callee.effects.textures || callee.kept_parameters.len() < arguments.len()
            }) else {
                return;
            };
            for (&index, ty) in callee.kept_parameters.iter().zip(callee.code.parameter_types()) {
                let sampler = match callee.samplers.get(&index) {
                    Some(Sampler::Parameter(sampler)) => pairs.sampler(&arguments[*sampler]),
                    Some(global) => Some(global.clone()),
                    None => continue,
                };
                pairs.add(&arguments[index], sampler, ty, locals);
            }
            *arguments =
                callee.kept_parameters.iter().map(|&index| arguments[index].take()).collect();
        }
        _ => {}
    });
    if let Some(problem) = pairs.problem {
        return Err(problem);
    }
    let kept: Vec<usize> = (0..pairs.parameters.len())
        .filter(|&index| !is_sampler(&function.locals[pairs.parameters[index]].ty))
        .collect();
    for &index in &kept {
        if let Type::Opaque(name) = &mut function.locals[pairs.parameters[index]].ty {
            *name = pairs
                .found
                .get(&index)
                .map_or_else(|| name.replace("texture", "sampler"), |(_, ty)| ty.to_string());
        }
    }
    function.parameters = kept.iter().map(|&index| function.parameters[index]).collect();
    Ok((kept, pairs.found.into_iter().map(|(index, (sampler, _))| (index, sampler)).collect()))
}

struct Pairs {
    parameters: Vec<glsl::LocalId>,
    found: BTreeMap<usize, (Sampler, Type)>,
    problem: Option<String>,
}

impl Pairs {
    fn parameter(&self, expression: &Expr) -> Option<usize> {
        self.parameters.iter().position(|&local| *expression == Expr::Local(local))
    }

    fn sampler(&self, expression: &Expr) -> Option<Sampler> {
        match expression {
            Expr::Global(name) => Some(Sampler::Global(name.clone())),
            other => self.parameter(other).map(Sampler::Parameter),
        }
    }

    fn add(&mut self, texture: &Expr, sampler: Option<Sampler>, ty: &Type, locals: &[glsl::Local]) {
        let Some((index, sampler)) = self.parameter(texture).zip(sampler) else {
            self.problem = Some(
                "it chooses a texture or a `SamplerState` at run time, which GLSL ES cannot"
                    .to_owned(),
            );
            return;
        };
        let pair = (sampler, ty.clone());
        if *self.found.entry(index).or_insert(pair.clone()) != pair {
            let name = &locals[self.parameters[index]].name;
            self.problem = Some(format!(
                "it reads `{name}` through two `SamplerState`s, and GLSL ES ties a texture to one; pass the texture twice"
            ));
        }
    }
}
