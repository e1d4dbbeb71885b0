//! Chooses what a shard holds: its units, and the declarations that they mention.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use model::shard::Plan;
use model::source::{Item, ItemId, Kind, Position, words};

use crate::Scan;
use crate::constants::TWIN_SUFFIX;
use crate::statics::Reach;
use crate::syntax::ChunkKind;
use crate::writer::Writer;

/// The prefix under which a call reaches a function of the library that has an intrinsic's signature.
pub(crate) const OWN_PREFIX: &str = "spx_own_";

/// Something that is compiled in its own right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unit {
    Item(ItemId),
    /// A template, with arguments that the user asked for, such as `<float3>`.
    Instance(ItemId, String),
}

impl Unit {
    pub fn item(&self) -> ItemId {
        match self {
            Unit::Item(id) | Unit::Instance(id, _) => *id,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct ShardOptions {
    /// The length that stands in for each capacity.
    pub sentinels: BTreeMap<String, u32>,
    /// Let dxc fold constants, for code that needs one where we did not expect it.
    pub fold_constants: bool,
}

/// What the [`crate::Rewriter`] needs to know beyond the shard's text. It is part of the shard's cache key.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// The statics that functions reach, by the functions' names. Their bodies may be elsewhere.
    pub(crate) statics: BTreeMap<String, Reach>,
    /// The line and the name of each local that stands for a constant or a static, but is declared as
    /// neither: one that has lost its `const`, or a wrapper's copy of a global's initialiser.
    pub(crate) constants: BTreeSet<(u32, String)>,
    /// The names of the library's `groupshared` variables, which the shard holds as statics.
    pub(crate) group_shared: BTreeSet<String>,
}

#[derive(Default)]
pub struct Shard {
    /// A module for dxc. It has no line markers, so moving code about does not change it.
    pub text: String,
    /// The item in each slot.
    pub slots: Vec<ItemId>,
    pub plan: Plan,
    pub facts: Facts,
    /// For each line of `text`, where it comes from and the unit whose code it is.
    pub(crate) lines: Vec<(Position, Option<ItemId>)>,
    /// Whether an array could have a sentinel's length by chance, which a run with other sentinels will show.
    pub needs_control: bool,
    /// The units that have a sentinel among their numbers.
    pub spells_sentinel: Vec<ItemId>,
}

impl Shard {
    /// Tells where a line of the text, counted from 1, comes from. A line of our own has no position.
    pub fn position(&self, line: u32) -> Option<Position> {
        let &(at, _) = self.lines.get((line as usize).checked_sub(1)?)?;
        (at.line > 0).then_some(at)
    }

    /// The unit whose code a line of the text is.
    pub fn unit_at(&self, line: u32) -> Option<ItemId> {
        let &(_, unit) = self.lines.get((line as usize).checked_sub(1)?)?;
        unit
    }

    /// A message about the text, in the author's names.
    pub fn unmask(&self, message: &str) -> String {
        let mut message = message.replace(OWN_PREFIX, "").replace(TWIN_SUFFIX, "");
        for (name, sentinel) in &self.plan.sentinels {
            message = message.replace(&sentinel.to_string(), name);
        }
        message
    }
}

impl Scan<'_> {
    pub fn shard(&self, units: &[Unit], options: &ShardOptions) -> Shard {
        let mut chunks: Vec<usize> =
            units.iter().map(|unit| self.syntax[unit.item()].chunk).collect();
        for unit in units {
            if let Unit::Instance(_, arguments) = unit {
                let mentioned = words(arguments).filter_map(|word| self.declaring.get(word));
                chunks.extend(mentioned.flatten());
            }
        }
        self.write(units, chunks, options)
    }

    /// A module of the declarations that no unit holds, such as typedefs and uniforms. It yields no
    /// code, but shows whether they are valid HLSL.
    pub fn leftovers(&self, options: &ShardOptions) -> Option<Shard> {
        let held: HashSet<usize> =
            self.units().iter().map(|unit| self.syntax[unit.item()].chunk).collect();
        let is_left = |index: &usize| {
            self.chunks[*index].kind == ChunkKind::Declaration
                && self.chunks[*index].range.len() > 1
                && !held.contains(index)
        };
        let chunks: Vec<usize> = (0..self.chunks.len()).filter(is_left).collect();
        (!chunks.is_empty()).then(|| self.write(&[], chunks, options))
    }

    fn write(&self, units: &[Unit], chunks: Vec<usize>, options: &ShardOptions) -> Shard {
        let roots: HashSet<ItemId> = units.iter().map(Unit::item).collect();
        let chunks = self.needed_chunks(chunks, &roots);
        let mut writer = Writer::new(self, units, &roots, options);
        let keeps_namespaces = self.chunks.iter().any(|chunk| chunk.kind == ChunkKind::Ambient);
        let mut unopened = Vec::new();
        for (index, chunk) in self.chunks.iter().enumerate() {
            match chunk.kind {
                ChunkKind::OpenNamespace if !keeps_namespaces => unopened.push(chunk),
                ChunkKind::CloseNamespace if unopened.pop().is_some() => {}
                ChunkKind::BufferEdge => {}
                ChunkKind::Declaration | ChunkKind::Ambient if !chunks.contains(&index) => {}
                _ => unopened.drain(..).chain([chunk]).for_each(|chunk| writer.chunk(chunk)),
            }
        }
        writer.finish()
    }

    /// The units for a request such as `shapes::Span<float>`: each template of that name, and its methods.
    pub fn instances(&self, request: &str) -> Vec<Unit> {
        let Some(open) = request.find('<').filter(|_| request.trim_end().ends_with('>')) else {
            return Vec::new();
        };
        let (name, arguments) = (request[..open].trim(), request[open..].trim());
        let items = &self.source.items;
        let is_named = |id: ItemId| {
            items[id].qualified_name() == name && !self.syntax[id].template_head.is_empty()
        };
        let is_wanted = |&id: &ItemId| {
            let (item, syntax) = (&items[id], &self.syntax[id]);
            let is_method = item.owner.is_some_and(is_named)
                && syntax.in_struct
                && syntax.template_head.is_empty();
            let has_code = matches!(item.kind, Kind::Function(_) | Kind::Struct(_));
            has_code
                && !item.template.is_empty()
                && !syntax.is_specialised_struct
                && (is_named(id) || is_method)
        };
        (0..items.len())
            .filter(is_wanted)
            .map(|id| Unit::Instance(id, arguments.to_owned()))
            .collect()
    }

    /// Whether a shard holds a function's own body and not a stub.
    pub(crate) fn keeps_body(&self, id: ItemId, roots: &HashSet<ItemId>) -> bool {
        roots.contains(&id)
            || !self.source.items[id].template.is_empty()
            || self.syntax[id].is_specialised_struct
    }

    /// `<T, N>` for an item's own template parameters, or nothing.
    pub(crate) fn own_arguments(&self, id: ItemId) -> String {
        let items = &self.source.items;
        let inherited = items[id].owner.map_or(0, |owner| items[owner].template.len());
        let own: Vec<&str> =
            items[id].template.iter().skip(inherited).map(|it| it.name.as_str()).collect();
        if own.is_empty() { String::new() } else { format!("<{}>", own.join(", ")) }
    }

    /// Whether a plainly declared struct in some scope has the name of another struct.
    pub(crate) fn has_namesake(&self, id: ItemId) -> bool {
        let (item, syntax) = (&self.source.items[id], &self.syntax[id]);
        let is_namesake = |other: &Item| {
            other.is_struct() && other.name == item.name && other.scope != item.scope
        };
        !item.scope.is_empty()
            && syntax.name == syntax.head + 1
            && item.template.is_empty()
            && self.source.items.iter().any(is_namesake)
    }

    /// The `pending` chunks and all that they mention. Names alone take every overload and namesake along,
    /// so lookups end as in the whole library. Only namespaces that the code is in, or mentions, count.
    fn needed_chunks(&self, mut pending: Vec<usize>, roots: &HashSet<ItemId>) -> BTreeSet<usize> {
        let is_ambient = |&index: &usize| self.chunks[index].kind == ChunkKind::Ambient;
        let mut candidates: Vec<usize> = (0..self.chunks.len()).filter(is_ambient).collect();
        let (mut needed, mut seen) = (BTreeSet::new(), HashSet::new());
        while !pending.is_empty() {
            for index in pending.drain(..).filter(|&index| needed.insert(index)) {
                let namespaces = self.chunks[index].namespaces.iter().map(String::as_str);
                let ranges = self.kept_ranges(index, roots).into_iter();
                let words = ranges.flat_map(|range| self.tokens.words(range)).map(|(_, word)| word);
                for word in words.chain(namespaces).filter(|&word| seen.insert(word)) {
                    candidates.extend(self.declaring.get(word).into_iter().flatten());
                }
            }
            let is_in_reach = |index: &mut usize| {
                self.chunks[*index].namespaces.iter().all(|name| seen.contains(name.as_str()))
            };
            pending.extend(candidates.extract_if(.., is_in_reach));
        }
        needed
    }

    /// A chunk's tokens, less the bodies that become stubs.
    fn kept_ranges(&self, chunk: usize, roots: &HashSet<ItemId>) -> Vec<Range<usize>> {
        let chunk = &self.chunks[chunk];
        let mut ranges = Vec::new();
        let mut start = chunk.range.start;
        for &id in &chunk.items {
            if self.source.items[id].function().is_some() && !self.keeps_body(id, roots) {
                ranges.push(start..self.syntax[id].body.start);
                start = self.syntax[id].body.end;
            }
        }
        ranges.push(start..chunk.range.end);
        ranges
    }
}
