//! The kinds of resource that code reaches as memory: buffers and writable textures.

use serde::{Deserialize, Serialize};

use crate::Shape;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Memory {
    /// A structured, typed, append or consume buffer, which an element's number indexes.
    Elements { is_writable: bool },
    /// A byte-address buffer. The index of one of its words is that word's address in bytes.
    Bytes { is_writable: bool },
    /// A writable texture, which a coordinate indexes. A 1D texture is a 2D one of height 1.
    Texture(Shape),
    /// The hidden counter of a structured buffer.
    Counter,
}

impl Memory {
    /// The prefix of a *window*: an array that stands in for a resource's elements in a shard.
    pub const WINDOW: &str = "spx_memory_";

    /// The kind of an HLSL type, given the word that it starts with, such as `RWStructuredBuffer`.
    pub fn of_type(word: &str) -> Option<Memory> {
        Some(match word {
            "StructuredBuffer" | "Buffer" => Memory::Elements { is_writable: false },
            "RWStructuredBuffer" | "RWBuffer" => Memory::Elements { is_writable: true },
            "AppendStructuredBuffer" | "ConsumeStructuredBuffer" => {
                Memory::Elements { is_writable: true }
            }
            "ByteAddressBuffer" => Memory::Bytes { is_writable: false },
            "RWByteAddressBuffer" => Memory::Bytes { is_writable: true },
            "RWTexture1D" | "RWTexture2D" => Memory::Texture(Shape::D2),
            "RWTexture1DArray" | "RWTexture2DArray" => Memory::Texture(Shape::D2Array),
            "RWTexture3D" => Memory::Texture(Shape::D3),
            _ => return None,
        })
    }

    pub fn is_writable(self) -> bool {
        match self {
            Memory::Elements { is_writable } | Memory::Bytes { is_writable } => is_writable,
            Memory::Texture(_) | Memory::Counter => true,
        }
    }

    /// The number of components of an index.
    pub fn index_width(self) -> u8 {
        match self {
            Memory::Texture(shape) => shape.coordinate_width(),
            Memory::Elements { .. } | Memory::Bytes { .. } | Memory::Counter => 1,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MemoryAccess {
    Read,
    Write,
    ReadWrite,
}

impl MemoryAccess {
    pub fn name(self) -> &'static str {
        match self {
            MemoryAccess::Read => "read",
            MemoryAccess::Write => "write",
            MemoryAccess::ReadWrite => "read_write",
        }
    }
}
