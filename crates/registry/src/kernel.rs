//! Kernels, and the buffers and writable textures that they work on.

use std::collections::BTreeMap;

use model::{MemoryAccess, Type};
use serde::{Deserialize, Serialize};

use crate::{Function, Library, Uniform};

/// A compute entry point. The library lists it among its functions too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kernel {
    pub hlsl_name: String,
    #[serde(rename = "{language}_name")]
    pub target_name: String,
    pub part: String,
    #[serde(flatten)]
    pub needs: Needs,
    /// The bindings that the kernel uses, itself or through its callees, in the order of their numbers.
    pub bindings: Vec<Bound>,
    /// The macros of the kernel's `#pragma kernel`, each as `NAME` or `NAME=VALUE`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub defines: Vec<String>,
}

impl Library {
    /// The kernel that a function is, if it is one.
    pub fn kernel_of(&self, function: &Function) -> Option<&Kernel> {
        self.kernels.iter().find(|it| Some(&it.target_name) == function.target_name.as_ref())
    }

    /// The buffers, counters and writable textures that a kernel uses.
    pub fn memories_of<'l>(
        &'l self,
        kernel: &'l Kernel,
    ) -> impl Iterator<Item = (&'l Uniform, &'l Memory)> {
        let is_bound =
            |it: &&Uniform| kernel.bindings.iter().any(|bound| bound.target_name == it.target_name);
        self.uniforms.iter().filter(is_bound).filter_map(|it| Some((it, it.memory.as_ref()?)))
    }
}

/// What a kernel asks of the device.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Needs {
    pub workgroup_size: [u32; 3],
    /// The `requiredFeatures` for WebGPU's `requestDevice`.
    pub features: Vec<String>,
    /// The `requiredLimits` for WebGPU's `requestDevice`. Only limits whose default is too low are listed.
    pub limits: BTreeMap<String, u32>,
}

/// A variable that has a binding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bound {
    #[serde(rename = "{language}_name")]
    pub target_name: String,
    pub group: u32,
    pub binding: u32,
}

/// What a buffer or a writable texture holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    pub kind: MemoryKind,
    pub access: MemoryAccess,
    /// A texture's format, as WebGPU names it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    /// The bytes from one element of a buffer to the next.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stride: Option<u32>,
    /// The type of an element or a texel, as code sees it.
    #[serde(rename = "type")]
    pub element: Type,
    /// Where each number lies in a buffer's element. A `bool` has four bytes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub numbers: Vec<crate::Numbers>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MemoryKind {
    /// A structured, typed, append or consume buffer.
    Elements,
    /// A byte-address buffer, whose element is a word.
    Bytes,
    Texture,
    /// The one `uint` that counts for the buffer of the same `hlsl_name`.
    Counter,
}

impl From<model::Memory> for MemoryKind {
    fn from(memory: model::Memory) -> MemoryKind {
        match memory {
            model::Memory::Elements { .. } => MemoryKind::Elements,
            model::Memory::Bytes { .. } => MemoryKind::Bytes,
            model::Memory::Texture(_) => MemoryKind::Texture,
            model::Memory::Counter => MemoryKind::Counter,
        }
    }
}
