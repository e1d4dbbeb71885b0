//! What a kernel can read and write: buffers and writable textures.

use model::MemoryAccess;
use serde::{Deserialize, Serialize};

use crate::texture::Shape;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Memory {
    pub form: MemoryForm,
    pub access: MemoryAccess,
    /// A buffer's bytes, or a texture's rows without padding.
    #[serde(with = "crate::words")]
    pub words: Vec<u32>,
}

/// How memory is bound. A format has WebGPU's name, and Vulkan takes only those with 32 bits a channel.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MemoryForm {
    Buffer,
    /// A typed buffer, which only Vulkan has.
    Texels {
        format: String,
    },
    /// `is_line` and `size` are as in a [`Texture`](crate::texture::Texture).
    Image {
        format: String,
        shape: Shape,
        is_line: bool,
        size: [u32; 3],
    },
}
