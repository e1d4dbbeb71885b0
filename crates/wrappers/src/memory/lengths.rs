//! Works out an array's length, if it is made of integers and the names of integer constants.

use std::ops::Range;

use model::source::{Global, ItemId, Kind, Storage};

use super::{Meaning, Resolver, Site, TemplateValue};
use crate::tokens::integer;

/// The binary operators, from the loosest to the tightest. `<` and `>` stand for shifts, which are two tokens.
const OPERATORS: [&[&str]; 6] =
    [&["|"], &["^"], &["&"], &["<", ">"], &["+", "-"], &["*", "/", "%"]];

impl Resolver<'_, '_> {
    pub(super) fn length(&self, range: Range<usize>, site: Site) -> Option<u32> {
        self.value(range, site)?.try_into().ok()
    }

    pub(super) fn value(&self, range: Range<usize>, site: Site) -> Option<i64> {
        let mut index = range.start;
        self.operation(&mut index, range.end, 0, site).filter(|_| index == range.end)
    }

    fn operation(&self, index: &mut usize, end: usize, level: usize, site: Site) -> Option<i64> {
        let Some(operators) = OPERATORS.get(level) else { return self.operand(index, end, site) };
        let mut left = self.operation(index, end, level + 1, site)?;
        while let operator = self.tokens.text(*index)
            && *index < end
            && operators.contains(&operator)
        {
            let is_shift = matches!(operator, "<" | ">");
            if is_shift && self.tokens.text(*index + 1) != operator {
                return None;
            }
            *index += 1 + usize::from(is_shift);
            let right = self.operation(index, end, level + 1, site)?;
            left = match operator {
                "|" => left | right,
                "^" => left ^ right,
                "&" => left & right,
                "<" => left.checked_shl(right.try_into().ok()?)?,
                ">" => left.checked_shr(right.try_into().ok()?)?,
                "+" => left.checked_add(right)?,
                "-" => left.checked_sub(right)?,
                "*" => left.checked_mul(right)?,
                "/" => left.checked_div(right)?,
                _ => left.checked_rem(right)?,
            };
        }
        Some(left)
    }

    fn operand(&self, index: &mut usize, end: usize, site: Site) -> Option<i64> {
        let tokens = self.tokens;
        let is_whole = |index| matches!(tokens.text(index), "int" | "uint");
        let mut sign = 1;
        loop {
            match tokens.text(*index) {
                "-" => sign = -sign,
                "(" if is_whole(*index + 1) && tokens.text(*index + 2) == ")" => *index += 2,
                _ if is_whole(*index) => {}
                _ => break,
            }
            *index += 1;
        }
        let (start, word) = (*index, tokens.text(*index));
        *index = Some(tokens.skip(start)).filter(|&after| after <= end)?;
        let value = match (word, site.argument(word)) {
            ("(", _) => self.value(start + 1..*index - 1, site)?,
            (_, Some(TemplateValue::Number(value))) => (*value)?,
            _ if let Some(value) = integer(word).or(self.capacities.get(word).copied()) => {
                value.into()
            }
            _ => {
                let (Meaning::Item(id), after) = self.look_up(start, site)? else { return None };
                *index = after;
                self.constant(id, site)?
            }
        };
        value.checked_mul(sign)
    }

    fn constant(&self, id: ItemId, site: Site) -> Option<i64> {
        let (tokens, item) = (self.tokens, &self.parsed.items[id]);
        let site = site.entering(&item.scope);
        match &item.kind {
            Kind::Global(Global { storage: Storage::Enumerator, .. }) => {
                // Count back to the first enumerator, or to one that has a value.
                for (steps, syntax) in (0..).zip(self.parsed.syntax[..=id].iter().rev()) {
                    if !syntax.body.is_empty() {
                        return self.value(syntax.body.clone(), site)?.checked_add(steps);
                    } else if tokens.before(syntax.name) == "{" {
                        return Some(steps);
                    }
                }
                None
            }
            Kind::Global(Global { ty, .. }) if ty.contains("int") => {
                self.value(self.parsed.syntax[id].body.clone(), site)
            }
            _ => None,
        }
    }
}
