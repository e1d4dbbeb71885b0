//! Works out an array's length, if it is made of integers and the names of integer constants.

use std::ops::Range;

use model::source::{Global, ItemId, Kind, Storage};

use super::{Meaning, Resolver, Site, TemplateValue};
use crate::tokens::integer;
use crate::written::whole_value;

impl Resolver<'_, '_> {
    pub(super) fn length(&self, range: Range<usize>, site: Site) -> Option<u32> {
        self.value(range, site)?.try_into().ok()
    }

    /// Puts its value in the place of each name, and folds what that gives. Casts are left out.
    pub(super) fn value(&self, range: Range<usize>, site: Site) -> Option<i64> {
        let (tokens, mut text, mut next) = (self.tokens, String::new(), range.start);
        let is_whole = |index| matches!(tokens.text(index), "int" | "uint");
        while next < range.end {
            let (start, word) = (next, tokens.text(next));
            next += 1;
            text.extend(tokens.all[start].spaced.then_some(' '));
            match (word, site.argument(word)) {
                ("(", _) if is_whole(next) && tokens.text(next + 1) == ")" => next += 2,
                ("int" | "uint", _) => {}
                // Its result depends on whether the operand is signed, which is not kept.
                ("~", _) => return None,
                (_, Some(TemplateValue::Number(value))) => text += &format!("({})", (*value)?),
                _ if let Some(value) = integer(word).or(self.capacities.get(word).copied()) => {
                    text += &format!("({value})")
                }
                _ if tokens.is_word(start) || word == "::" => {
                    let (Meaning::Item(id), end) = self.look_up(start, site)? else { return None };
                    text += &format!("({})", self.constant(id, site)?);
                    next = end;
                }
                _ => text += word,
            }
        }
        whole_value(&text)
    }

    fn constant(&self, id: ItemId, site: Site) -> Option<i64> {
        let (tokens, item) = (self.tokens, &self.parsed.items[id]);
        let site = self.entering(site, &item.scope);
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
