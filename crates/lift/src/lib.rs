//! SPIRV-Cross's text to the typed tree, with HLSL's meaning restored.
//!
//! [`parse`] reads one text into a module of its own, and [`import`] joins the shards' modules into
//! one program, under the ids of the source's declarations.

mod import;
mod parse;

use model::shard::Symbols;
use model::source::ItemId;

pub use import::import;
pub use parse::{SyntaxError, parse, parse_function};

/// SPIRV-Cross's text for one shard.
#[derive(Clone, Copy)]
pub struct CrossedShard<'s> {
    pub glsl: &'s str,
    pub symbols: &'s Symbols,
    /// The item in each slot.
    pub slots: &'s [ItemId],
}
