//! Functions whose bodies the consumer supplies.

use model::options::NamePattern;
use model::source::{Function, Item, Kind};

use crate::{Scan, prototypes};

impl Scan<'_> {
    /// Makes each prototype that a pattern names, and that has no definition, a function without code.
    pub fn add_externs(&mut self, patterns: &[NamePattern]) {
        let is_named = |item: &Item| {
            matches!(item.kind, Kind::Prototype(_, None))
                && item.template.is_empty()
                && patterns.iter().any(|pattern| pattern.matches(&item.qualified_name()))
        };
        while let Some(id) = self.source.items.iter().position(is_named) {
            let (kind, syntax) = (&mut self.source.items[id].kind, &mut self.syntax[id]);
            if let Kind::Prototype(function, _) = kind {
                *kind = Kind::Function(Function { is_extern: true, ..std::mem::take(function) });
            }
            // Its `;` stands where a body would.
            syntax.body = syntax.range.end - 1..syntax.range.end;
            // The same prototype may come again.
            prototypes::link(&mut self.source.items, &mut self.syntax);
        }
    }
}
