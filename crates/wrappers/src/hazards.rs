//! Side effects that dxc's SPIR-V repeats or misplaces, in ways that the SPIR-V no longer shows.

use std::ops::Range;

use model::Refusal;
use model::source::{Global, ItemId, Kind, Storage};

use crate::Scan;

fn is_swizzle(word: &str) -> bool {
    (2..=4).contains(&word.len())
        && ["xyzw", "rgba"].iter().any(|letters| word.chars().all(|c| letters.contains(c)))
}

impl Scan<'_> {
    /// The functions that must not be compiled, because the result would be wrong.
    pub fn hazards(&self) -> Vec<(ItemId, Refusal)> {
        let tokens = &self.tokens;
        let is_member = |word: &str| {
            self.source.items.iter().any(|item| matches!(&item.kind, Kind::Struct(declared) if declared.members.iter().any(|member| member.name == word)))
        };
        let hazard = |(index, word): (usize, &str)| {
            let problem = (tokens.before(index) == "." && is_swizzle(word))
                .then(|| self.swizzle_problem(index))?
                .filter(|_| !is_member(word))?;
            Some(
                tokens
                    .refusal(index, format!("dxc's SPIR-V is wrong for {problem}"))
                    .with_help("give the side effect a statement of its own"),
            )
        };
        let functions =
            (0..self.source.items.len()).filter(|&id| self.source.items[id].function().is_some());
        functions
            .filter_map(|id| {
                Some((id, tokens.words(self.syntax[id].body.clone()).find_map(hazard)?))
            })
            .collect()
    }

    fn swizzle_problem(&self, swizzle: usize) -> Option<&'static str> {
        let tokens = &self.tokens;
        let mut start = swizzle;
        while tokens.before(start) == "." {
            start = if tokens.before(start - 1) == "]" {
                tokens.subscripted(tokens.partner(start - 2))
            } else {
                start.checked_sub(2)?
            };
        }
        let is_prefixed = start >= 2 && self.is_step(start - 2);
        if is_prefixed
            && !(matches!(tokens.before(start - 2), ";" | "{" | "}" | ")" | "else")
                && matches!(tokens.text(swizzle + 1), ";" | ")"))
        {
            return Some("the value of a prefix `++` or `--` on a swizzle");
        }
        let operator = (swizzle + 1..swizzle + 3)
            .take_while(|&index| {
                tokens.text(index).len() == 1 && "+-*/%&|^<>".contains(tokens.text(index))
            })
            .count();
        let is_comparison = operator == 1 && matches!(tokens.text(swizzle + 1), "<" | ">");
        let is_updated = is_prefixed
            || self.is_step(swizzle + 1)
            || operator > 0 && !is_comparison && tokens.text(swizzle + 1 + operator) == "=";
        let is_output = || {
            let mut open = start;
            while open > 0 && !matches!(tokens.before(open), "(" | "{" | ";") {
                open = tokens.partner(open - 1).min(open - 1);
            }
            matches!(tokens.before(start), "(" | ",")
                && matches!(tokens.text(swizzle + 1), ")" | ",")
                && self.has_outputs(tokens.before(open.wrapping_sub(1)))
        };
        (self.has_side_effect(start..swizzle) && (is_updated || is_output()))
            .then_some("updating a swizzle of an element whose index has a side effect")
    }

    fn is_step(&self, index: usize) -> bool {
        let tokens = &self.tokens;
        matches!(tokens.text(index), "+" | "-")
            && tokens.text(index + 1) == tokens.text(index)
            && !tokens.all[index + 1].spaced
    }

    fn has_outputs(&self, name: &str) -> bool {
        let namesakes = self
            .source
            .items
            .iter()
            .filter(|item| item.name == name)
            .filter_map(|item| item.function());
        matches!(name, "sincos" | "modf" | "frexp")
            || namesakes
                .flat_map(|function| &function.parameters)
                .any(|parameter| parameter.direction.writes())
    }

    /// Whether evaluating the tokens twice could differ from evaluating them once.
    pub(crate) fn has_side_effect(&self, range: Range<usize>) -> bool {
        let tokens = &self.tokens;
        let has_statics = || {
            let is_static = |id: ItemId| match self.source.items[id].kind {
                Kind::Global(Global { storage, .. }) => storage == Storage::Static,
                Kind::Function(_) => tokens
                    .words(self.syntax[id].body.clone())
                    .any(|(index, word)| word == "static" && tokens.text(index + 1) != "const"),
                _ => false,
            };
            (0..self.source.items.len()).any(is_static)
        };
        range.into_iter().any(|index| match (tokens.text(index), tokens.text(index + 1)) {
            ("=", next) => next != "=" && !matches!(tokens.before(index), "=" | "!" | "<" | ">"),
            (name, "(") if tokens.is_word(index) => {
                tokens.before(index) == "."
                    || self.has_outputs(name)
                    || self.declaring.contains_key(name) && has_statics()
            }
            _ => self.is_step(index),
        })
    }
}
