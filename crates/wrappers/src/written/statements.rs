//! Reads statements, with the comments and blank lines among them.

use model::written::{Case, Form, Note, Statement, Term};

use super::CodeParser;
use crate::heads::{Declarator, Head};

/// Keeps the recursion over a chain of `else if`s within the stack.
const DEPTH_LIMIT: usize = 300;

type Block = Vec<Statement>;

fn add_notes(block: &mut Block, notes: impl IntoIterator<Item = Note>) {
    block.extend(notes.into_iter().map(Statement::Note));
}

/// Adds an expression as a statement. `i++, j++` is two statements.
fn evaluate(term: Term, block: &mut Block) {
    match term.form {
        Form::Binary(",") => term.operands.into_iter().for_each(|operand| evaluate(operand, block)),
        _ => block.push(Statement::Evaluate(term)),
    }
}

impl CodeParser<'_, '_> {
    pub(super) fn statement(&mut self, block: &mut Block) {
        add_notes(block, self.notes_above(self.index));
        let (tokens, start) = (self.tokens, self.index);
        self.index = tokens.skip_squares(start);
        self.operands.inert.push(start..self.index);
        if self.depth >= DEPTH_LIMIT {
            self.index = self.end;
        }
        self.depth += 1;
        match self.peek() {
            "" => {}
            "{" => self.braces(block),
            "if" => self.branch(block),
            "for" | "while" | "do" => self.looped(block),
            "switch" => self.switch(block),
            _ => self.simple(block),
        }
        self.depth -= 1;
    }

    fn braces(&mut self, block: &mut Block) {
        let close = self.tokens.partner(self.index);
        let outer_end = std::mem::replace(&mut self.end, close);
        self.index += 1;
        while self.index < close {
            self.statement(block);
        }
        add_notes(block, self.notes_above(close));
        (self.index, self.end) = (close + 1, outer_end);
    }

    /// Reads a keyword and the term in brackets after it.
    fn header(&mut self) -> Term {
        self.index += 1;
        self.enclosed()
    }

    /// Whether the token is on the line of the one before.
    fn shares_line(&self, index: usize) -> bool {
        self.tokens.at(index) == self.tokens.at(index - 1)
    }

    fn arm(&mut self, block: &mut Block, may_join: bool) {
        if may_join && self.shares_line(self.index) && !matches!(self.peek(), "{" | "if") {
            add_notes(block, [Note::Joined]);
        }
        self.statement(block);
    }

    fn branch(&mut self, block: &mut Block) {
        // In a function that is all on one line, no line is worth keeping together.
        let has_own_line =
            !self.shares_line(self.index - usize::from(self.tokens.before(self.index) == "else"));
        let condition = self.header();
        let (mut then, mut otherwise) = (Vec::new(), Vec::new());
        self.arm(&mut then, has_own_line);
        if self.peek() == "else" {
            let is_bare = self.tokens.before(self.index) != "}";
            for note in self.notes_above(self.index) {
                match note {
                    Note::Beside { .. } if is_bare => then.push(Statement::Note(note)),
                    _ => otherwise.push(Statement::Note(note.on_its_own())),
                }
            }
            let has_own_line = !self.shares_line(self.index);
            self.index += 1;
            self.arm(&mut otherwise, has_own_line);
        }
        block.push(Statement::If { condition, then, otherwise });
    }

    fn looped(&mut self, block: &mut Block) {
        let (mut start, mut condition, mut step, mut body) = Default::default();
        match self.peek() {
            "while" => {
                condition = Some(self.header());
                self.statement(&mut body);
            }
            "do" => {
                self.index += 1;
                self.statement(&mut body);
                condition = Some(self.header());
                self.eat(";");
            }
            _ => {
                let close = self.tokens.partner(self.index + 1);
                self.index += 2;
                self.clause(self.tokens.find(self.index..close, &[";"]), &mut start);
                let stop = self.tokens.find(self.index..close, &[";"]);
                if self.index < stop {
                    condition = Some(self.term_until(stop));
                }
                self.eat(";");
                self.clause(close, &mut step);
                self.statement(&mut body);
            }
        }
        block.push(Statement::Loop { start, condition, step, body });
    }

