//! Reads code as its author wrote it. See [`model::written`].
//!
//! dxc judges the code, so nothing here is an error: what cannot be read is passed over.

mod notes;
mod statements;
mod terms;

use std::collections::HashSet;
use std::ops::Range;

use model::source::{Item, ItemId, Kind, Storage};
use model::written::{Note, Statement, Term, Wide, Written};
use rayon::prelude::*;

use crate::comments::Line;
use crate::syntax::Syntax;
use crate::tokens::{Preprocessed, Tokens};
use notes::Notes;
pub(crate) use terms::builtin_type;

/// The tokens to which one use of a macro was expanded.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MacroUse {
    pub range: Range<usize>,
    /// The value for [`Term::macro_item`]: the macro's item, or its definition's index until it has an item.
    pub id: ItemId,
}

impl MacroUse {
    /// Yields those of the sorted `uses` whose first token lies in the range.
    pub fn starting_in(uses: &[MacroUse], range: Range<usize>) -> impl Iterator<Item = &MacroUse> {
        let first = uses.partition_point(|used| used.range.start < range.start);
        uses[first..].iter().take_while(move |used| used.range.start < range.end)
    }

    /// This use in another list of tokens, in which the token at `from` has the index `to`.
    pub fn moved(&self, from: usize, to: usize) -> MacroUse {
        MacroUse { range: self.range.start + to - from..self.range.end + to - from, id: self.id }
    }
}

/// Reads items as they were written. It holds what is the same for all of a library's code.
#[derive(Clone, Copy)]
pub(crate) struct WrittenReader<'r, 'a> {
    pub tokens: &'r Tokens<'a>,
    pub files: &'r [Vec<Line>],
    pub templates: &'r HashSet<String>,
    /// The uses of macros, sorted by their starts. A use comes before those within it.
    pub uses: &'r [MacroUse],
}

/// Where code would be as valid with a variable as with a constant.
#[derive(Default)]
pub(crate) struct OperandRanges {
    /// The tokens of each name and each use of a macro that is a whole term.
    pub whole: Vec<Range<usize>>,
    /// The tokens where only a constant will do: `case` labels, enumerators' values and texture offsets.
    pub fixed: Vec<Range<usize>>,
    /// Tokens that need no value at all: attributes, and the names in declarations.
    pub inert: Vec<Range<usize>>,
}

struct CodeParser<'p, 'a> {
    reader: WrittenReader<'p, 'a>,
    tokens: &'p Tokens<'a>,
    notes: Notes<'p>,
    operands: &'p mut OperandRanges,
    /// The next token, and the one at which to stop.
    index: usize,
    end: usize,
    depth: usize,
}

