//! Dispatches a kernel in WebGPU, with the bindings that the registry lists for it.

use std::collections::{HashMap, HashSet};

use runners::gpu::{Binding, Dispatch, Gpu, Resource};
use runners::{Error, Log};

use crate::plan::{Kernel, Setup, uniform_buffers, wide_format};
use crate::tokens::{Syntax, Token, edited, tokens};

/// Gives every writable texture 32 bits a channel, as the reference has.
pub fn with_wide_formats(text: &str) -> String {
    let mut edits = Vec::new();
    for three in tokens(text).windows(3).filter(|it| it[0].text.starts_with("texture_storage_")) {
        edits.push((three[2].span.clone(), wide_format(three[2].text)));
    }
    edited(text, edits)
}

pub fn dispatch(
    gpu: &mut Gpu,
    kernel: &Kernel,
    setup: &Setup,
) -> Result<Result<Vec<Vec<u32>>, Log>, Error> {
    let mut bindings = Vec::new();
    let mut bind = |name: &str, resource| {
        let listed = kernel.listed.bindings.iter().find(|it| it.target_name == name);
        bindings.extend(listed.map(|it| Binding {
            group: it.group,
            binding: it.binding,
            resource,
        }));
    };
    for (storage, memory) in kernel.storages.iter().zip(&setup.memories) {
        bind(&storage.uniform.target_name, Resource::Memory(memory.clone()));
    }
    kernel.values.resources().for_each(|it| bind(&it.target_name, it.bound()));
    for ((group, binding), words) in
        uniform_buffers(&kernel.uniforms, &kernel.values, &setup.uniforms)
    {
        bindings.push(Binding { group, binding, resource: Resource::Uniforms(words) });
    }
    let name = kernel.listed.target_name.clone();
    let dispatch =
        Dispatch { kernel: name, groups: setup.groups, bindings: (0..bindings.len()).collect() };
    let ran = gpu.dispatch(&bindings, &[dispatch])?;
    Ok(ran.map(|all| all.into_iter().take(kernel.storages.len()).collect()))
}

/// Leaves out the functions that reach a barrier. Where uniforms have become variables, Tint no longer sees
/// that a whole group reaches it. The lines keep their numbers.
pub fn without_barriers(syntax: &dyn Syntax, text: &str) -> String {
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
        let span = function[0].span.start..function[function.len() - 1].span.end;
        (span.clone(), text[span].matches('\n').collect())
    };
    edited(text, functions.filter(|(name, _)| waiting.contains(name)).map(blank).collect())
}
