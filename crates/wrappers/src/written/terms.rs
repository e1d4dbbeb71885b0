//! Reads expressions.

use model::written::{Form, Term};
use model::{Scalar, Type};

use super::{CodeParser, MacroUse};
use crate::tokens::Class;

/// Keeps the recursion over a term within the stack.
const DEPTH_LIMIT: usize = 400;

const COMMA: u8 = 1;
const ASSIGNMENT: u8 = 2;
/// Each operator with how tightly it binds. One that starts like another comes before it.
#[rustfmt::skip]
const OPERATORS: [(&str, u8); 31] = [
    ("<<=", 2), (">>=", 2), ("+=", 2), ("-=", 2), ("*=", 2), ("/=", 2), ("%=", 2), ("&=", 2), ("|=", 2), ("^=", 2),
    ("||", 3), ("&&", 4), ("==", 8), ("!=", 8), ("<=", 9), (">=", 9), ("<<", 10), (">>", 10),
    (",", COMMA), ("=", ASSIGNMENT), ("?", ASSIGNMENT), ("|", 5), ("^", 6), ("&", 7), ("<", 9), (">", 9),
    ("+", 11), ("-", 11), ("*", 12), ("/", 12), ("%", 12),
];

/// The scalar, vector or float matrix that has this name in HLSL, where its numbers take 32 bits.
pub(crate) fn builtin_type(name: &str) -> Option<Type> {
    let stem = name.trim_end_matches(['1', '2', '3', '4', 'x']);
    let scalar = match stem {
        "float" | "half" | "min16float" => Scalar::Float,
        "int" | "min16int" => Scalar::Int,
        "uint" | "min16uint" => Scalar::Uint,
        "bool" => Scalar::Bool,
        _ => return None,
    };
    match name.as_bytes()[stem.len()..] {
        [] => Some(Type::Scalar(scalar)),
        [width @ b'2'..=b'4'] => Some(Type::Vector(scalar, width - b'0')),
        [rows @ b'2'..=b'4', b'x', columns @ b'2'..=b'4'] if scalar == Scalar::Float => {
            Some(Type::Matrix { rows: rows - b'0', columns: columns - b'0' })
        }
        _ => None,
    }
}

/// How many arguments a texture's method takes before its offset.
fn arguments_before_offset(method: &str) -> Option<usize> {
    match method {
        "Load" => Some(1),
        "SampleGrad" => Some(4),
        "Sample" => Some(2),
        _ if method.starts_with("Sample") || method.starts_with("GatherCmp") => Some(3),
        _ if method.starts_with("Gather") => Some(2),
        _ => None,
    }
}

impl CodeParser<'_, '_> {
    /// Reads all the tokens up to `end` as one term.
    pub(super) fn term_until(&mut self, end: usize) -> Term {
        let (outer_end, depth, found) = (self.end, self.depth, self.operands.whole.len());
        self.end = end.min(outer_end);
        let term = self.binary(COMMA).filter(|_| self.index == self.end);
        (self.index, self.end, self.depth) = (self.end, outer_end, depth);
        term.unwrap_or_else(|| {
            self.operands.whole.truncate(found);
            Term::new(Form::Unread, Vec::new())
        })
    }

    /// Reads the term in the brackets that open here.
    pub(super) fn enclosed(&mut self) -> Term {
        let close = self.tokens.partner(self.index);
        self.index += 1;
        let term = self.term_until(close.max(self.index));
        self.index = close + 1;
        term
    }

    /// Whether the symbol comes next. Each of its characters is a token, with no space between them.
    fn is_at(&self, symbol: &str) -> bool {
        symbol.bytes().enumerate().all(|(offset, byte)| {
            let token = self.tokens.all[..self.end].get(self.index + offset);
            token.is_some_and(|token| {
                token.text.as_bytes() == [byte] && !(token.spaced && offset > 0)
            })
        })
    }

