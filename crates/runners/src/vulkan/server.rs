//! The child's half of [`Vulkan`](super::Vulkan), and the messages between the two.
//!
//! A message is a head in JSON, then a run of words. Each of the two follows its length in bytes.

use std::io::{self, Read, Write};
use std::path::Path;

use ash::prelude::VkResult;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::device::Device;
use super::kernel::ComputePipeline;
use super::pipeline::Pipeline;
use crate::drawing::{Drawing, Interface};
use crate::gpu::Resource;

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// The words are the vertex shader's SPIR-V, of that length, and then the pixel shader's.
    Link {
        vertex_words: usize,
        resources: Vec<Resource>,
        interface: Option<Interface>,
        is_upside_down: bool,
    },
    /// The words are the input, and those of the reply are the output and then the pictures.
    Draw { drawing: Drawing, output_words: usize },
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
    let device = match Device::open(library) {
        Ok(device) => device,
        Err(error) => return answer(Err(error.to_string())),
    };
    answer(Ok(Vec::new()))?;
    let (device, mut pipeline, mut kernel) = (&device, None::<Pipeline>, None::<ComputePipeline>);
    let mut carry_out = |request, words: &[u32]| -> VkResult<Vec<u32>> {
        let absent = ash::vk::Result::ERROR_INITIALIZATION_FAILED;
        match request {
            Request::Link { vertex_words, resources, interface, is_upside_down } => {
                pipeline.take().into_iter().for_each(|old| old.free(device));
                let shaders = words.split_at(vertex_words).into();
                pipeline =
                    Some(Pipeline::new(device, shaders, &resources, interface, is_upside_down)?);
                Ok(Vec::new())
            }
            Request::Draw { drawing, output_words } => {
                pipeline.as_ref().ok_or(absent)?.draw(device, &drawing, words, output_words)
            }
            Request::LoadKernel { resources, output_words } => {
                kernel.take().into_iter().for_each(|old| old.free(device));
                kernel = Some(ComputePipeline::new(device, words, &resources, output_words)?);
                Ok(Vec::new())
            }
            Request::Dispatch { groups, resources } => {
                kernel.as_mut().ok_or(absent)?.dispatch(device, groups, words, &resources)
            }
        }
    };
    while let Ok((request, words)) = read_message(&mut input) {
        answer(carry_out(request, &words).map_err(|error| error.to_string()))?;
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
