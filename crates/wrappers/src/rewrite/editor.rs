//! Edits to spans of a shard's text, which may lie inside one another.

use std::collections::HashMap;
use std::ops::Range;

use model::shard::TEMPORARY;

use crate::shard::{OWN_PREFIX, Shard};
use crate::typed::{Node, NodeKind, Type};

/// Returns the node's new text, which must have its type and meaning, or None to leave it.
pub(super) type Rule = fn(&mut Editor, Node) -> Option<String>;

/// A refusal or a warning.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Remark {
    /// The line of the shard, counted from 1.
    pub line: u32,
    pub word: String,
    pub message: String,
    pub help: String,
    pub is_limit: bool,
}

pub(super) struct Edits<'t> {
    text: &'t str,
    /// An insertion has an empty span. Of two edits of one span, the later was made from the earlier.
    edits: Vec<(Range<usize>, String)>,
}

impl Edits<'_> {
    pub fn replace(&mut self, span: Range<usize>, mut new: String) {
        let (old_lines, new_lines) =
            (self.text[span.clone()].matches('\n').count(), new.matches('\n').count());
        if new_lines != old_lines {
            new = new.replace('\n', " ") + &"\n".repeat(old_lines);
        }
        self.edits.push((span, new));
    }

    /// Inserts the text, unless the same text has been inserted there before.
    pub fn insert(&mut self, at: usize, new: &str) {
        let edit = (at..at, new.replace('\n', " "));
        if !self.edits.contains(&edit) {
            self.edits.push(edit);
        }
    }

    /// The span with the edits inside it. An insertion at either end is outside.
    fn apply(&self, span: Range<usize>) -> String {
        let is_inside = |edited: &Range<usize>| match edited.is_empty() {
            true => span.start < edited.start && edited.end < span.end,
            false => span.start <= edited.start && edited.end <= span.end,
        };
        let mut inside: Vec<_> =
            self.edits.iter().filter(|(edited, _)| is_inside(edited)).collect();
        // At one position, insertions come first and keep their order. Then the widest and latest
        // replacement wins.
        inside
            .sort_by_key(|(edited, _)| (edited.start, !edited.is_empty(), usize::MAX - edited.end));
        let (mut text, mut cursor) = (String::new(), span.start);
        for (position, (edited, new)) in inside.iter().enumerate() {
            let is_outdated = !edited.is_empty()
                && inside.get(position + 1).is_some_and(|(next, _)| next == edited);
            if edited.start >= cursor && !is_outdated {
                text.push_str(&self.text[cursor..edited.start]);
                text.push_str(new);
                cursor = edited.end;
            }
        }
        text + &self.text[cursor..span.end]
    }
}

/// One round's view of a whole shard.
pub(super) struct Round<'t> {
    pub root: Node<'t>,
    pub shard: &'t Shard,
    pub is_2018: bool,
    /// Whether the text names a type such as `min16float`.
    pub has_narrow_types: bool,
    number: usize,
    /// The functions outside structs and templates, by name.
    pub functions: HashMap<&'t str, Vec<Node<'t>>>,
    pub edits: Edits<'t>,
    pub refusals: Vec<Remark>,
    pub warnings: Vec<Remark>,
}

impl<'t> Round<'t> {
    pub fn new(
        text: &'t str,
        root: Node<'t>,
        shard: &'t Shard,
        is_2018: bool,
        number: usize,
    ) -> Self {
        let mut functions: HashMap<&str, Vec<Node>> = HashMap::new();
        for node in root.subtree() {
            if let NodeKind::Function(name) = node.kind()
                && node.is_global()
            {
                functions.entry(name).or_default().push(node);
            }
        }
        let edits = Edits { text, edits: Vec::new() };
        let (refusals, warnings) = Default::default();
        let has_narrow_types = text.contains("min1");
        Round {
            root,
            shard,
            is_2018,
            has_narrow_types,
            number,
            functions,
            edits,
            refusals,
            warnings,
        }
    }

    pub fn is_unchanged(&self) -> bool {
        self.edits.edits.is_empty()
    }

    pub fn finish(self) -> String {
        self.edits.apply(0..self.edits.text.len())
    }

