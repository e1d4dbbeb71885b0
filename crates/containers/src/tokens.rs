//! The tokens that both containers are made of, and a cursor over them.

use std::ops::Range;

use logos::{Lexer, Logos, Skip};
use model::source::Position;
use model::written::integer;
use model::{Refusal, RefusalKind};

use crate::{NESTING_LIMIT, PASS_LIMIT};

pub type Result<T> = std::result::Result<T, Refusal>;

#[derive(Logos, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\x0b\x0c]+")]
#[logos(skip("//", line_comment))]
#[logos(skip(r"/\*", block_comment))]
pub enum Class {
    #[regex(r"[A-Za-z_\u{80}-\u{10FFFF}][A-Za-z0-9_\u{80}-\u{10FFFF}]*")]
    Word,
    /// ShaderLab's `2D` counts as a number too.
    #[regex(r"\.?[0-9]([A-Za-z0-9_.]|[eE][+-])*")]
    Number,
    #[regex(r#""[^"\n]*""#)]
    Quoted,
    /// Any other character, or `::`.
    #[default]
    #[token("::")]
    Mark,
}

fn line_comment(lexer: &mut Lexer<Class>) -> Skip {
    lexer.bump(lexer.remainder().find('\n').unwrap_or(lexer.remainder().len()));
    Skip
}

fn block_comment(lexer: &mut Lexer<Class>) -> Skip {
    lexer.bump(lexer.remainder().find("*/").map_or(lexer.remainder().len(), |end| end + 2));
    Skip
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Token<'a> {
    pub text: &'a str,
    pub class: Class,
    /// The token's byte offset in the text.
    pub start: usize,
    pub line: u32,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Compares without regard to letter case, as both containers do for their own words.
    pub fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    pub fn refusal(&self, message: impl Into<String>) -> Refusal {
        Refusal::new(message, Position { file: 0, line: self.line }, self.text)
    }

    /// The token's value, if it is a finite number. HLSL's suffixes and hexadecimal are read too.
    pub fn number(&self) -> Option<f64> {
        let number = match self.text.to_ascii_lowercase().strip_prefix("0x") {
            Some(digits) => u32::from_str_radix(digits, 16).ok().map(f64::from),
            None => self.text.trim_end_matches(['f', 'F', 'h', 'H', 'u', 'U']).parse().ok(),
        };
        number.filter(|number| self.class == Class::Number && number.is_finite())
    }
}

/// Takes off the `(..)` or `<..>` in which an effect may put a value.
pub fn unbracketed<'t, 'a>(value: &'t [Token<'a>]) -> &'t [Token<'a>] {
    match value {
        [open, inside @ .., _] if open.is("(") || open.is("<") => inside,
        bare => bare,
    }
}

/// Reads tokens that are one number of HLSL, with any sign, and nothing else. So `010` is 8.
pub fn lone_number(tokens: &[Token]) -> Option<f64> {
    let mut cursor = Cursor::new(tokens);
    let number = cursor.number().ok().filter(|_| cursor.rest.is_empty())?;
    Some(integer(cursor.last.text).map_or(number, |whole| f64::from(whole).copysign(number)))
}

pub fn tokenise(text: &str) -> Vec<Token<'_>> {
    let (mut line, mut counted) = (1, 0);
    let token = |(class, span): (std::result::Result<Class, ()>, Range<usize>)| {
        line += text[counted..span.start].matches('\n').count() as u32;
        counted = span.start;
        Token { class: class.unwrap_or_default(), start: span.start, line, text: &text[span] }
    };
    Class::lexer(text).spanned().map(token).collect()
}

/// The tokens of each line.
pub fn lines<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    tokens.chunk_by(|before, after| after.line <= before.line + u32::from(before.text == "\\"))
}

/// The tokens as one line of text.
pub fn spell(tokens: &[Token]) -> String {
    let mut text = String::new();
    for (index, token) in tokens.iter().enumerate() {
        if index > 0 && tokens[index - 1].end() != token.start {
            text.push(' ');
        }
        text += token.text;
    }
    text
}

/// Keeps only the line ends of the text, so that what follows keeps its line.
pub fn line_ends(text: &str) -> String {
    text.matches('\n').collect()
}

/// Fails at `pass` if `count` exceeds [`PASS_LIMIT`].
pub fn check_pass_count(count: usize, pass: Token) -> Result<()> {
    if count <= PASS_LIMIT {
        return Ok(());
    }
    let message = format!("the file has more passes than the limit of {PASS_LIMIT}");
    Err(pass.refusal(message).with_kind(RefusalKind::Limit))
}

