//! SPIRV-Cross's GLSL to the files that a consumer includes.
//!
//! The shards are read into one [`program::Program`], in which things are known by keys and not by
//! names. Each function is tidied and lowered to ES 3.00, callees first. Only then are names chosen
//! and the parts laid out.

mod access;
mod evaluate;
mod import;
mod layout;
mod limits;
mod lower;
mod names;
mod program;
mod registry;
mod render;
mod tidy;
mod translate;
mod values;

use std::collections::BTreeMap;

use model::Refusal;
use model::library::Translation;
use model::shard::Symbols;
use model::source::{ItemId, Source};

/// SPIRV-Cross's text for one shard.
#[derive(Clone, Copy)]
pub struct Shard<'s> {
    pub glsl: &'s str,
    pub symbols: &'s Symbols,
    /// The item in each slot.
    pub slots: &'s [ItemId],
}

#[derive(Clone, Debug, Default)]
pub struct Part {
    pub name: String,
    /// Indices of earlier parts.
    pub needs: Vec<usize>,
    pub banner: Option<String>,
    pub license: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub name: String,
    pub parts: Vec<Part>,
    /// The index of the part that owns each of the source's files.
    pub owners: Vec<Option<usize>>,
    /// Keep HLSL's rules for a NaN in `min`, `max` and `clamp`.
    pub exact_nan: bool,
}

pub struct Linked {
    /// Without what was refused. The toolchain and the sources' digests are for the caller to fill in.
    pub translation: Translation,
    /// What could not be translated, in source order, the given refusals included.
    pub refusals: Vec<(ItemId, Refusal)>,
    /// What is left out without being a failure: uniforms, and templates with no instance.
    pub unused: Vec<(ItemId, Refusal)>,
    /// For each part, the first line of each declaration and the item that it comes from.
    pub origins: Vec<Vec<(usize, Option<ItemId>)>>,
}

/// `refused` holds what earlier stages could not translate. An error is a fault in how the library
/// is divided into parts, or text of unknown origin, which leaving something out would not mend.
pub fn link(
    source: &Source,
    shards: &[Shard],
    refused: &BTreeMap<ItemId, Refusal>,
    options: &Options,
) -> Result<Linked, Vec<Refusal>> {
    let mut program = program::Program::new(source);
    import::import(&mut program, shards).map_err(|refusal| vec![refusal])?;
    program.refuse_items(refused);
    program.refuse_missing();
    translate::translate(&mut program, options);
    let names = names::Names::choose(&program);
    let placed = layout::place(&program, options)?;
    Ok(registry::describe(&program, &names, &placed, options))
}

#[cfg(test)]
mod tests;
