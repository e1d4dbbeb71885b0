//! HLSL text to its declarations, and the build-only HLSL that makes dxc keep each one.
//!
//! [`Scan::new`] reads dxc's preprocessed text. [`Scan::shard`] then writes a module that holds
//! some of the declarations whole and, of the rest, only the signatures that those need.
//! A [`Rewriter`] takes out of that what dxc would compile wrongly.

mod capacity;
mod comments;
mod constants;
mod declarations;
mod dialect;
mod digests;
mod encoding;
mod explain;
mod externs;
mod heads;
mod invalid;
mod kernels;
mod macros;
mod memory;
mod prototypes;
mod rewrite;
mod scopes;
mod shard;
mod statics;
mod syntax;
mod tokens;
mod typed;
mod uniforms;
mod unused;
mod writer;
mod written;

use std::collections::{HashMap, HashSet};

use model::Refusal;
use model::source::{File, ItemId, Source};

pub use comments::blank_comments;
pub use dialect::variants::{Variant, joined};
pub use dialect::{respelled, with_fxc_meaning};
pub use encoding::{decode, swallowing_comment};
pub use explain::explain;
pub use invalid::without_invalid;
pub use macros::{MacroOptions, Marks};
pub use rewrite::{Remark, RewriteError, Rewriter};
pub use shard::{Shard, ShardOptions, Unit};
pub use tokens::{Preprocessed, line_marker, marker_for};
pub use unused::without_unused;

use syntax::{Chunk, Syntax};
use tokens::Tokens;

/// A scanned library.
pub struct Scan<'a> {
    pub source: Source,
    /// What could not be read as a declaration, and is left out. dxc is likely to explain it better.
    pub unreadable: Vec<Refusal>,
    tokens: Tokens<'a>,
    /// Where each of `source.items` stands among the tokens.
    syntax: Vec<Syntax>,
    chunks: Vec<Chunk>,
    /// The chunks that declare each name.
    declaring: HashMap<&'a str, Vec<usize>>,
    /// Constants whose uses can be redirected to a variable. See [`constants`].
    twinned: HashSet<String>,
    templates: HashSet<String>,
    uniform_edits: uniforms::UniformEdits,
    statics: HashMap<String, statics::Reach>,
    group_shared: std::collections::BTreeSet<String>,
}

impl<'a> Scan<'a> {
    /// `files` has the name and text of each of `preprocessed.files()`.
    pub fn new(preprocessed: Preprocessed<'a>, files: Vec<File>) -> Result<Scan<'a>, Refusal> {
        Scan::with_macros(preprocessed, None, files, &MacroOptions::default())
    }

    /// `marked` is the result of the run that [`Marks`] describes, if that was made and did not fail.
    pub fn with_macros(
        preprocessed: Preprocessed<'a>,
        marked: Option<Preprocessed<'a>>,
        files: Vec<File>,
        options: &MacroOptions,
    ) -> Result<Scan<'a>, Refusal> {
        let lines: Vec<_> = files.iter().map(|file| comments::lines(&file.text)).collect();
        let macros::Resolved { tokens, mut parsed, uses, fates, numbers } =
            macros::resolve(preprocessed, marked.as_ref(), (&files, &lines), options)?;
        prototypes::add_types(&tokens, &mut parsed);
        prototypes::link(&mut parsed.items, &mut parsed.syntax);
        let mut declaring: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, chunk) in parsed.chunks.iter().enumerate() {
            for &name in &chunk.declares {
                declaring.entry(tokens.text(name)).or_default().push(index);
            }
        }
        let (bindings, uniform_edits) = uniforms::read(&tokens, &mut parsed);
        let templates = parsed.template_names();
        let (items, enums) = (parsed.items, parsed.enums);
        let mut source =
            Source { files, items, macros: fates, bindings, enums, ..Source::default() };
        for (file, &token) in source.files.iter_mut().zip(&tokens.file_starts) {
            file.included_at = parsed.syntax.partition_point(|syntax| syntax.range.start < token);
        }
        comments::attach(&mut source, &lines);
        let reader = written::WrittenReader {
            tokens: &tokens,
            files: &lines,
            templates: &templates,
            uses: &uses,
        };
        let with_tokens = source.items.len() - numbers.len();
        source.written = reader.library(&mut source.items[..with_tokens], &parsed.syntax);
        source.written.extend(numbers);
        source.digests = digests::of(&source, &tokens.all, &parsed.syntax);
        source.memory_uses =
            kernels::uses(&tokens, &source, &parsed.syntax, |word| declaring.contains_key(word));
        Ok(Scan {
            group_shared: kernels::group_shared(&source.items),
            statics: statics::reach(&tokens, &source.items, &parsed.syntax),
            twinned: constants::twinned(&source.items),
            source,
            tokens,
            syntax: parsed.syntax,
            chunks: parsed.chunks,
            declaring,
            templates,
            uniform_edits,
            unreadable: parsed.unreadable,
        })
    }

    /// The declarations that are compiled in their own right. A template is compiled with its users.
    pub fn units(&self) -> Vec<Unit> {
        let is_unit = |&id: &ItemId| {
            let item = &self.source.items[id];
            let has_code =
                item.function().is_some() || item.is_struct() || self.source.is_compiled_global(id);
            has_code && item.template.is_empty() && !self.syntax[id].is_specialised_struct
        };
        (0..self.source.items.len()).filter(is_unit).map(Unit::Item).collect()
    }

    /// How much work a unit is, in tokens.
    pub fn weight(&self, unit: &Unit) -> usize {
        self.syntax[unit.item()].range.len()
    }
}

#[cfg(test)]
mod tests;
