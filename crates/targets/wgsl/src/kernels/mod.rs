//! Compute entry points, and what only they can do: barriers and waves.

pub mod barriers;
pub mod entry;
pub mod needs;
mod uniformity;
mod values;
pub mod waves;

use std::collections::HashSet;

use ir::{Builtin, Expr, Function, Id, Module, Obstacle, Program};

/// The threads of a kernel's workgroup along each axis. None for any other function.
fn size(module: &Module, function: &Function) -> Option<[u32; 3]> {
    let value = |size| Some(crate::constants::components(module, size).first()?.bits());
    let sizes: Vec<u32> = function.workgroup_size()?.iter().map(value).collect::<Option<_>>()?;
    sizes.try_into().ok()
}

/// Refuses a kernel that leads to what WGSL allows only a fragment shader, or does not promise.
pub fn check(program: &Program, id: ir::FunctionId) -> Result<(), Obstacle> {
    if program.module[id].workgroup_size().is_none() {
        return Ok(());
    }
    let reached = program.reach([id.into()]);
    if let Some(resource) = ordered_across_groups(program, &reached) {
        let message = format!(
            "it orders its accesses to the `globallycoherent` `{resource}` with a barrier, which in WGSL other groups do not see"
        );
        let help = "let another dispatch read the results, or drop `globallycoherent` if only this group does";
        return Err(Obstacle::new(message).with_help(help));
    }
    let functions = reached.into_iter().filter_map(Id::function);
    let culprits = functions.filter(|&id| needs_neighbours(&program.module[id]));
    match culprits.min_by_key(|&id| program.rank(id)) {
        Some(culprit) => Err(Obstacle::new(format!(
            "it is a kernel, and `{}` takes a derivative or samples without a level, which WGSL allows only a fragment shader",
            program.describe(culprit)
        ))
        .with_help("use `SampleLevel` or `SampleGrad`")),
        None => Ok(()),
    }
}

/// Whether the function itself takes a derivative, or samples at the level that derivatives imply.
pub fn needs_neighbours(function: &Function) -> bool {
    ir::any_expr(&function.body, &|node| match node {
        Expr::Builtin(builtin, _) => builtin.is_derivative(),
        Expr::Texture(read) => read.needs_neighbours(),
        _ => false,
    })
}

/// Names a `globallycoherent` resource that a kernel reaches, if it also has a barrier for device memory.
fn ordered_across_groups(program: &Program, reached: &HashSet<Id>) -> Option<String> {
    let orders = |builtin| matches!(builtin, Builtin::DeviceBarrier | Builtin::AllBarrier);
    let mut functions = reached.iter().filter_map(|id| id.function());
    let has_barrier = functions.any(|id| program.module[id].has_builtin(orders));
    let is_coherent =
        |item: &usize| program.source.bindings.get(item).is_some_and(|it| it.is_coherent);
    let first = reached.iter().filter_map(|&id| program.item_of(id)).filter(is_coherent).min();
    first.filter(|_| has_barrier).map(|item| program.item(item).qualified_name())
}

/// WGSL's name for a builtin that has to do with memory or other threads. An input's name is what
/// stands in `@builtin`.
pub fn builtin_name(builtin: Builtin) -> Option<&'static str> {
    use Builtin::*;
    Some(match builtin {
        ElementCount => "arrayLength",
        Extent2 | Extent3 => "textureDimensions",
        LoadTexel => "textureLoad",
        StoreTexel => "textureStore",
        AtomicAdd => "atomicAdd",
        AtomicSubtract => "atomicSub",
        AtomicAnd => "atomicAnd",
        AtomicOr => "atomicOr",
        AtomicXor => "atomicXor",
        AtomicMin => "atomicMin",
        AtomicMax => "atomicMax",
        AtomicExchange => "atomicExchange",
        AtomicCompareExchange | AtomicTryExchange => "atomicCompareExchangeWeak",
        AtomicStore => "atomicStore",
        AtomicLoad => "atomicLoad",
        GroupBarrier => "workgroupBarrier",
        DeviceBarrier | AllBarrier => "storageBarrier",
        TextureBarrier => "textureBarrier",
        UniformLoad => "workgroupUniformLoad",
        WorkgroupSize => "@workgroup_size",
        DispatchThreadId => "global_invocation_id",
        GroupId => "workgroup_id",
        GroupThreadId => "local_invocation_id",
        GroupIndex => "local_invocation_index",
        LaneIndex => "subgroup_invocation_id",
        LaneCount => "subgroup_size",
        WaveIsFirstLane => "subgroupElect",
        WaveAny => "subgroupAny",
        WaveAll => "subgroupAll",
        WaveBallot => "subgroupBallot",
        WaveReadLane => "subgroupShuffle",
        WaveReadFirst => "subgroupBroadcastFirst",
        WaveSum => "subgroupAdd",
        WaveProduct => "subgroupMul",
        WaveAnd => "subgroupAnd",
        WaveOr => "subgroupOr",
        WaveXor => "subgroupXor",
        WaveMin => "subgroupMin",
        WaveMax => "subgroupMax",
        WavePrefixSum => "subgroupExclusiveAdd",
        WavePrefixProduct => "subgroupExclusiveMul",
        QuadAcrossX => "quadSwapX",
        QuadAcrossY => "quadSwapY",
        QuadAcrossDiagonal => "quadSwapDiagonal",
        QuadReadLane => "quadBroadcast",
        _ => return None,
    })
}