impl<'r, 'a> WrittenReader<'r, 'a> {
    fn parser<'p>(&self, range: Range<usize>, operands: &'p mut OperandRanges) -> CodeParser<'p, 'a>
    where
        'r: 'p,
    {
        let (tokens, notes) = (self.tokens, Notes::new(self.files, self.tokens.at(range.start)));
        CodeParser {
            reader: *self,
            tokens,
            notes,
            operands,
            index: range.start,
            end: range.end,
            depth: 0,
        }
    }

    /// The code of each item. A function's comment gains those on its parameters.
    pub fn library(&self, items: &mut [Item], syntax: &[Syntax]) -> Vec<Written> {
        let read = |(item, syntax)| self.item(item, syntax, &mut OperandRanges::default());
        let mut written: Vec<Written> = items.par_iter().zip(syntax).map(read).collect();
        for (item, syntax) in items.iter_mut().zip(syntax) {
            let (above, trailing) = (&mut item.comments.above, &mut item.comments.trailing);
            match &item.kind {
                Kind::Function(_) => {
                    for comment in self.comments_between(syntax.name, syntax.body.start) {
                        above.extend((!above.is_empty()).then_some('\n'));
                        above.push_str(&comment);
                    }
                }
                Kind::Global(global) if global.storage == Storage::Enumerator => {}
                // A comment may stand beside a table's last row, with the closing brace on the next line.
                Kind::Global(_) if trailing.is_empty() && syntax.body.len() > 2 => {
                    let closing = self
                        .comments_between(self.last_operand(syntax.body.clone()), syntax.body.end);
                    *trailing = closing.join(" ").replace('\n', " ");
                }
                _ => {}
            }
        }
        for (id, item) in items.iter().enumerate() {
            if let Kind::Prototype(_, Some(definition)) = item.kind {
                let given = written[id].defaults.clone();
                for (default, term) in written[definition].defaults.iter_mut().zip(given) {
                    *default = default.take().or(term);
                }
            }
        }
        written
    }

    pub fn item(&self, item: &Item, syntax: &Syntax, operands: &mut OperandRanges) -> Written {
        let mut body = Vec::new();
        match &item.kind {
            Kind::Function(_) => {
                let size = crate::kernels::numthreads(self.tokens, syntax);
                body.extend(size.map(|size| Statement::Evaluate(self.term(size, operands))));
                self.parser(syntax.body.clone(), operands).statement(&mut body)
            }
            Kind::Global(global) if !syntax.body.is_empty() => {
                if global.storage == Storage::Enumerator {
                    operands.fixed.push(syntax.body.clone());
                }
                body.push(Statement::Return(Some(self.term(syntax.body.clone(), operands))));
            }
            _ => {}
        }
        let defaults = syntax.defaults.iter().cloned();
        let defaults = defaults.map(|range| Some(self.term(range?, operands))).collect();
        Written { body, defaults }
    }

    fn term(&self, range: Range<usize>, operands: &mut OperandRanges) -> Term {
        self.parser(range.clone(), operands).term_until(range.end)
    }

    /// Reads tokens that stand in no file, such as a macro's value.
    pub fn apart(tokens: &Tokens, uses: &[MacroUse], operands: &mut OperandRanges) -> Term {
        WrittenReader { tokens, files: &[], templates: &HashSet::new(), uses }
            .term(0..tokens.all.len(), operands)
    }

    /// The last token of the range that is not a closing bracket or a comma.
    fn last_operand(&self, range: Range<usize>) -> usize {
        let start = range.start;
        range
            .rev()
            .find(|&index| !matches!(self.tokens.text(index), "}" | ")" | ","))
            .unwrap_or(start)
    }

    /// The comments from one token's line to the line before another's.
    fn comments_between(&self, first: usize, last: usize) -> Vec<String> {
        let (first, last) = (self.tokens.at(first), self.tokens.at(last));
        let mut comments = Vec::new();
        for note in Notes::new(self.files, first).above(first, last) {
            if let Note::Comment(text) | Note::Beside { text, .. } = note {
                comments.push(text);
            }
        }
        comments
    }
}

impl<'a> CodeParser<'_, 'a> {
    fn peek(&self) -> &'a str {
        if self.index < self.end { self.tokens.text(self.index) } else { "" }
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek() == text;
        self.index += usize::from(is_next);
        is_next
    }

    /// The notes above a token's line that have not been read yet.
    fn notes_above(&mut self, index: usize) -> Vec<Note> {
        self.notes.above(self.tokens.at(index.saturating_sub(1)), self.tokens.at(index))
    }
}

/// Reads a text that stands in no file as one term.
pub(crate) fn term_of(text: &str) -> Option<Term> {
    let tokens = Preprocessed::new(text, "").into_tokens().ok()?;
    Some(WrittenReader::apart(&tokens, &[], &mut OperandRanges::default()))
}

/// The value of a text that is made of whole numbers without a suffix, such as `(4 + 1) * 8`.
pub(crate) fn whole_value(text: &str) -> Option<i64> {
    if let Wide::Whole(value) = term_of(text)?.fold()? { Some(value) } else { None }
}

#[cfg(test)]
mod tests;
