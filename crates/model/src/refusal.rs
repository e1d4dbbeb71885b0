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

    pub fn with_help(self, help: impl Into<String>) -> Refusal {
        Refusal { help: Some(help.into()), ..self }
    }
}
