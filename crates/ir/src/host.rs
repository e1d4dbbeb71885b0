//! Facts about uniforms, resources and externs that the module itself has no place for.

use std::collections::{HashMap, HashSet};

use crate::{Expr, FunctionId, GlobalId, Id, LocalId};

#[derive(Default)]
pub struct Host {
    /// The uniforms that the consumer declares, and the functions whose bodies it writes.
    pub externs: HashSet<Id>,
    /// The uniforms that each of a target's buffers holds. Those uniforms are not declared by themselves.
    pub blocks: HashMap<GlobalId, Vec<GlobalId>>,
    /// The members of those buffers' structs that are named after a uniform, by struct and index.
    pub holders: HashMap<(crate::StructId, usize), Holder>,
    /// The uniforms that a function reads through a buffer.
    pub reads: HashMap<FunctionId, Vec<GlobalId>>,
    /// The value of a uniform's initialiser. It is not the uniform's own value, since no code may rely on it.
    pub defaults: HashMap<GlobalId, Expr>,
    /// The sampler that a target has joined each texture with. The sampler may have left the module.
    pub samplers: HashMap<GlobalId, GlobalId>,
    /// A function's parameters that are parts of a struct in HLSL, each with the members that lead to it.
    pub resources: HashMap<FunctionId, Vec<(LocalId, String)>>,
    /// The declarations for which the user promises that every index is in range.
    pub unchecked: HashSet<Id>,
    /// For each buffer or `groupshared` variable, the members that lead to what is updated atomically.
    pub atomics: HashMap<GlobalId, HashSet<Vec<usize>>>,
}

pub struct Holder {
    pub uniform: GlobalId,
    /// What follows the uniform's name, where the member holds one lane of it.
    pub suffix: &'static str,
}

impl Host {
    pub fn is_in_block(&self, id: Id) -> bool {
        self.blocks.values().flatten().any(|&member| id == member.into())
    }
}
