//! Why something is not translated.

use crate::source::Position;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub message: String,
    pub at: Position,
    /// The word to point at, where the source line has it.
    pub word: String,
    /// What the user can do.
    pub help: Option<String>,
}

impl Refusal {
    pub fn new(message: impl Into<String>, at: Position, word: impl Into<String>) -> Refusal {
        Refusal { message: message.into(), at, word: word.into(), help: None }
    }

    /// dxc finds recursion within one shard, and the link step across shards.
    pub fn with_recursion_help(self) -> Refusal {
        self.with_help("neither HLSL nor GLSL allows recursive functions: write a loop")
    }

    pub fn with_help(self, help: impl Into<String>) -> Refusal {
        Refusal { help: Some(help.into()), ..self }
    }
}
