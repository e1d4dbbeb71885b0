//! What a kernel asks of a WebGPU device.

use std::collections::{BTreeMap, BTreeSet};

use ir::{FunctionId, Id, Program, Storage, Type};
use model::{Memory, Opaque};
use registry::Needs;

use crate::memory::Memories;
use crate::sizes::size;

/// Each limit that a kernel can exceed, with the value that every device has.
const SIZE_LIMITS: [(&str, u32); 3] = [
    ("maxComputeWorkgroupSizeX", 256),
    ("maxComputeWorkgroupSizeY", 256),
    ("maxComputeWorkgroupSizeZ", 64),
];
const INVOCATIONS: (&str, u32) = ("maxComputeInvocationsPerWorkgroup", 256);
const WORKGROUP_BYTES: (&str, u32) = ("maxComputeWorkgroupStorageSize", 16384);
const STORAGE_BUFFERS: (&str, u32) = ("maxStorageBuffersPerShaderStage", 8);
const STORAGE_TEXTURES: (&str, u32) = ("maxStorageTexturesPerShaderStage", 4);
const UNIFORM_BUFFERS: (&str, u32) = ("maxUniformBuffersPerShaderStage", 12);
const SAMPLED_TEXTURES: (&str, u32) = ("maxSampledTexturesPerShaderStage", 16);
const SAMPLERS: (&str, u32) = ("maxSamplersPerShaderStage", 16);

/// The features and limits that a kernel needs. None for a function that is no kernel.
pub fn of(program: &Program, memories: &Memories, id: FunctionId) -> Option<Needs> {
    let module = &program.module;
    let workgroup_size = super::size(module, &module[id])?;
    let mut features = BTreeSet::from_iter(module[id].effects.waves.then_some("subgroups"));
    let mut used = BTreeMap::from_iter(SIZE_LIMITS.into_iter().zip(workgroup_size));
    used.insert(INVOCATIONS, workgroup_size.iter().fold(1, |all, &one| all.saturating_mul(one)));
    for reached in program.reach([id.into()]) {
        let Id::Global(global) = reached else { continue };
        features.extend(memories.feature(global));
        let ty = &module[global].ty;
        let (limit, amount) = match (module[global].storage, ty) {
            // WebGPU rounds each variable up to 16 bytes.
            (Storage::Workgroup, _) => (WORKGROUP_BYTES, size(program, ty).next_multiple_of(16)),
            (Storage::Resource(Memory::Texture(_)), _) => (STORAGE_TEXTURES, 1),
            (Storage::Resource(_), _) => (STORAGE_BUFFERS, 1),
            (Storage::Uniform, _) if program.host.is_in_block(reached) => continue,
            (Storage::Uniform, Type::Opaque(Opaque::Sampler { .. })) => (SAMPLERS, 1),
            (Storage::Uniform, Type::Opaque(_)) => (SAMPLED_TEXTURES, 1),
            (Storage::Uniform, _) => (UNIFORM_BUFFERS, 1),
            (Storage::Constant | Storage::Static, _) => continue,
        };
        *used.entry(limit).or_default() += amount;
    }
    let exceeded = used.into_iter().filter(|&((_, default), amount)| amount > default);
    Some(Needs {
        workgroup_size,
        features: features.into_iter().map(str::to_owned).collect(),
        limits: exceeded.map(|((name, _), amount)| (name.to_owned(), amount)).collect(),
    })
}
