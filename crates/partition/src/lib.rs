//! From the shards' text to the files that a consumer includes, for any target.
//!
//! `lift` joins the shards into one program, in which things are known by id and not by name. Each
//! function is tidied and lowered, callees first. Only then are names chosen and the parts laid out.

mod copies;
mod dump;
mod layout;
mod listing;
mod macros;
mod programs;
mod relink;
mod render;
mod roots;
mod short_calls;
mod strictness;
mod supplied;
mod translate;
mod values;

use std::collections::BTreeMap;

use ir::{Function, FunctionId, Id, Obstacle, Program, Target, UseGraph};
use model::Refusal;
use model::macros::Frozen;
use model::options::NamePattern;
use model::source::{ItemId, Source};
use registry::Translation;

pub use lift::CrossedShard;
pub use names::Wishes;
pub use relink::LinkRecord;
use relink::Spared;
pub use supplied::HostOptions;

#[derive(Clone, Debug, Default)]
pub struct PartOptions {
    pub name: String,
    /// The indices of the earlier parts that this one may use.
    pub needs: Vec<usize>,
    pub banner: Option<String>,
    pub license: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub name: String,
    pub parts: Vec<PartOptions>,
    /// The index of the part that owns each of the source's files.
    pub owners: Vec<Option<usize>>,
    /// The functions to write, with what they use. Empty means everything.
    pub only: Vec<NamePattern>,
    pub programs: Vec<model::program::Program>,
    /// Store matrices by columns.
    pub has_columns: bool,
    /// The functions that keep Direct3D's result where the target leaves it undefined.
    pub exact: Vec<NamePattern>,
    /// The functions that use the bare builtins.
    pub relaxed: Vec<NamePattern>,
    pub wishes: Wishes,
    pub host: HostOptions,
    /// If a printer is given, the code is written to [`Linked::dump`] after each pass.
    pub dump: Option<dump::Printer>,
}

pub struct Linked {
    /// The translation, without what was refused. The caller fills in the toolchain and the sources' digests.
    pub translation: Translation,
    /// What could not be translated, in source order, the given refusals included.
    pub refusals: Vec<(ItemId, Refusal)>,
    /// What is left out without being a failure, such as a template with no instance.
    pub unused: Vec<(ItemId, Refusal)>,
    /// What is translated, but may fail on some devices.
    pub warnings: Vec<Refusal>,
    /// The guarded macros that are not open, by name.
    pub frozen: BTreeMap<String, Frozen>,
    /// For each part, where its declarations start.
    pub origins: Vec<Vec<DeclarationStart>>,
    /// The HLSL names of a vertex and a pixel function that look like a program no one asked for.
    pub obvious_pair: Option<[String; 2]>,
    pub dump: String,
    pub record: LinkRecord,
    /// How many functions have their text from the earlier record.
    pub spared: usize,
}

impl Linked {
    /// The item whose translation holds that line of a part.
    pub fn item_at(&self, part: usize, line: usize) -> Option<ItemId> {
        self.origins.get(part)?.iter().rfind(|start| start.line <= line)?.item
    }
}

pub struct DeclarationStart {
    pub line: usize,
    /// The item that the declaration comes from.
    pub item: Option<ItemId>,
}

/// An error that leaving a declaration out would not mend.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Faults in how the library is divided into parts, or text of unknown origin.
    #[error("{}", .0[0])]
    Refused(Vec<Refusal>),
    #[error(transparent)]
    Wish(#[from] names::BadWish),
    #[error(transparent)]
    Unmatched(#[from] model::Unmatched),
}

/// What is linked.
#[derive(Clone, Copy)]
pub struct Input<'l> {
    pub source: &'l Source,
    pub shards: &'l [CrossedShard<'l>],
    /// What earlier stages could not translate.
    pub refused: &'l BTreeMap<ItemId, Refusal>,
    pub options: &'l Options,
}