    fn switch(&mut self, block: &mut Block) {
        let selector = self.header();
        if self.peek() != "{" {
            return self.statement(block);
        }
        let close = self.tokens.partner(self.index);
        let outer_end = std::mem::replace(&mut self.end, close);
        self.index += 1;
        let mut cases = vec![Case::default()];
        while self.index < close {
            if matches!(self.peek(), "case" | "default") {
                self.label(&mut cases);
            } else if let Some(case) = cases.last_mut() {
                self.statement(&mut case.body);
            }
        }
        if let Some(case) = cases.last_mut() {
            add_notes(&mut case.body, self.notes_above(close));
        }
        (self.index, self.end) = (close + 1, outer_end);
        block.push(Statement::Switch { selector, cases });
    }

    fn label(&mut self, cases: &mut Vec<Case>) {
        let mut notes = self.notes_above(self.index);
        if let Some(previous) = cases.last_mut().filter(|case| !case.body.is_empty()) {
            let beside =
                notes.iter().take_while(|note| matches!(note, Note::Beside { .. })).count();
            add_notes(&mut previous.body, notes.drain(..beside));
            cases.push(Case::default());
        }
        let colon = self.tokens.find(self.index..self.end, &[":"]);
        self.operands.fixed.push(self.index..colon);
        let label = self.eat("case").then(|| self.term_until(colon));
        self.index = colon + 1;
        if let Some(case) = cases.last_mut() {
            case.notes.extend(notes.iter().map(Note::on_its_own));
            case.labels.push(label);
        }
    }

    /// Reads a statement that ends at a `;`.
    fn simple(&mut self, block: &mut Block) {
        let stop = self.tokens.find(self.index..self.end, &[";"]);
        match self.peek() {
            "return" => {
                self.index += 1;
                block.push(Statement::Return((self.index < stop).then(|| self.term_until(stop))));
            }
            "break" => block.push(Statement::Break),
            "continue" => block.push(Statement::Continue),
            "discard" => block.push(Statement::Discard),
            "struct" | "class" | "enum" | "typedef" | "using" => {}
            _ => self.clause(stop, block),
        }
        self.index = stop + 1;
        // The statement keeps the comments within it that no operand took. Its last line may have
        // one beside it.
        let last = self.tokens.at(stop.saturating_sub(2));
        add_notes(block, self.notes.comments_above(last, self.tokens.at(stop)));
    }

    /// Reads declarations or expressions up to `stop`, and goes past it.
    fn clause(&mut self, stop: usize, block: &mut Block) {
        let tokens = self.tokens;
        let after_type = match tokens.text(self.index + 1) {
            "<" if tokens.text(self.index).starts_with("Texture") => {
                tokens.skip_angles(self.index + 1, stop)
            }
            _ => self.after_name(self.index),
        };
        let declares =
            tokens.is_word(self.index) && tokens.is_word(after_type) && after_type < stop;
        match declares.then(|| Head::read(tokens, self.index..stop)).flatten() {
            Some(head) => self.declarators(head.name, stop, block),
            None if self.index < stop => evaluate(self.term_until(stop), block),
            None => {}
        }
        self.index = stop + 1;
    }

    fn declarators(&mut self, first: usize, stop: usize, block: &mut Block) {
        for Declarator { name, initialiser, .. } in Declarator::list(self.tokens, first, stop) {
            add_notes(block, self.notes_above(name));
            if self.tokens.before(name) == "," && self.shares_line(name) {
                add_notes(block, [Note::Joined]);
            }
            self.operands.inert.push(name..name + 1);
            let value = initialiser.map(|range| {
                self.index = range.start;
                self.term_until(range.end)
            });
            block.push(Statement::Declare { name: self.tokens.text(name).to_owned(), value });
        }
    }
}
