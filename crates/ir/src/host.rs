//! What the host supplies, beyond what the module says of it.

use std::collections::{HashMap, HashSet};

use crate::{Expr, FunctionId, GlobalId, Id, LocalId};

#[derive(Default)]
pub struct Host {
    /// The uniforms that the consumer declares, and the functions whose bodies it writes.
    pub externs: HashSet<Id>,
    /// The uniform that each member of a target's buffer stands for. Code reads the member, and the
    /// uniform has no text of its own.
    pub blocks: HashMap<GlobalId, Vec<GlobalId>>,
    /// The value of a uniform's initialiser. It is not the uniform's own value, since no code may rely on it.
    pub defaults: HashMap<GlobalId, Expr>,
    /// The sampler that a target has joined a texture with. It may have left the module.
    pub samplers: HashMap<GlobalId, GlobalId>,
    /// A function's parameters that are parts of a struct in HLSL, each with the members that lead to it.
    pub resources: HashMap<FunctionId, Vec<(LocalId, String)>>,
    /// For each buffer or `groupshared` variable, the members that lead to what is updated atomically.
    pub atomics: HashMap<GlobalId, HashSet<Vec<usize>>>,
}

impl Host {
    pub fn is_in_block(&self, id: Id) -> bool {
        self.blocks.values().flatten().any(|&member| id == member.into())
    }
}
