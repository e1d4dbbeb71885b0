//! Preprocessed HLSL as tokens that know their place in the user's files.

use std::ops::Range;

use logos::Logos;
use model::source::Position;
pub(crate) use model::written::integer;
use model::{Refusal, RefusalKind};

use crate::heads::QUALIFIERS;

/// How deep brackets may nest. dxc's own parser gives up at 256.
const NESTING_LIMIT: usize = 200;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\x0b\x0c]+")]
pub(crate) enum Class {
    #[regex(r"[A-Za-z_$\u{80}-\u{10FFFF}][A-Za-z0-9_$\u{80}-\u{10FFFF}]*")]
    Word,
    #[regex(r"\.?[0-9]([A-Za-z0-9_.#]|[eE][+-])*")]
    Number,
    #[regex(r#""([^"\\\n]|\\[^\n])*""#)]
    #[regex(r"'([^'\\\n]|\\[^\n])'")]
    Quoted,
    /// One character, or `::`.
    #[token("::")]
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub text: &'a str,
    pub class: Class,
    pub at: Position,
    /// Whether space, or the start of a line, comes before the token.
    pub spaced: bool,
    /// Whether the `#pragma pack_matrix` in force says `row_major`, or None if there is no such pragma.
    pub packs_by_rows: Option<bool>,
}

impl Token<'_> {
    /// The token's byte offset in `text`, which must be the text that it was read from.
    pub fn offset_in(&self, text: &str) -> usize {
        self.text.as_ptr().addr() - text.as_ptr().addr()
    }
}

/// The output of `dxc -P`.
#[derive(Default)]
pub struct Preprocessed<'a> {
    pub(crate) tokens: Vec<Token<'a>>,
    files: Vec<String>,
    file_starts: Vec<usize>,
}

impl<'a> Preprocessed<'a> {
    /// `entry` is the name of the entry, which a line marker may leave empty.
    pub fn new(text: &'a str, entry: &str) -> Preprocessed<'a> {
        // Room that stays unused costs nothing, where growing would copy megabytes.
        let tokens = Vec::with_capacity(text.len() / 3);
        let mut this = Preprocessed { tokens, ..Preprocessed::default() };
        let mut indices =
            std::collections::HashMap::from([(String::new(), this.file_index(entry))]);
        let (mut at, mut packs_by_rows) = (Position { file: 0, line: 1 }, None);
        for line in text.trim_end_matches('\0').lines() {
            if let Some((number, name)) = line_marker(line) {
                let file = indices.entry(name).or_insert_with_key(|name| this.file_index(name));
                at = Position { file: *file, line: number };
                continue;
            }
            // The directives that remain are pragmas.
            if !line.trim_start().starts_with('#') {
                let mut end = usize::MAX;
                for (class, span) in Class::lexer(line).spanned() {
                    let (text, class) = (&line[span.clone()], class.unwrap_or(Class::Mark));
                    this.tokens.push(Token {
                        text,
                        class,
                        at,
                        spaced: span.start != end,
                        packs_by_rows,
                    });
                    end = span.end;
                }
            } else if let ["pragma", "pack_matrix", order @ ("row_major" | "column_major")] =
                Vec::from_iter(model::source::words(line))[..]
            {
                packs_by_rows = Some(order == "row_major");
            }
            at.line = at.line.saturating_add(1);
        }

        this
    }

    /// Every file that was read, the entry first.
    pub fn files(&self) -> &[String] {
        &self.files
    }

    fn file_index(&mut self, name: &str) -> usize {
        self.files.iter().position(|known| known == name).unwrap_or_else(|| {
            self.files.push(name.to_owned());
            self.file_starts.push(self.tokens.len());
            self.files.len() - 1
        })
    }

    pub(crate) fn into_tokens(self) -> Result<Tokens<'a>, Refusal> {
        Tokens::new(self.tokens, self.file_starts)
    }
}

/// The number and the file's name in a line of preprocessed text that says where the next comes from.
pub fn line_marker(line: &str) -> Option<(u32, String)> {
    let (number, name) = line.strip_prefix("#line ")?.split_once(" \"")?;
    Some((number.parse().ok()?, unescape(name.rsplit_once('"')?.0)))
}

/// The line that [`line_marker`] reads.
pub fn marker_for(file: &str, line: u32) -> String {
    let name = file.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\012");
    format!("#line {line} \"{name}\"\n")
}

