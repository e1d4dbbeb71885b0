//! The child's half of [`Vulkan`](super::Vulkan), and the messages between the two.
//!
//! A message is a head in JSON, then a run of words. Each of the two follows its length in bytes.

use std::io::{self, Read, Write};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::device::Device;
use super::drawing::Linked;
use super::kernel::Kernel;
use crate::drawing::{Drawing, Interface};
use crate::gpu::Resource;

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// The words are a SPIR-V module.
    Load { resources: Vec<Resource> },
    /// The words are the input, and those of the reply are the output.
    Run { size: [u32; 2], output_words: usize },
    /// The words are the vertex shader's SPIR-V, of that length, and then the pixel shader's.
    Link {
        vertex_words: usize,
        resources: Vec<Resource>,
        interface: Interface,
        is_upside_down: bool,
    },
    /// The words are the input, and those of the reply are the pictures.
    Draw(Drawing),
    /// The words are a compute shader's SPIR-V.
    LoadKernel { resources: Vec<Resource>, output_words: usize },
    /// The words are the input. Those of the reply are the output, and then each writable resource's.
    Dispatch { groups: [u32; 3], resources: Vec<Resource> },
}

pub type Reply = Result<(), String>;

/// Answers requests on standard input until it closes. `library` is SwiftShader's Vulkan driver.
pub fn serve(library: &Path) -> io::Result<()> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let mut answer = |result: Result<Vec<u32>, String>| match result {
        Ok(words) => write_message(&mut output, &Reply::Ok(()), &words),
        Err(text) => write_message(&mut output, &Reply::Err(text), &[]),
    };
    let mut device = match Device::open(library) {
        Ok(device) => device,
        Err(error) => return answer(Err(error.to_string())),
    };
    answer(Ok(Vec::new()))?;
    let mut linked = Err(ash::vk::Result::ERROR_INITIALIZATION_FAILED);
    let mut kernel: Option<Kernel> = None;
    while let Ok((request, words)) = read_message(&mut input) {
        let result = match request {
            Request::Load { resources } => device.load(&words, &resources).map(|()| Vec::new()),
            Request::Run { size: [width, height], output_words } => {
                device.run(ash::vk::Extent2D { width, height }, &words, output_words)
            }
            Request::Link { vertex_words, resources, interface, is_upside_down } => {
                let shaders = words.split_at(vertex_words).into();
                linked = Linked::new(&device, shaders, &resources, &interface, is_upside_down);
                linked.as_ref().map(|_| Vec::new()).map_err(|error| *error)
            }
            Request::Draw(drawing) => linked
                .as_ref()
                .map_err(|error| *error)
                .and_then(|it| it.draw(&device, &drawing, &words)),
            Request::LoadKernel { resources, output_words } => {
                kernel.take().into_iter().for_each(|old| old.free(&device));
                let loaded = Kernel::new(&device, &words, &resources, output_words);
                loaded.map(|loaded| kernel = Some(loaded)).map(|()| Vec::new())
            }
            Request::Dispatch { groups, resources } => (kernel.as_mut())
                .ok_or(ash::vk::Result::ERROR_INITIALIZATION_FAILED)
                .and_then(|it| it.dispatch(&device, groups, &words, &resources)),
        };
        answer(result.map_err(|error| error.to_string()))?;
    }
    Ok(())
}

pub fn read_message<T: DeserializeOwned>(stream: &mut impl Read) -> io::Result<(T, Vec<u32>)> {
    let mut part = || {
        let mut length = [0; size_of::<usize>()];
        stream.read_exact(&mut length)?;
        let mut bytes = vec![0; usize::from_ne_bytes(length)];
        stream.read_exact(&mut bytes).map(|()| bytes)
    };
    Ok((serde_json::from_slice(&part()?)?, bytemuck::pod_collect_to_vec(&part()?)))
}

pub fn write_message(
    stream: &mut impl Write,
    head: &impl Serialize,
    words: &[u32],
) -> io::Result<()> {
    for part in [&serde_json::to_vec(head)?, bytemuck::cast_slice(words)] {
        stream.write_all(&part.len().to_ne_bytes())?;
        stream.write_all(part)?;
    }
    stream.flush()
}