    /// The shard as this round found it.
    pub fn text(&self) -> &'t str {
        self.edits.text
    }

    /// The line, counted from 1, that holds this byte of the text.
    pub fn line_at(&self, offset: usize) -> u32 {
        self.text()[..offset].matches('\n').count() as u32 + 1
    }

    /// Whether an array's length stands in for a capacity.
    pub fn is_capacity(&self, length: u64) -> bool {
        self.shard.plan.sentinels.values().any(|&sentinel| u64::from(sentinel) == length)
    }

    pub fn refuse(&mut self, at: Node, message: impl Into<String>, help: &str) {
        self.refusals.push(self.remark(at, message.into(), help));
    }

    pub fn refuse_at_limit(&mut self, at: Node, message: String, help: &str) {
        self.refusals.push(Remark { is_limit: true, ..self.remark(at, message, help) });
    }

    pub fn warn(&mut self, at: Node, message: impl Into<String>, help: &str) {
        self.warnings.push(self.remark(at, message.into(), help));
    }

    fn remark(&self, at: Node, message: String, help: &str) -> Remark {
        let line = self.line_at(at.span().start);
        let word = model::source::words(at.source()).next().unwrap_or("");
        let word = word.trim_start_matches(OWN_PREFIX).to_owned();
        Remark { line, word, message, help: help.to_owned(), is_limit: false }
    }
}

/// The edits to one body, initialiser or default argument.
pub(super) struct Editor<'m, 't> {
    pub round: &'m mut Round<'t>,
    code: Node<'t>,
    edits: Edits<'t>,
    temporaries: usize,
}

impl<'m, 't> Editor<'m, 't> {
    pub fn new(round: &'m mut Round<'t>, code: Node<'t>) -> Self {
        let edits = Edits { text: round.edits.text, edits: Vec::new() };
        Editor { round, code, edits, temporaries: 0 }
    }

    pub fn replace(&mut self, span: Range<usize>, new: String) {
        self.edits.replace(span, new);
    }

    /// The node's text, with the edits made so far.
    pub fn text(&self, node: Node) -> String {
        self.edits.apply(node.span())
    }

    pub fn text_of(&self, span: Range<usize>) -> String {
        self.edits.apply(span)
    }

    /// The node's value as an operand that can stand anywhere, with its implicit conversions spelled.
    pub fn operand(&self, node: Node) -> String {
        match node.ty() == node.written().ty() {
            true => format!("({})", self.text(node)),
            false => self.cast(node, node.ty()),
        }
    }

    pub fn cast(&self, node: Node, ty: &Type) -> String {
        format!("(({ty})({}))", self.text(node))
    }

    /// Declares a variable for the expression `user` to use, and returns its name.
    pub fn temporary(&mut self, user: Node, ty: &Type) -> String {
        self.initialised_temporary(user, ty, "")
    }

    /// Declares a temporary with an initialiser such as ` = {1, 2}`. Its value must not depend on
    /// when it is evaluated, since the declaration stands before the whole statement.
    pub fn initialised_temporary(&mut self, user: Node, ty: &Type, initialiser: &str) -> String {
        self.temporaries += 1;
        let (number, code) = (self.round.number, self.code.span().start);
        let name = format!("{TEMPORARY}{number}_{code}_{}", self.temporaries);
        let declaration = ty.declare(&name) + initialiser;
        if self.code.kind() == NodeKind::Block {
            // In a `switch`, a jump could pass over the declaration.
            let is_statement = |node: &Node| {
                node.parent().kind() == NodeKind::Block
                    && node.parent().parent().kind() != NodeKind::Switch
            };
            let statement = user.outwards().find(is_statement).unwrap_or(user);
            self.edits.insert(statement.span().start, &format!("{declaration}; "));
        } else if self.code.parent().is_variable() {
            self.round.edits.insert(user.global().span().start, &format!("static {declaration}; "));
        } else {
            let message = "dxc's SPIR-V is wrong for this default argument";
            self.round.refuse(user, message, "work the value out in a function, and call that");
        }
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_is_made_from_those_inside_it_and_lines_are_kept() {
        let mut edits = Edits { text: "{ a +\nb; c; }", edits: Vec::new() };
        edits.replace(6..7, "B".into());
        edits.insert(2, "int t; ");
        assert_eq!(edits.apply(2..7), "a +\nB");
        edits.replace(2..7, format!("{}, {}", edits.apply(6..7), edits.apply(2..3)));
        edits.replace(2..7, format!("({})", edits.apply(2..7)));
        assert_eq!(edits.apply(0..13), "{ int t; (B, a\n); c; }");
    }
}
