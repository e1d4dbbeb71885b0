//! Writes a shard's HLSL: the user's tokens, with markers in the bodies and wrappers between them.
//!
//! dxc emits only what an entry point reaches, so the entry calls one wrapper for each thing to keep.

mod items;

use std::collections::{HashMap, HashSet};
use std::fmt::{Display, Write};
use std::ops::Range;

use model::shard::{ENTRY, Slot};
use model::source::{ItemId, Kind, Position};

use crate::Scan;
use crate::constants::{self, Rewrites, TWIN_SUFFIX};
use crate::shard::{Shard, ShardOptions, Unit};
use crate::syntax::Chunk;
use crate::tokens::integer;

pub(crate) struct Writer<'w, 'a> {
    scan: &'w Scan<'a>,
    units: &'w [Unit],
    roots: &'w HashSet<ItemId>,
    options: &'w ShardOptions,
    /// The shard so far, without the prelude that defines the sentinels.
    shard: Shard,
    /// The unit whose code is being written.
    current: Option<ItemId>,
    slot_of: HashMap<ItemId, Slot>,
    /// The statements of the entry point.
    calls: Vec<(ItemId, String)>,
    wrappers: usize,
    /// See [`crate::shard::Facts::constants`]. The lines do not count the prelude yet.
    constants: Vec<(usize, String)>,
}

impl<'w, 'a> Writer<'w, 'a> {
    pub fn new(
        scan: &'w Scan<'a>,
        units: &'w [Unit],
        roots: &'w HashSet<ItemId>,
        options: &'w ShardOptions,
    ) -> Self {
        Writer {
            scan,
            units,
            roots,
            options,
            shard: Shard { lines: vec![Default::default()], ..Shard::default() },
            current: None,
            slot_of: HashMap::new(),
            calls: Vec::new(),
            wrappers: 0,
            constants: Vec::new(),
        }
    }

    pub fn chunk(&mut self, chunk: &Chunk) {
        let scan = self.scan;
        // An item is edited where its body starts, and gets its wrappers where its declaration ends.
        let mut stops = Vec::new();
        for &id in &chunk.items {
            let syntax = &scan.syntax[id];
            match scan.source.items[id].kind {
                Kind::Function(_) => stops.push((syntax.range.start, true, id)),
                Kind::Struct(_) if syntax.is_anonymous => stops.push((syntax.body.start, true, id)),
                Kind::Struct(_) if scan.has_namesake(id) => stops.push((syntax.name, true, id)),
                _ => {}
            }
            stops.push((syntax.range.end, false, id));
        }
        stops.sort_unstable();
        let mut cursor = chunk.range.start;
        for (stop, is_edit, id) in stops {
            self.copy(cursor..stop, &Rewrites::default());
            cursor = cursor.max(stop);
            match &scan.source.items[id].kind {
                Kind::Function(function) if is_edit => cursor = self.function(id, function),
                _ if is_edit && scan.syntax[id].is_anonymous => {
                    self.put(format_args!(" {}", scan.syntax[id].path))
                }
                _ if is_edit => cursor = self.unique_struct_name(id),
                Kind::Function(function) => self.default_arguments(id, id, function),
                Kind::Prototype(function, Some(definition)) => {
                    self.default_arguments(id, *definition, function)
                }
                Kind::Prototype(_, None) => {}
                Kind::Struct(_) => self.layout(id),
                Kind::Global(global) => self.global(id, global),
            }
            self.current = None;
        }
        self.copy(cursor..chunk.range.end, &Rewrites::default());
    }

    pub fn finish(mut self) -> Shard {
        self.start_line(Position::default());
        self.put(format_args!("[shader(\"pixel\")] void {ENTRY}() {{"));
        for (id, call) in std::mem::take(&mut self.calls) {
            self.enter(id);
            self.put(format_args!("{call}();"));
        }
        self.put("}\n");
        let Writer { scan, mut shard, constants, .. } = self;
        let mut prelude = String::new();
        for (name, sentinel) in &shard.plan.sentinels {
            let _ = writeln!(prelude, "#define {name} {sentinel}");
        }
        shard.text.insert_str(0, &prelude);
        shard.lines.splice(0..0, prelude.lines().map(|_| Default::default()));
        shard.needs_control &= !shard.plan.sentinels.is_empty();
        let moved = |(line, name)| ((line + prelude.lines().count()) as u32, name);
        shard.facts.constants.extend(constants.into_iter().map(moved));
        shard.facts.group_shared.clone_from(&scan.group_shared);
        for &id in &shard.slots {
            let name = &scan.source.items[id].name;
            shard.facts.statics.extend(scan.statics.get(name).map(|it| (name.clone(), it.clone())));
        }
        shard
    }

