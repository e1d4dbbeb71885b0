//! Writes the macros into the library's tokens, as declarations and as names.

use std::collections::HashMap;
use std::ops::Range;

use model::source::{ItemId, Kind, Position, Storage};
use model::{Refusal, Scalar, Type};

use super::{Resolved, ValueMacros};
use crate::declarations;
use crate::tokens::{Class, Token, Tokens};
use crate::written::MacroUse;

/// Builds the library's new list of tokens.
struct TokenWriter<'c, 'a> {
    values: &'c ValueMacros<'a>,
    tokens: Vec<Token<'a>>,
    uses: Vec<MacroUse>,
}

impl<'a> TokenWriter<'_, 'a> {
    fn push(&mut self, text: &'a str, class: Class, at: Position) {
        self.tokens.push(Token { text, class, at, spaced: true, packs_by_rows: None });
    }

    /// Whether the macro stays in the code by name, because dxc must not see its value.
    fn stands(&self, id: usize) -> bool {
        let is_open = |id: usize| self.values.get(&id).is_some_and(|value| value.is_open);
        self.values.get(&id).is_some_and(|value| {
            value.is_open
                || !value.globals.is_empty()
                || value.uses.iter().any(|used| is_open(used.id))
        })
    }

    /// Copies tokens. A use of a macro that [stands](Self::stands) becomes its name, if `is_free` allows it.
    fn copy(
        &mut self,
        from: &[Token<'a>],
        range: Range<usize>,
        uses: &[MacroUse],
        is_free: impl Fn(&MacroUse) -> bool,
    ) {
        let mut uses = MacroUse::starting_in(uses, range.clone()).peekable();
        // The uses that are being copied: where each ends, and its index among the new ones.
        let mut open: Vec<(usize, usize)> = Vec::new();
        let mut index = range.start;
        while index < range.end {
            let mut name = None;
            while name.is_none()
                && let Some(used) = uses.next_if(|used| used.range.start == index)
            {
                if self.stands(used.id) && is_free(used) {
                    name = Some((self.values[&used.id].name, used.range.end));
                } else {
                    open.push((used.range.end, self.uses.len()));
                    let start = self.tokens.len();
                    self.uses.push(MacroUse { range: start..start, id: used.id });
                }
            }
            match name {
                Some((name, end)) => {
                    self.push(name, Class::Word, from[index].at);
                    index = end;
                    while uses.next_if(|used| used.range.start < end).is_some() {}
                }
                None => {
                    let follows_word =
                        self.tokens.last().is_some_and(|last| last.class == Class::Word);
                    let spaced =
                        from[index].spaced || follows_word && from[index].class != Class::Mark;
                    self.tokens.push(Token { spaced, ..from[index] });
                    index += 1;
                }
            }
            while let Some((_, used)) = open.pop_if(|(end, _)| *end <= index) {
                self.uses[used].range.end = self.tokens.len();
            }
        }
    }

    /// Writes `static const T NAME = value;`. dxc folds what is `const`, so an open macro is not.
    fn declaration(&mut self, id: usize) {
        let (value, start) = (&self.values[&id], self.tokens.len());
        let words = ["static", "const", type_name(&value.ty), value.name];
        for word in words.into_iter().filter(|&word| word != "const" || !value.is_open) {
            self.push(word, Class::Word, value.at);
        }
        self.push("=", Class::Mark, value.at);
        let first = self.tokens.len();
        let is_whole = |used: &MacroUse| value.whole.contains(&used.range);
        self.copy(&value.tokens.all, 0..value.tokens.all.len(), &value.uses, is_whole);
        self.tokens[first].spaced = true;
        self.push(";", Class::Mark, value.at);
        self.tokens[start..].iter_mut().for_each(|token| token.at = value.at);
    }
}

fn type_name(ty: &Type) -> &'static str {
    const NAMES: &str = "bool bool2 bool3 bool4 int int2 int3 int4 uint uint2 uint3 uint4 float float2 float3 float4 \
        float2x2 float2x3 float2x4 float3x2 float3x3 float3x4 float4x2 float4x3 float4x4";
    let name = ty.hlsl();
    NAMES.split_whitespace().find(|known| *known == name).unwrap_or(Scalar::Float.name())
}

impl<'a> Resolved<'a> {
    /// Declares each macro as early as the globals that it reads allow. `free` are the uses that a
    /// variable could replace. Returns each definition's item.
    pub(super) fn declare(
        &mut self,
        values: &ValueMacros<'a>,
        free: &[MacroUse],
    ) -> Result<HashMap<usize, ItemId>, Refusal> {
        if values.is_empty() {
            return Ok(HashMap::new());
        }
        let end_of = |&item: &ItemId| self.parsed.chunks[self.parsed.syntax[item].chunk].range.end;
        let places: HashMap<usize, usize> = values
            .iter()
            .map(|(&id, value)| (id, value.globals.iter().map(end_of).max().unwrap_or(0)))
            .collect();
        // A macro has more uses within it than any that it is made from, so this order declares those first.
        let mut order: Vec<usize> = values.keys().copied().collect();
        order.sort_by_key(|id| (places[id], values[id].uses.len()));
        let is_free = |used: &MacroUse| {
            places[&used.id] <= used.range.start
                && MacroUse::starting_in(free, used.range.clone()).any(|other| other == used)
        };

        let mut events: Vec<(usize, Event)> =
            order.into_iter().map(|id| (places[&id], Event::Macro(id))).collect();
        let files = self.tokens.file_starts.iter().enumerate();
        events.extend(files.map(|(file, &start)| (start, Event::File(file))));
        events.sort_by_key(|&(place, event)| (place, matches!(event, Event::Macro(_))));
        let mut copy = TokenWriter { values, tokens: Vec::new(), uses: Vec::new() };
        let (mut file_starts, mut cursor) = (self.tokens.file_starts.clone(), 0);
        for (place, event) in events {
            copy.copy(&self.tokens.all, cursor..place, &self.uses, is_free);
            cursor = place;
            match event {
                Event::Macro(id) => copy.declaration(id),
                Event::File(file) => file_starts[file] = copy.tokens.len(),
            }
        }
        copy.copy(&self.tokens.all, cursor..self.tokens.all.len(), &self.uses, is_free);
        self.uses = copy.uses;
        self.tokens = Tokens::new(copy.tokens, file_starts)?;
        self.parsed = declarations::parse(&self.tokens);

        let named: HashMap<&str, usize> =
            values.iter().map(|(&id, value)| (value.name, id)).collect();
        let mut items = HashMap::new();
        for (item, declared) in self.parsed.items.iter_mut().enumerate() {
            if let (Some(&id), Kind::Global(global)) =
                (named.get(declared.name.as_str()), &mut declared.kind)
            {
                global.storage = Storage::Const;
                // The macro's comment stands above its `#ifndef`, so the item starts there.
                declared.first_line =
                    values[&id].guard.map_or(declared.first_line, |guard| guard.at.line);
                items.insert(id, item);
                self.fates.kept.insert(item);
                self.fates.open.extend(values[&id].is_open.then_some(item));
            }
        }
        Ok(items)
    }
}

/// What happens between two of the library's tokens.
#[derive(Clone, Copy)]
enum Event {
    /// The definition with that index is declared.
    Macro(usize),
    /// The file with that index is first entered.
    File(usize),
}