/// dxc writes a file's name as a C string, with bytes beyond ASCII in octal.
fn unescape(spelling: &str) -> String {
    let mut bytes = Vec::new();
    let mut rest = spelling.as_bytes();
    loop {
        let (byte, after) = match rest {
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', after @ ..] => {
                ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), after)
            }
            [b'\\', b't', after @ ..] => (b'\t', after),
            [b'\\', byte, after @ ..] | [byte, after @ ..] => (*byte, after),
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
        };
        bytes.push(byte);
        rest = after;
    }
}

/// Tokens whose brackets are known to match. Reading past either end gives an empty token.
pub(crate) struct Tokens<'a> {
    pub all: Vec<Token<'a>>,
    /// For a bracket the index of its other half, and for any other token its own.
    partner: Vec<usize>,
    /// The index of the token at which each file is first entered.
    pub file_starts: Vec<usize>,
}

impl<'a> Tokens<'a> {
    pub fn new(all: Vec<Token<'a>>, file_starts: Vec<usize>) -> Result<Tokens<'a>, Refusal> {
        let unpaired = |token: &Token, problem: &str| {
            Refusal::new(format!("this `{}` {problem}", token.text), token.at, token.text)
        };
        let mut partner: Vec<usize> = (0..all.len()).collect();
        let mut open: Vec<usize> = Vec::new();
        for (index, token) in all.iter().enumerate() {
            let opener = match token.text {
                "(" | "[" | "{" if open.len() == NESTING_LIMIT => {
                    let message = format!("brackets nest deeper than the limit of {NESTING_LIMIT}");
                    return Err(Refusal::new(message, token.at, "").with_kind(RefusalKind::Limit));
                }
                "(" | "[" | "{" => {
                    open.push(index);
                    continue;
                }
                ")" => "(",
                "]" => "[",
                "}" => "{",
                _ => continue,
            };
            let Some(start) = open.pop().filter(|&start| all[start].text == opener) else {
                return Err(unpaired(token, "closes nothing"));
            };
            partner.swap(start, index);
        }
        if let Some(start) = open.pop() {
            return Err(unpaired(&all[start], "is never closed"));
        }
        Ok(Tokens { all, partner, file_starts })
    }

    pub fn text(&self, index: usize) -> &'a str {
        self.all.get(index).map_or("", |token| token.text)
    }

