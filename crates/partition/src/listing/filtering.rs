//! The samplers that a host must declare as `non-filtering`.

use std::collections::HashSet;

use ir::{Expr, FunctionId, GlobalId, LocalId, Module, Operand, Type};
use model::{Opaque, Scalar};

/// A sampler, as a function names it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum SamplerRef {
    Global(GlobalId),
    Parameter(FunctionId, LocalId),
}

impl SamplerRef {
    fn of(expression: &Expr, function: FunctionId) -> Option<SamplerRef> {
        match *expression {
            Expr::Global(id) => Some(SamplerRef::Global(id)),
            Expr::Local(local) => Some(SamplerRef::Parameter(function, local)),
            _ => None,
        }
    }
}

/// The global samplers through which some function reads integers, or depths without comparing them.
/// WebGPU refuses to blend those. A target that joins each texture with its sampler has none.
pub(super) fn non_filtering(module: &Module) -> HashSet<GlobalId> {
    // Each pair in `passed` is a parameter and a sampler that some call gives it.
    let (mut direct, mut passed) = (Vec::new(), Vec::new());
    for (id, function) in module.functions.iter() {
        let typing = module.typing(&function.locals);
        ir::each_expr(&function.body, &mut |node| match node {
            Expr::Texture(read) if !read.has(Operand::Reference) => {
                let cannot_blend = match typing.of(read.texture()) {
                    Type::Opaque(Opaque::Texture(texture)) => texture.texel != Scalar::Float,
                    other => matches!(other, Type::Opaque(Opaque::Depth(_))),
                };
                let sampler = read.get(Operand::Sampler).filter(|_| cannot_blend);
                direct.extend(sampler.and_then(|sampler| SamplerRef::of(sampler, id)));
            }
            Expr::Call(callee, arguments) => {
                for (parameter, argument) in module[*callee].parameters.iter().zip(arguments) {
                    if let Some(sampler) = SamplerRef::of(argument, id)
                        && matches!(typing.of(argument), Type::Opaque(Opaque::Sampler { .. }))
                    {
                        passed.push((SamplerRef::Parameter(*callee, parameter.local), sampler));
                    }
                }
            }
            _ => {}
        });
    }
    let given_to = |parameter: &SamplerRef| {
        Vec::from_iter(passed.iter().filter(|(to, _)| to == parameter).map(|&(_, given)| given))
    };
    let global = |sampler| if let SamplerRef::Global(id) = sampler { Some(id) } else { None };
    model::graph::reach(direct, given_to).filter_map(global).collect()
}
