//! An expression in a target's words, with the parentheses that meaning or clarity needs, and
//! wrapped where it is long.

use std::borrow::Cow;

use model::written::Note;

use super::{INDENT, WHOLE_WIDTH, WIDTH, add_note, column};
use crate::{BinaryOp, Wording};

#[derive(Clone, Debug)]
pub enum Phrase<'p> {
    Name(&'p str),
    /// A literal, which may start with a minus.
    Number(String),
    /// A call. With no name and one argument, it is a pair of parentheses that the target insists on.
    Call(Cow<'p, str>, Vec<Phrase<'p>>),
    /// A phrase and then a member or an index, whose own text is never broken across lines.
    Suffix(Box<Phrase<'p>>, String),
    Prefix(&'static str, Box<Phrase<'p>>),
    Binary(BinaryOp, Box<Phrase<'p>>, Box<Phrase<'p>>),
    Ternary(Box<[Phrase<'p>; 3]>),
    /// An operand that starts a line, after these comments.
    NewLine(Vec<Note>, Box<Phrase<'p>>),
}

/// Text being written. With an indent, lines may be broken and carry on at that indent.
struct Page<'p> {
    text: &'p mut String,
    indent: Option<usize>,
}

impl Phrase<'_> {
    /// The phrase for an [`crate::Expr::Worded`], given that of the expression within.
    pub fn worded(self, wording: &Wording) -> Self {
        match (self, wording) {
            (Phrase::Number(own), Wording::Digits(digits))
                if own.starts_with(|c: char| c == '-' || c.is_ascii_digit()) =>
            {
                let suffix = own.trim_end_matches(['u', 'i', 'f']).len();
                Phrase::Number(format!("{digits}{}", &own[suffix..]))
            }
            (Phrase::Number(own), Wording::Remark(source)) => {
                Phrase::Number(format!("{own} /* {source} */"))
            }
            (phrase, Wording::NewLine(notes)) => Phrase::NewLine(notes.clone(), Box::new(phrase)),
            (phrase, _) => phrase,
        }
    }

    /// Whether the author broke a line within the phrase.
    fn is_broken(&self) -> bool {
        match self {
            Phrase::Name(_) | Phrase::Number(_) => false,
            Phrase::NewLine(..) => true,
            Phrase::Call(_, arguments) => arguments.iter().any(Phrase::is_broken),
            Phrase::Suffix(inner, _) | Phrase::Prefix(_, inner) => inner.is_broken(),
            Phrase::Binary(_, left, right) => right.is_broken() || left.is_broken(),
            Phrase::Ternary(operands) => operands.iter().any(Phrase::is_broken),
        }
    }

    pub fn within_line(&self) -> &Self {
        if let Phrase::NewLine(_, inner) = self { inner.within_line() } else { self }
    }

    pub fn flat(&self) -> String {
        let mut text = String::new();
        Page { text: &mut text, indent: None }.write(self, 0);
        text
    }

    /// The phrase on one line, in parentheses if an operator beside it could take it apart.
    pub fn as_operand(&self) -> String {
        if self.is_atom() { self.flat() } else { format!("({})", self.flat()) }
    }

    /// Indented lines that hold `before`, the phrase and `after`.
    pub fn between(&self, before: &str, after: &str, indent: usize) -> String {
        let mut text = String::new();
        if let Phrase::NewLine(notes, _) = self {
            notes.iter().for_each(|note| add_note(&mut text, &note.on_its_own(), indent));
        }
        text += &(" ".repeat(indent) + before);
        let flat = self.flat();
        if !self.within_line().is_broken()
            && column(&text) + flat.len() + after.len() <= WHOLE_WIDTH
        {
            return text + &flat + after;
        }
        Page { text: &mut text, indent: Some(indent) }.operand(self, false, after.len());
        text + after
    }

    /// The operands of each `?:` in a chain such as `a ? x : b ? y : z`.
    fn choices(&self) -> impl Iterator<Item = &[Self; 3]> {
        std::iter::successors(self.choice(), |[_, _, otherwise]| otherwise.choice())
    }

    fn choice(&self) -> Option<&[Self; 3]> {
        if let Phrase::Ternary(operands) = self.within_line() { Some(operands) } else { None }
    }

    fn is_atom(&self) -> bool {
        match self.within_line() {
            Phrase::Number(digits) => !digits.starts_with('-'),
            other => !matches!(other, Phrase::Prefix(..) | Phrase::Binary(..) | Phrase::Ternary(_)),
        }
    }

    fn needs_parentheses(&self, around: BinaryOp, is_right: bool) -> bool {
        let &Phrase::Binary(own, ..) = self.within_line() else {
            return matches!(self.within_line(), Phrase::Ternary(_));
        };
        // Floating-point operations do not associate, so a right operand keeps its grouping.
        let is_needed = own.precedence() < around.precedence()
            || own.precedence() == around.precedence() && is_right;
        // Few readers know these precedences by heart.
        let is_unclear = own != around
            && (around.is_bitwise() || around.is_logical() && own.is_logical())
            || around.is_comparison() && (own.is_comparison() || own.is_shift());
        is_needed || is_unclear
    }
}

impl Page<'_> {
    fn indented(&mut self, indent: Option<usize>) -> Page<'_> {
        Page { text: self.text, indent }
    }

    /// Starts the line on which `next` is to be written.
    fn new_line(&mut self, indent: usize, next: &Phrase) {
        self.text.push('\n');
        if let Phrase::NewLine(notes, _) = next {
            notes.iter().for_each(|note| add_note(self.text, note, indent));
        }
        self.text.extend(std::iter::repeat_n(' ', indent));
    }

    /// Writes on one line if that leaves `reserve` columns free, else broken a level further in.
    fn operand(&mut self, phrase: &Phrase, is_enclosed: bool, reserve: usize) {
        let (phrase, reserve) = (phrase.within_line(), reserve + usize::from(is_enclosed));
        self.text.extend(is_enclosed.then_some('('));
        let start = self.text.len();
        self.indented(None).write(phrase, 0);
        if let Some(indent) =
            self.indent.filter(|_| column(self.text) + reserve > WIDTH || phrase.is_broken())
        {
            self.text.truncate(start);
            self.indented(Some(indent + INDENT)).write(phrase, reserve);
        }
        self.text.extend(is_enclosed.then_some(')'));
    }

    /// Writes a space, any operator and an operand, on a new line if they do not fit on this one.
    fn piece(&mut self, op: Option<BinaryOp>, phrase: &Phrase, reserve: usize) {
        let is_enclosed = op.is_some_and(|op| phrase.needs_parentheses(op, true));
        let lead = op.map_or(0, |op| op.symbol().len() + 1);
        let length = || 1 + lead + phrase.flat().len() + 2 * usize::from(is_enclosed);
        match self.indent {
            Some(indent)
                if matches!(phrase, Phrase::NewLine(..))
                    || column(self.text) + length() + reserve > WIDTH =>
            {
                self.new_line(indent, phrase)
            }
            _ => self.text.push(' '),
        }
        if let Some(op) = op {
            self.text.extend([op.symbol(), " "]);
        }
        // While no line has used this indent, the operand's own lines may.
        let line = &self.text[self.text.len() - column(self.text)..];
        match self.indent {
            Some(indent) if line.len() - line.trim_start().len() < indent => {
                self.inner(phrase, is_enclosed, reserve)
            }
            _ => self.operand(phrase, is_enclosed, reserve),
        }
    }

    /// Writes an operand that is nearly all of its expression, and so takes no indent of its own.
    fn inner(&mut self, phrase: &Phrase, is_enclosed: bool, reserve: usize) {
        let indent = self.indent.map(|indent| indent - INDENT);
        self.indented(indent).operand(phrase, is_enclosed, reserve);
    }

    fn write(&mut self, phrase: &Phrase, reserve: usize) {
        match phrase {
            Phrase::NewLine(_, inner) => self.write(inner, reserve),
            Phrase::Name(name) => self.text.push_str(name),
            Phrase::Number(digits) => self.text.push_str(digits),
            Phrase::Call(name, arguments) => self.call(name, arguments, reserve),
            Phrase::Suffix(base, suffix) => {
                let is_enclosed = !base.is_atom() || matches!(**base, Phrase::Number(_));
                self.inner(base, is_enclosed, reserve + suffix.len());
                self.text.push_str(suffix);
            }
            Phrase::Prefix(symbol, operand) => {
                self.text.push_str(symbol);
                self.inner(operand, !operand.is_atom(), reserve);
            }
            Phrase::Binary(op, left, right) => {
                let is_enclosed = left.needs_parentheses(*op, false);
                match **left {
                    // A chain of one precedence shares one indent.
                    Phrase::Binary(inner, ..)
                        if inner.precedence() == op.precedence() && !is_enclosed =>
                    {
                        self.write(left, 0)
                    }
                    _ => self.operand(left, is_enclosed, 0),
                }
                self.piece(Some(*op), right, reserve);
            }
            Phrase::Ternary(_) if self.indent.is_some() && phrase.choices().count() > 2 => {
                self.chain(phrase, reserve)
            }
            Phrase::Ternary(operands) => {
                let [condition, chosen, otherwise] = &**operands;
                self.operand(condition, matches!(condition.within_line(), Phrase::Ternary(_)), 0);
                for (mark, arm) in [("? ", chosen), (": ", otherwise)] {
                    match self.indent {
                        Some(indent) => self.new_line(indent, arm),
                        None => self.text.push(' '),
                    }
                    self.text.push_str(mark);
                    self.operand(arm, matches!(arm.within_line(), Phrase::Ternary(_)), reserve);
                }
            }
        }
    }

    /// Writes a long chain of choices with one on each line, since nesting them would run off the page.
    fn chain(&mut self, phrase: &Phrase, reserve: usize) {
        let indent = self.indent.unwrap_or(0);
        for [condition, chosen, otherwise] in phrase.choices() {
            self.operand(condition, condition.choice().is_some(), 0);
            match chosen {
                Phrase::NewLine(..) => self.new_line(indent + INDENT, chosen),
                _ => self.text.push(' '),
            }
            self.text.push_str("? ");
            self.operand(chosen, chosen.choice().is_some(), 0);
            self.new_line(indent, otherwise);
            self.text.push_str(": ");
            if otherwise.choice().is_none() {
                self.operand(otherwise, false, reserve);
            }
        }
    }

    fn call(&mut self, name: &str, arguments: &[Phrase], reserve: usize) {
        self.text.extend([name, "("]);
        for (index, argument) in arguments.iter().enumerate() {
            let reserve = if index + 1 == arguments.len() { reserve + 1 } else { 1 };
            if arguments.len() == 1 && !matches!(argument, Phrase::NewLine(..)) {
                self.inner(argument, false, reserve);
            } else if index == 0 {
                if let Some(indent) = self.indent {
                    self.new_line(indent, argument);
                }
                self.operand(argument, false, reserve);
            } else {
                self.text.push(',');
                self.piece(None, argument, reserve);
            }
        }
        self.text.push(')');
    }
}