/// Links the shards into parts. The `earlier` link's record only saves time, and never changes the result.
pub fn link(
    input: Input,
    earlier: &LinkRecord,
    new_target: &dyn Fn() -> Box<dyn Target>,
) -> Result<Linked, Error> {
    if let Some(spared) = earlier.spares(input.source, input.options)
        && let Ok((program, record)) = import(input, &spared, &*new_target())
        && record.has_uses_of(earlier)
        && let Ok(linked) = finish(program, record, input.options, &spared, &mut *new_target())
        && linked.record.has_outline_of(earlier)
    {
        return Ok(linked);
    }
    let (none, mut target) = (Spared::default(), new_target());
    let (program, record) = import(input, &none, &*target)?;
    finish(program, record, input.options, &none, &mut *target)
}

fn import<'l>(
    Input { source, shards, refused, .. }: Input<'l>,
    spared: &Spared,
    target: &dyn Target,
) -> Result<(Program<'l>, LinkRecord), Error> {
    let mut refused = refused.clone();
    for refusal in refused.values_mut() {
        if let model::RefusalKind::Needs(feature) = refusal.kind {
            refusal.message += &format!(", {}", target.why_refused(feature));
        }
    }
    let program = lift::import(source, shards, &refused, |item| spared.has(item));
    let mut program = program.map_err(|refusal| Error::Refused(vec![refusal]))?;
    spared.restore_lifted(&mut program);
    let record = LinkRecord::start(&program);
    Ok((program, record))
}

fn finish(
    mut program: Program,
    mut record: LinkRecord,
    options: &Options,
    spared: &Spared,
    target: &mut dyn Target,
) -> Result<Linked, Error> {
    let source = program.source;
    let only =
        (!options.only.is_empty()).then(|| roots::chosen(source, &options.only)).transpose()?;
    let pairs = programs::items(source, &options.programs)?;
    let entry_points = pairs.as_flattened();
    strictness::check_patterns(source, options)?;
    if !target.offers().kernels {
        passes::memory::refuse_all(&mut program, target);
    }
    passes::memory::find_places(&mut program);
    if options.has_columns {
        passes::columns::run(&mut program);
    }
    let translate::TranslationNotes { dump, dependent } =
        translate::translate(&mut program, target, options);
    spared.restore_finished(&mut program);
    let mut uses = settle(&mut program);
    roots::keep_own(&mut program, &uses, entry_points);
    target.bind(&mut program);
    if !program.host.blocks.is_empty() {
        uses = settle(&mut program);
    }
    let names = names::choose(&mut program, target, &options.wishes)?;
    if target.offers().overloads {
        short_calls::run(&mut program, |id| names.shortened.get(&id).map_or(0, Vec::len));
    }
    // `--only` is applied after naming, so that each name is the one that it has in the whole library.
    if let Some(chosen) = only {
        let is_root = |item| chosen.contains(&item) || entry_points.contains(&item);
        roots::keep_reached(&mut program, &uses, Vec::new(), is_root);
    }
    let programs = programs::link(&mut program, target, options, &pairs);
    let warnings = target.warnings(&program);
    let finished =
        Finished { program: &program, target, options, uses, names, programs, warnings, spared };
    let placed = layout::place(&finished).map_err(Error::Refused)?;
    let linked = listing::describe(&finished, &placed);
    record.finish(&finished, &placed, &linked.translation, dependent);
    Ok(Linked { dump, record, ..linked })
}

/// Refuses whatever uses a refused declaration, however indirectly. Returns what each declaration uses.
fn settle(program: &mut Program) -> UseGraph {
    let (mut ids, uses) = (program.module.ids(), program.all_uses());
    ids.sort_by_cached_key(|&id| program.item_of(id));
    loop {
        let count = ids.len();
        ids.retain(|&id| !translate::follow_refusal(program, id, &uses[&id]));
        if ids.len() == count {
            return uses;
        }
    }
}

/// A program with its final names, in which nothing changes any more.
struct Finished<'f> {
    program: &'f Program<'f>,
    target: &'f dyn Target,
    options: &'f Options,
    uses: UseGraph,
    names: names::Names,
    programs: programs::Programs,
    warnings: Vec<(Id, Obstacle)>,
    spared: &'f Spared<'f>,
}

impl Finished<'_> {
    fn uses(&self, id: impl Into<Id>) -> &[Id] {
        &self.uses[&id.into()]
    }

    fn shortened(&self, id: FunctionId) -> &[Function] {
        self.names.shortened.get(&id).map_or(&[], Vec::as_slice)
    }
}
