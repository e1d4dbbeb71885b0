//! Compiles WGSL with naga, for the Vulkan driver.

use std::panic::AssertUnwindSafe;

use naga::ResourceBinding;
use naga::back::spv;
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use crate::Log;
use crate::gpu::Bound;
use crate::vulkan::FIRST_RESOURCE;

/// The bindings in group 0 of the input, as [`INPUT`](crate::gpu::INPUT) declares it, and of
/// naga's output.
pub(crate) const BUFFERS: [u32; 2] = [999, 998];

/// Compiles the entry point of that name, as [`to_spirv`] does.
pub fn entry_point(text: &str, name: &str, bindings: &[Bound]) -> Result<Vec<u32>, Log> {
    // naga has the operations of subgroups, and rejects the line that enables them.
    let (mut module, info) = parse(&text.replace("enable subgroups;", ""))?;
    let entry = module.entry_points.iter().position(|it| it.name == name);
    to_spirv(&mut module, &info, entry.ok_or(format!("there is no kernel `{name}`"))?, bindings)
}

pub(crate) fn parse(text: &str) -> Result<(naga::Module, ModuleInfo), Log> {
    let rejected = |log| format!("naga rejects it:\n{log}");
    let module =
        naga::front::wgsl::parse_str(text).map_err(|it| rejected(it.emit_to_string(text)))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
    Ok((module, info.map_err(|error| rejected(error.emit_to_string(text)))?))
}

/// Compiles the entry point of that index. The driver gets the resources in the order of `bindings`.
pub(crate) fn to_spirv(
    module: &mut naga::Module,
    info: &ModuleInfo,
    entry: usize,
    bindings: &[Bound],
) -> Result<Vec<u32>, Log> {
    let buffers = BUFFERS.map(|binding| (0, binding));
    let resources = bindings.iter().map(|it| (it.group, it.binding)).zip(FIRST_RESOURCE as u32..);
    let binding_map = (buffers.into_iter().zip(0..).chain(resources))
        .map(|((group, binding), place)| {
            let place =
                spv::BindingInfo { descriptor_set: 0, binding: place, binding_array_size: None };
            (ResourceBinding { group, binding }, place)
        })
        .collect();
    // WebGPU keeps every access within bounds.
    let clamp = BoundsCheckPolicy::Restrict;
    let bounds_check_policies = BoundsCheckPolicies {
        index: clamp,
        buffer: clamp,
        image_load: clamp,
        binding_array: clamp,
    };
    let options = spv::Options {
        binding_map,
        bounds_check_policies,
        lang_version: (1, 3),
        ..Default::default()
    };
    // The driver runs `main`, and another entry point may already have that name.
    module.entry_points.iter_mut().for_each(|it| it.name.insert(0, '_'));
    let chosen = &mut module.entry_points[entry];
    chosen.name = "main".to_owned();
    let entry =
        spv::PipelineOptions { shader_stage: chosen.stage, entry_point: chosen.name.clone() };
    // naga panics on some modules that it has validated.
    std::panic::catch_unwind(AssertUnwindSafe(|| {
        spv::write_vec(module, info, &options, Some(&entry))
    }))
    .map_err(|_| "naga aborts as it makes the pipeline".to_owned())?
    .map_err(|error| format!("naga cannot make the pipeline: {error}"))
}