    fn put(&mut self, text: impl Display) {
        let _ = write!(self.shard.text, "{text}");
    }

    fn start_line(&mut self, at: Position) {
        self.shard.text.push('\n');
        self.shard.lines.push((at, self.current));
    }

    /// Starts a line whose errors are the item's own.
    fn enter(&mut self, id: ItemId) {
        self.current = self.roots.contains(&id).then_some(id);
        self.start_line(self.scan.source.items[id].at);
    }

    fn copy(&mut self, range: Range<usize>, rewrites: &Rewrites) {
        let tokens = &self.scan.tokens;
        for index in range.clone().filter(|index| !rewrites.dropped.contains(index)) {
            let token = tokens.all[index];
            if index == range.start
                || self.shard.lines.last().is_some_and(|line| line.0 != token.at)
            {
                self.start_line(token.at);
            } else if token.spaced || rewrites.dropped.contains(&(index - 1)) {
                self.shard.text.push(' ');
            }
            if self.scan.uniform_edits.made_static.contains(&index) {
                self.shard.text.push_str(" static ");
            }
            match token.text {
                _ if self.scan.uniform_edits.dropped.contains(&index) => {
                    self.shard.text.push(' ');
                    continue;
                }
                // An export beside an entry point aborts dxc 1.8.
                "export" => continue,
                // Only an entry point heeds `nointerpolation`, yet dxc demands it of every argument
                // for such a parameter.
                "nointerpolation" => continue,
                "[" if !self.options.sentinels.is_empty() && !self.shard.needs_control => {
                    self.note_length(index)
                }
                word => {
                    if let Some(&sentinel) = self.options.sentinels.get(word) {
                        self.shard.plan.sentinels.insert(word.to_owned(), sentinel);
                    }
                    // Only a pinned sentinel can be among the library's numbers.
                    if let Some((name, &sentinel)) =
                        self.options.sentinels.iter().find(|entry| integer(word) == Some(*entry.1))
                    {
                        self.shard.plan.sentinels.insert(name.clone(), sentinel);
                        self.shard.spells_sentinel.extend(self.current);
                        self.shard.needs_control = true;
                    }
                }
            }
            self.shard.text.push_str(token.text);
            if rewrites.demoted.contains(&index) {
                self.note_constant(token.text);
            }
            if rewrites.twins.contains(&index) {
                self.shard.text.push_str(TWIN_SUFFIX);
            }
        }
    }

    /// Notes that the local of this name, on the line that is being written, stands for a constant.
    fn note_constant(&mut self, name: &str) {
        self.constants.push((self.shard.lines.len(), name.to_owned()));
    }

    fn note_length(&mut self, open: usize) {
        let tokens = &self.scan.tokens;
        let (name, inside) = (tokens.subscripted(open), tokens.text(open + 1));
        let is_plain = || {
            tokens.partner(open) == open + 2
                && (integer(inside).is_some()
                    || self.options.sentinels.contains_key(inside)
                    || self.scan.is_named_number(open + 1))
        };
        self.shard.needs_control |= tokens.may_declare_array(name) && !is_plain();
    }

    fn copy_code(&mut self, id: ItemId, range: Range<usize>) {
        let rewrites = match self.options.fold_constants {
            true => Rewrites::default(),
            false => constants::rewrites(self.scan, &self.scan.source.items[id], range.clone()),
        };
        self.copy(range, &rewrites);
    }

    fn slot(&mut self, id: ItemId) -> Slot {
        *self.slot_of.entry(id).or_insert_with(|| {
            self.shard.slots.push(id);
            self.shard.slots.len() - 1
        })
    }
}