    pub fn before(&self, index: usize) -> &'a str {
        self.text(index.wrapping_sub(1))
    }

    pub fn is_word(&self, index: usize) -> bool {
        self.all.get(index).is_some_and(|token| token.class == Class::Word)
    }

    pub fn at(&self, index: usize) -> Position {
        self.all.get(index).or(self.all.last()).map_or_else(Position::default, |token| token.at)
    }

    pub fn partner(&self, index: usize) -> usize {
        self.partner.get(index).copied().unwrap_or(index)
    }

    /// The index after a token, or after the whole group that it opens.
    pub fn skip(&self, index: usize) -> usize {
        self.partner(index).max(index) + 1
    }

    /// The index after the `>` that matches the `<` at `index`, or `end`.
    pub fn skip_angles(&self, mut index: usize, end: usize) -> usize {
        let mut depth = 0;
        while index < end {
            match self.text(index) {
                "<" => depth += 1,
                ">" if depth <= 1 => return index + 1,
                ">" => depth -= 1,
                _ => {}
            }
            index = self.skip(index);
        }
        end
    }

    /// The first of `marks` in the range that is not inside brackets, or the range's end.
    pub fn find(&self, range: Range<usize>, marks: &[&str]) -> usize {
        let mut index = range.start;
        while index < range.end && !marks.contains(&self.text(index)) {
            index = self.skip(index);
        }
        index.min(range.end)
    }

    /// Splits the range at the marks that are not inside brackets.
    pub fn split(&self, range: Range<usize>, mark: &str) -> impl Iterator<Item = Range<usize>> {
        let piece =
            move |start| (start < range.end).then(|| start..self.find(start..range.end, &[mark]));
        std::iter::successors(piece(range.start), move |last| piece(last.end + 1))
    }

    /// Yields the tokens of each argument or parameter in the brackets that open at `open`.
    pub fn arguments(&self, open: usize) -> impl Iterator<Item = Range<usize>> {
        self.split(open + 1..self.partner(open), ",")
    }

    /// Splits a list of types at its commas, so that `vector<int, 2>, T` has two pieces.
    pub fn split_types(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let (mut pieces, mut start) = (Vec::new(), range.start);
        while start < range.end {
            let mut end = self.find(start..range.end, &[",", "<"]);
            while end < range.end && self.text(end) == "<" {
                end = self.find(self.skip_angles(end, range.end)..range.end, &[",", "<"]);
            }
            pieces.push(start..end);
            start = end + 1;
        }
        pieces
    }

    /// Steps over any `[..]` groups that start here, which are attributes or array lengths.
    pub fn skip_squares(&self, mut index: usize) -> usize {
        while self.text(index) == "[" {
            index = self.skip(index);
        }
        index
    }

    /// Lengthens a name until no token has it.
    pub fn unused_name(&self, mut name: String) -> String {
        while self.all.iter().any(|token| token.text == name) {
            name.push('x');
        }
        name
    }

    /// The range as one line of text.
    pub fn spell(&self, range: impl IntoIterator<Item = usize>) -> String {
        let mut text = String::new();
        for token in range.into_iter().filter_map(|index| self.all.get(index)) {
            if token.spaced && !text.is_empty() {
                text.push(' ');
            }
            text.push_str(token.text);
        }
        text
    }

    pub fn words(&self, range: Range<usize>) -> impl Iterator<Item = (usize, &'a str)> + '_ {
        range.filter(|&index| self.is_word(index)).map(|index| (index, self.text(index)))
    }

    pub fn all_words(&self) -> impl Iterator<Item = (usize, &'a str)> + '_ {
        self.words(0..self.all.len())
    }

    pub fn integers(&self, range: Range<usize>) -> impl Iterator<Item = u32> + '_ {
        range.filter_map(|index| integer(self.text(index)))
    }

    /// Whether the word could be the name in a declaration, going by the token before it alone.
    pub fn follows_a_type(&self, index: usize) -> bool {
        let is_keyword = matches!(self.before(index), "return" | "else" | "case" | "do");
        self.is_word(index.wrapping_sub(1)) && !is_keyword
    }

    /// Whether the word in front of some `[..]` could be the name in an array's declaration.
    pub fn may_declare_array(&self, name: usize) -> bool {
        let follows_mark = matches!(self.before(name), ">" | "," | "}");
        self.follows_a_type(name) || follows_mark && !self.is_later_argument(name)
    }

    /// Whether the word starts an argument after a call's first, as `sites[i]` does in `f(p, sites[i])`.
    fn is_later_argument(&self, word: usize) -> bool {
        let close = self.find(word..self.all.len(), &[")", ">", ";", "}"]);
        let callee = self.partner(close).wrapping_sub(1);
        let is_call =
            self.text(close) == ")" && self.is_word(callee) && !self.follows_a_type(callee);
        is_call && self.before(word) == "," && !matches!(self.before(callee), ">" | "::")
    }

    /// The index of the word in front of the run of `[..]` groups to which the `[` at `open` belongs.
    pub fn subscripted(&self, mut open: usize) -> usize {
        while self.before(open) == "]" {
            open = self.partner(open - 1);
        }
        open.wrapping_sub(1)
    }

    /// The first token of a path such as `material.albedo` or `::fx::gain` that ends at this one.
    pub fn path_start(&self, mut token: usize) -> usize {
        let follows_name = |at| self.follows_a_type(at) && !QUALIFIERS.contains(&self.before(at));
        while matches!(self.before(token), "." | "::") && follows_name(token - 1) {
            token -= 2;
        }
        token - usize::from(self.before(token) == "::")
    }

    /// The text that the tokens were read from, with some of them, in order, replaced by other text.
    pub fn replace_in(
        &self,
        text: &str,
        changes: impl Iterator<Item = (usize, impl AsRef<str>)>,
    ) -> String {
        let (mut changed, mut cursor) = (String::new(), 0);
        for (index, filler) in changes {
            let token = self.all[index];
            changed += &text[cursor..token.offset_in(text)];
            changed += filler.as_ref();
            cursor = token.offset_in(text) + token.text.len();
        }
        changed + &text[cursor..]
    }

    pub fn refusal(&self, index: usize, message: impl Into<String>) -> Refusal {
        Refusal::new(message, self.at(index), self.text(index))
    }
}
