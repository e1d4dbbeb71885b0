//! What a kernel can read and write: buffers and writable textures.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::tab::encode;
use crate::texture::Shape;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Memory {
    pub form: Form,
    pub access: Access,
    /// A buffer's bytes, or a texture's rows without padding.
    pub words: Vec<u32>,
}

/// A format has WebGPU's name. Vulkan takes only those with 32 bits a channel.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Form {
    Buffer,
    /// A typed buffer. Only Vulkan has those.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Access {
    ReadOnly,
    WriteOnly,
    ReadWrite,
}

impl Memory {
    /// The `Memory` of `gpu_kernels.js`.
    pub(crate) fn describe(&self) -> Value {
        let image = match &self.form {
            Form::Buffer | Form::Texels { .. } => None,
            Form::Image { format, shape, size, .. } => {
                Some(json!({ "format": format, "shape": shape.name(), "size": size }))
            }
        };
        json!({ "access": self.access, "image": image, "words": encode(&self.words) })
    }
}