    fn eat_symbol(&mut self, symbols: &[&'static str]) -> Option<&'static str> {
        let symbol = *symbols.iter().find(|symbol| self.is_at(symbol))?;
        self.index += symbol.len();
        Some(symbol)
    }

    fn descend(&mut self) -> Option<()> {
        self.depth += 1;
        (self.depth < DEPTH_LIMIT).then_some(())
    }

    /// Gives the term that ends here the macro that made exactly its tokens, if one did.
    fn finish(&mut self, start: usize, mut term: Term) -> Term {
        let mut starting = MacroUse::starting_in(self.reader.uses, start..start + 1);
        if let Some(used) = starting.find(|used| used.range.end == self.index) {
            term.macro_item = Some(used.id);
            self.operands.whole.push(used.range.clone());
        }
        term
    }

    /// Reads an operand, and notes any line break between it and the token before `lead`, its operator.
    fn operand(&mut self, lead: usize, lowest: u8) -> Option<Term> {
        let (previous, at) = (self.tokens.at(lead - 1), self.tokens.at(self.index));
        let starts_line = previous != at;
        let new_line = starts_line.then(|| self.notes.comments_above(previous, at));
        Some(Term { new_line, ..self.binary(lowest)? })
    }

    fn binary(&mut self, lowest: u8) -> Option<Term> {
        let (start, depth) = (self.index, self.depth);
        let mut left = self.prefixed()?;
        while self.index < self.end
            && let Some(&(symbol, level)) = OPERATORS.iter().find(|entry| self.is_at(entry.0))
            && level >= lowest
        {
            self.descend()?;
            let lead = self.index;
            self.index += symbol.len();
            let term = if symbol == "?" {
                let chosen = self.operand(lead, COMMA)?;
                self.eat(":").then_some(())?;
                Term::new(Form::Choice, vec![left, chosen, self.operand(self.index - 1, level)?])
            } else {
                // Assignments group to the right.
                let right = self.operand(lead, level + u8::from(level != ASSIGNMENT))?;
                Term::new(Form::Binary(symbol), vec![left, right])
            };
            left = self.finish(start, term);
        }
        self.depth = depth;
        Some(left)
    }

    fn prefixed(&mut self) -> Option<Term> {
        let start = self.index;
        self.descend()?;
        let form = match self.eat_symbol(&["++", "--", "+", "-", "!", "~"]) {
            Some(symbol) => Form::Prefix(symbol),
            None if let Some(cast) = self.cast() => cast,
            None => return self.postfixed(),
        };
        let term = Term::new(form, vec![self.prefixed()?]);
        Some(self.finish(start, term))
    }

    /// Reads the `(T)` of a cast.
    fn cast(&mut self) -> Option<Form> {
        let (tokens, open) = (self.tokens, self.index);
        if self.peek() != "(" || !tokens.is_word(open + 1) {
            return None;
        }
        let close = tokens.partner(open);
        let mut after = open + 1;
        while tokens.is_word(after) {
            after = self.after_name(after);
        }
        let builtin = builtin_type(tokens.before(close));
        let starts_operand =
            tokens.all[..self.end].get(close + 1).is_some_and(|next| match next.text {
                "(" | "~" => true,
                "!" => tokens.text(close + 2) != "=",
                "+" | "-" => builtin.is_some(),
                _ => next.class != Class::Mark,
            });
        if tokens.skip_squares(after) != close || !starts_operand {
            return None;
        }
        self.index = close + 1;
        Some(Form::Cast(builtin))
    }

    /// The index after a name with its scopes and template arguments.
    pub(super) fn after_name(&self, mut index: usize) -> usize {
        let tokens = self.tokens;
        loop {
            let name = tokens.text(index);
            index += 1;
            let is_template =
                || matches!(name, "vector" | "matrix") || self.reader.templates.contains(name);
            if tokens.text(index) == "<" && is_template() {
                index = tokens.skip_angles(index, self.end);
            }
            if tokens.text(index) != "::" || !tokens.is_word(index + 1) {
                return index;
            }
            index += 1;
        }
    }

    fn postfixed(&mut self) -> Option<Term> {
        let start = self.index;
        let mut term = self.primary()?;
        loop {
            term = self.finish(start, term);
            term = if self.peek() == "[" {
                Term::new(Form::Index, vec![term, self.enclosed()])
            } else if self.eat(".") {
                self.member(term)?
            } else if let Some(symbol) = self.eat_symbol(&["++", "--"]) {
                Term::new(Form::Postfix(symbol), vec![term])
            } else {
                return Some(term);
            };
            self.descend()?;
        }
    }

    fn member(&mut self, object: Term) -> Option<Term> {
        let name = self.peek();
        self.index = self.after_name(self.index);
        if self.peek() != "(" {
            return Some(Term::new(Form::Member(name.to_owned()), vec![object]));
        }
        if let Some(count) = arguments_before_offset(name) {
            let close = self.tokens.partner(self.index);
            let offset =
                (0..count).fold(self.index, |comma, _| self.tokens.find(comma + 1..close, &[","]));
            self.operands.fixed.push(offset..close);
        }
        let operands = [object].into_iter().chain(self.list()?).collect();
        Some(Term::new(Form::Method(name.to_owned()), operands))
    }

    fn primary(&mut self) -> Option<Term> {
        self.eat("::");
        let (start, token) = (self.index, *self.tokens.all[..self.end].get(self.index)?);
        match (token.class, token.text) {
            (_, "(") => Some(self.enclosed()),
            (_, "{") => Some(Term::new(Form::List, self.list()?)),
            (Class::Number, text) => {
                self.index += 1;
                // The preprocessor takes a swizzle for a part of the number, as in `1.0.xxx`.
                let is_swizzle = |letters: &str| {
                    !letters.is_empty() && letters.chars().all(|c| c == 'x' || c == 'r')
                };
                let number = |digits: &str| Term::new(Form::Number(digits.to_owned()), Vec::new());
                Some(match text.rsplit_once('.').filter(|(_, letters)| is_swizzle(letters)) {
                    Some((digits, letters)) => {
                        Term::new(Form::Member(letters.to_owned()), vec![number(digits)])
                    }
                    None => number(text),
                })
            }
            (Class::Word, first) => {
                self.index = self.after_name(start);
                let last = self.index - 1;
                let name = if self.tokens.is_word(last) { self.tokens.text(last) } else { first };
                if self.peek() != "(" {
                    self.operands.whole.push(last..self.index);
                    return Some(Term::new(Form::Name(name.to_owned()), Vec::new()));
                }
                let form =
                    builtin_type(name).map_or_else(|| Form::Call(name.to_owned()), Form::Construct);
                Some(Term::new(form, self.list()?))
            }
            _ => None,
        }
    }

    /// Reads the terms, with commas between, in the brackets that open here.
    fn list(&mut self) -> Option<Vec<Term>> {
        let close = self.tokens.partner(self.index);
        self.index += 1;
        let mut terms = Vec::new();
        while self.index < close {
            let lead = self.index - usize::from(!terms.is_empty());
            terms.push(self.operand(lead, ASSIGNMENT)?);
            if !self.eat(",") {
                break;
            }
        }
        (self.index == close).then_some(())?;
        self.index += 1;
        Some(terms)
    }
}
