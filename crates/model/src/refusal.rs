//! Why something is not translated.

use crate::Feature;
use crate::source::{ItemId, Position};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub kind: RefusalKind,
    pub message: String,
    pub at: Position,
    /// The diagnostic points at the first use of this word, if the source line has it.
    pub word: String,
    /// What the user can do.
    pub help: Option<String>,
}

/// The kind of a refusal, for code to branch on. The message is for people only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RefusalKind {
    /// The item has no translation, for a cause that has no kind of its own.
    Unsupported,
    /// The item is larger or deeper than a documented limit.
    Limit,
    Recursion,
    /// The message says what needs the feature. The target adds why that is not translated.
    Needs(Feature),
    /// The item is sound itself, but uses that other item, which is not translated.
    Uses(ItemId),
}

impl Refusal {
    pub fn new(message: impl Into<String>, at: Position, word: impl Into<String>) -> Refusal {
        Refusal {
            kind: RefusalKind::Unsupported,
            message: message.into(),
            at,
            word: word.into(),
            help: None,
        }
    }

    pub fn with_kind(self, kind: RefusalKind) -> Refusal {
        Refusal { kind, ..self }
    }

    /// Marks a refusal of recursion, which dxc finds within one shard and the link step across shards.
    pub fn with_recursion_help(self) -> Refusal {
        self.with_kind(RefusalKind::Recursion)
            .with_help("no shading language allows recursive functions: write a loop")
    }

    pub fn with_feature(self, feature: Feature) -> Refusal {
        self.with_kind(RefusalKind::Needs(feature)).with_help(feature.help())
    }

    pub fn with_help(self, help: impl Into<String>) -> Refusal {
        Refusal { help: Some(help.into()), ..self }
    }
}