#[derive(Clone, Copy)]
pub struct Cursor<'t, 'a> {
    pub rest: &'t [Token<'a>],
    /// The token that was last taken. An error at the end of the text points at it.
    pub last: Token<'a>,
}

impl<'t, 'a> Cursor<'t, 'a> {
    pub fn new(tokens: &'t [Token<'a>]) -> Cursor<'t, 'a> {
        Cursor { rest: tokens, last: Token { line: 1, ..Token::default() } }
    }

    /// The token that many places ahead, or an empty token past the end.
    pub fn peek_at(&self, ahead: usize) -> Token<'a> {
        let end = Token { text: "", class: Class::Mark, start: self.last.end(), ..self.last };
        self.rest.get(ahead).copied().unwrap_or(end)
    }

    pub fn peek(&self) -> Token<'a> {
        self.peek_at(0)
    }

    pub fn take(&mut self) -> Token<'a> {
        self.last = self.peek();
        self.rest = self.rest.get(1..).unwrap_or_default();
        self.last
    }

    /// Takes the next token if it is `text`.
    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek().is(text);
        if is_next {
            self.take();
        }
        is_next
    }

    pub fn unexpected(&self, wanted: &str) -> Refusal {
        let next = self.peek();
        next.refusal(match next.text {
            "" => format!("expected {wanted}, but there is no more"),
            found => format!("expected {wanted}, but found `{found}`"),
        })
    }

    pub fn expect(&mut self, text: &str) -> Result<Token<'a>> {
        if self.eat(text) { Ok(self.last) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    pub fn word(&mut self, wanted: &str) -> Result<Token<'a>> {
        if self.peek().class == Class::Word {
            Ok(self.take())
        } else {
            Err(self.unexpected(wanted))
        }
    }

    /// The text between the next token's quotes.
    pub fn quoted(&mut self, wanted: &str) -> Result<&'a str> {
        match self.peek().class {
            Class::Quoted => Ok(self.take().text.trim_matches('"')),
            _ => Err(self.unexpected(&format!("{wanted} in quotes"))),
        }
    }

    pub fn number(&mut self) -> Result<f64> {
        let is_negative = !self.eat("+") && self.eat("-");
        let number = self.peek().number().ok_or_else(|| self.unexpected("a number"))?;
        self.take();
        Ok(if is_negative { -number } else { number })
    }

    /// Takes a pair of brackets that starts with `open`, and returns a cursor over what they hold.
    pub fn group(&mut self, open: &str) -> Result<Cursor<'t, 'a>> {
        let opener = self.expect(open)?;
        let (inside, mut depth) = (self.rest, 1);
        let close = match open {
            "(" => ")",
            "[" => "]",
            "<" => ">",
            _ => "}",
        };
        while depth > 0 {
            if self.rest.is_empty() {
                return Err(opener.refusal(format!("this `{open}` is never closed")));
            }
            let token = self.take();
            depth = depth + usize::from(token.text == open) - usize::from(token.text == close);
            if depth > NESTING_LIMIT {
                let message = format!("brackets nest deeper than the limit of {NESTING_LIMIT}");
                return Err(token.refusal(message).with_kind(RefusalKind::Limit));
            }
        }
        Ok(Cursor { rest: &inside[..inside.len() - self.rest.len() - 1], last: opener })
    }

    /// Takes the tokens up to the first of `marks` that is not inside brackets, or up to the end.
    pub fn until(&mut self, marks: &[&str]) -> Result<&'t [Token<'a>]> {
        let from = self.rest;
        while !self.rest.is_empty() && !marks.contains(&self.peek().text) {
            match self.peek().text {
                open @ ("(" | "[" | "{") => _ = self.group(open)?,
                _ => _ = self.take(),
            }
        }
        Ok(&from[..from.len() - self.rest.len()])
    }

    /// Takes all that is left, split at each `mark` outside brackets. Empty pieces are left out.
    pub fn split(&mut self, mark: &str) -> Result<Vec<&'t [Token<'a>]>> {
        let mut pieces = Vec::new();
        while !self.rest.is_empty() {
            pieces.push(self.until(&[mark])?);
            self.take();
        }
        pieces.retain(|piece| !piece.is_empty());
        Ok(pieces)
    }
}
