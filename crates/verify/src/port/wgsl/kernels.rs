//! Dispatches a kernel in WebGPU, with the bindings that the registry lists for it. One that needs more than
//! the browser's device offers, such as 512 threads in a group, goes through naga to the Vulkan driver.

use std::collections::{HashMap, HashSet};

use runners::gpu::{Bound, Dispatch, Resource, Texture};
use runners::memory::{Memory, MemoryForm};
use runners::{Compiled, Error, naga_spirv};

use super::GpuTab;
use crate::plan::{Kernel, Setup, uniform_buffers, widened};
use crate::port::engine::Dispatcher;
use crate::tokens::{DeclarationStyle, Token, edited, span_of, tokens};

/// Gives every writable texture 32 bits a channel, as the reference has.
fn with_wide_formats(text: &str) -> String {
    let mut edits = Vec::new();
    for three in tokens(text).windows(3).filter(|it| it[0].text.starts_with("texture_storage_")) {
        edits.push((three[2].span.clone(), widened(three[2].text)));
    }
    edited(text, edits)
}

impl Dispatcher for GpuTab<'_> {
    /// Tint compiles the text in any case. Returns what the browser's device lacks, if naga has to run it.
    fn load_kernel(
        &mut self,
        text: &str,
        kernel: &Kernel,
        example: &Setup,
    ) -> Compiled<Option<String>> {
        let (text, needs) = (with_wide_formats(text), &kernel.listed.needs);
        self.naga = None;
        if let Err(log) = self.gpu.load_kernels(&text)? {
            return Ok(Err(log));
        }
        let lacking = self.gpu.lacks(&needs.features, &needs.limits)?;
        if lacking.is_some() {
            let bindings = bindings(kernel, example);
            let module = naga_spirv::entry_point(&text, &kernel.listed.target_name, &bindings)
                .map_err(Error::Driver)?;
            let vulkan = self.naga.insert(self.runners.vulkan()?);
            vulkan.load_kernel(&module, resources(bindings), 2)?;
        }
        Ok(Ok(lacking))
    }

    fn dispatch(&mut self, kernel: &Kernel, setup: &Setup) -> Compiled<Vec<Vec<u32>>> {
        let bindings = bindings(kernel, setup);
        let (name, groups) = (kernel.listed.target_name.clone(), setup.groups);
        let dispatch = Dispatch { kernel: name, groups, bindings: (0..bindings.len()).collect() };
        let ran = match &mut self.naga {
            Some(vulkan) => Ok(vulkan.dispatch(groups, &[0], resources(bindings))?.1),
            None => self.gpu.dispatch(&bindings, &[dispatch])?,
        };
        Ok(ran.map(|all| all.into_iter().take(kernel.storages.len()).collect()))
    }
}

/// Lists all that is bound for a dispatch, with the storages first.
fn bindings(kernel: &Kernel, setup: &Setup) -> Vec<Bound> {
    let mut bindings = Vec::new();
    let mut bind = |name: &str, resource| {
        let listed = kernel.listed.bindings.iter().find(|it| it.target_name == name);
        bindings.extend(listed.map(|it| Bound { group: it.group, binding: it.binding, resource }));
    };
    for (storage, memory) in kernel.storages.iter().zip(&setup.memories) {
        bind(&storage.uniform.target_name, Resource::Memory(memory.clone()));
    }
    kernel.values.resources().for_each(|it| bind(&it.target_name, it.bound()));
    let buffers = uniform_buffers(&kernel.uniforms, &kernel.values, &setup.uniforms);
    for ((group, binding), words) in buffers {
        bindings.push(Bound { group, binding, resource: Resource::Uniforms(words) });
    }
    bindings
}

/// Gives the resources to the Vulkan driver. In WGSL, a texture of one dimension is one row of a texture of two.
fn resources(bindings: Vec<Bound>) -> Vec<Resource> {
    let mut resources = Vec::from_iter(bindings.into_iter().map(|binding| binding.resource));
    for resource in &mut resources {
        if let Resource::Texture(Texture { is_line, .. })
        | Resource::Memory(Memory { form: MemoryForm::Image { is_line, .. }, .. }) = resource
        {
            *is_line = false;
        }
    }
    resources
}

/// Leaves out the functions that reach a barrier. Where uniforms have become variables, Tint no longer sees
/// that a whole group reaches it. The lines keep their numbers.
pub fn without_barriers(syntax: &dyn DeclarationStyle, text: &str) -> String {
    const WAITING: [&str; 4] =
        ["workgroupBarrier", "storageBarrier", "textureBarrier", "workgroupUniformLoad"];
    let (tokens, mut callers) = (tokens(text), HashMap::<&str, Vec<&str>>::new());
    let declarations = syntax.declarations(&tokens);
    let functions =
        declarations.iter().filter_map(|it| Some((it[syntax.function_name(it)?].text, it)));
    for (name, function) in functions.clone() {
        for call in function.windows(2).filter(|pair| pair[1].text == "(") {
            callers.entry(call[0].text).or_default().push(name);
        }
    }
    let waiting: HashSet<&str> =
        model::graph::reach(WAITING, |name| callers.get(name).cloned().unwrap_or_default())
            .collect();
    let blank = |(_, function): (_, &&[Token])| {
        let span = span_of(function);
        (span.clone(), text[span].matches('\n').collect())
    };
    edited(text, functions.filter(|(name, _)| waiting.contains(name)).map(blank).collect())
}
