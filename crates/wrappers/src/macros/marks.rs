//! Finds where each macro was used, which dxc's preprocessor does not say.
//!
//! The library is preprocessed a second time, with a word before and after the value of each macro.
//! Without those words the result must be the plain text, so nothing that is found is a guess.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::ops::Range;

use model::options::Macros;
use model::source::{File, Position, words};
use model::written::Form;

use super::definitions::{DefinedAt, Definition, Directives};
use super::{MacroOptions, numbers};
use crate::comments::{self, Line};
use crate::tokens::{Preprocessed, Token};
use crate::written::{MacroUse, OperandRanges, WrittenReader, builtin_type};

/// The prefix of the mark before a macro's value. The definition's index and name follow it.
const OPEN: &str = "spx_open_";
const CLOSE: &str = "spx_close";
/// The marks for a macro that an `#if` may read. An `#if` counts an unknown word as 0, so they are
/// added to the value: `(OPEN + value + CLOSE)`.
const OPEN_SUM: &str = "spx_opensum_";
const CLOSE_SUM: &str = "spx_closesum";
/// After the library, this word stands before each macro's name, so that an unused one is expanded too.
const PROBE: &str = "spx_probe";

/// The edits that put marks around the macros' values, for the preprocessor's second run.
pub struct Marks {
    pub(super) directives: Directives,
    /// The indices of the definitions to mark.
    marked: Vec<usize>,
}

/// The uses and expansions of macros that the second run shows.
#[derive(Default)]
pub(super) struct MarkedRun<'a> {
    /// The uses in the library. A use's `id` is its definition's index.
    pub uses: Vec<MacroUse>,
    /// What each macro was expanded to, by the index of its definition.
    pub expansions: HashMap<usize, Expansion<'a>>,
    /// The definitions that were used on a line where the two runs differ.
    pub pasted: HashMap<usize, Position>,
}

pub(super) struct Expansion<'a> {
    pub name: &'a str,
    pub tokens: Vec<Token<'a>>,
    /// The uses of other macros among the tokens.
    pub uses: Vec<MacroUse>,
    /// Whether the macro is expanded to other tokens elsewhere.
    pub varies: bool,
}

impl Marks {
    /// `files` are those that the plain run read.
    pub fn new(files: &[File], options: &MacroOptions) -> Marks {
        let lines: Vec<_> = files.iter().map(|file| comments::lines(&file.text)).collect();
        Marks::of(&lines, options)
    }

    pub(super) fn of(files: &[Vec<Line>], options: &MacroOptions) -> Marks {
        let directives = Directives::read(files, &options.defines);
        let settings: HashSet<&str> = directives.settings().map(|(it, _)| &*it.name).collect();
        let mut marked = Vec::new();
        for (index, definition) in directives.definitions.iter().enumerate() {
            let is_wanted = options.mode == Macros::Keep
                || settings.contains(definition.name.as_str())
                || numbers::certain(definition, &directives).is_some();
            if is_wanted
                && !options.reserved.contains(&definition.name)
                && can_mark(definition, &directives)
            {
                marked.push(index);
            }
        }
        Marks { directives, marked }
    }

    /// Whether the second run is needless.
    pub fn is_empty(&self) -> bool {
        self.marked.is_empty()
    }

    pub(super) fn definitions(&self) -> impl Iterator<Item = (usize, &Definition)> {
        self.marked.iter().map(|&index| (index, &self.directives.definitions[index]))
    }

    fn body(&self, index: usize) -> String {
        let Definition { name, body, .. } = &self.directives.definitions[index];
        match self.directives.read_by_conditions.contains_key(name) {
            true => format!("({OPEN_SUM}{index}_{name} + {body} + {CLOSE_SUM})"),
            false => format!("{OPEN}{index}_{name} {body} {CLOSE}"),
        }
    }

    /// `text` with marks in its definitions. It is that file's text, but may differ from it within lines.
    pub fn file(&self, file: usize, text: &str) -> String {
        let mut edits = HashMap::new();
        for (index, Definition { name, place, .. }) in self.definitions() {
            if let DefinedAt::File(at) = place
                && at.file == file
            {
                edits.insert(at.line, format!("#define {name} {}", self.body(index)));
            }
        }
        if edits.is_empty() {
            return text.to_owned();
        }
        let (mut marked, mut is_replaced) = (String::new(), false);
        for (number, line) in (1..).zip(comments::lines(text)) {
            let edit = edits.get(&number);
            is_replaced = edit.is_some() || is_replaced && line.continues;
            marked += edit.map_or(if is_replaced { "" } else { &line.code }, String::as_str);
            marked.push('\n');
        }
        marked
    }

    /// The options' defines, with marks around their values.
    pub fn defines(&self, options: &MacroOptions) -> Vec<String> {
        let mut defines = options.defines.clone();
        for (index, Definition { name, place, .. }) in self.definitions() {
            if let DefinedAt::Argument(argument) = *place {
                defines[argument] = format!("{name}={}", self.body(index));
            }
        }
        defines
    }

    /// The lines that follow the library in the second run, and expand each marked macro once.
    pub fn probes(&self) -> String {
        let (mut seen, mut text) = (HashSet::new(), String::new());
        for (_, Definition { name, .. }) in self.definitions() {
            if seen.insert(name) {
                let _ = writeln!(text, "{PROBE} {name}");
            }
        }
        text
    }
}

/// Whether the body could be a value, so that words around it change nothing unless `##` pastes them.
fn can_mark(definition: &Definition, directives: &Directives) -> bool {
    let Ok(tokens) = Preprocessed::new(&definition.body, "").into_tokens() else {
        return false;
    };
    let term = WrittenReader::apart(&tokens, &[], &mut OperandRanges::default());
    let is_bracketed = tokens.text(0) == "(" && tokens.skip(0) == tokens.all.len();
    match term.form {
        Form::Unread | Form::List | Form::Binary(",") => false,
        Form::Name(name) => {
            builtin_type(&name).is_none() && !directives.with_parameters.contains(&name)
        }
        Form::Binary(_) | Form::Choice if !is_bracketed => {
            !directives.read_by_conditions.contains_key(&definition.name)
        }
        _ => true,
    }
}

/// The index and name of the definition whose opening word starts the text.
fn opened(text: &str) -> Option<(usize, &str)> {
    let (index, name) =
        text.strip_prefix(OPEN).or_else(|| text.strip_prefix(OPEN_SUM))?.split_once('_')?;
    Some((index.parse().ok()?, name))
}

/// The tokens less the marks, and the uses among them with their macros' names.
fn strip<'a>(marked: &[Token<'a>]) -> (Vec<Token<'a>>, Vec<(MacroUse, &'a str)>) {
    let (mut tokens, mut uses, mut open) = (Vec::new(), Vec::<(MacroUse, &str)>::new(), Vec::new());
    let mut rest = marked.iter();
    while let Some(&token) = rest.next() {
        if token.text.starts_with(OPEN_SUM) || token.text == CLOSE_SUM {
            tokens.pop();
            rest.next();
        }
        if let Some((id, name)) = opened(token.text) {
            open.push(uses.len());
            uses.push((MacroUse { range: tokens.len()..tokens.len(), id }, name));
        } else if matches!(token.text, CLOSE | CLOSE_SUM) {
            if let Some((used, _)) = open.pop().map(|index| &mut uses[index]) {
                used.range.end = tokens.len();
            }
        } else {
            tokens.push(token);
        }
    }
    uses.retain(|(used, _)| !used.range.is_empty());
    (tokens, uses)
}

fn same_text(a: &[Token], b: &[Token]) -> bool {
    a.iter().map(|token| token.text).eq(b.iter().map(|token| token.text))
}

impl<'a> MarkedRun<'a> {
    /// Compares the two runs line by line. `plain` may have lost unused declarations and gained a
    /// built-in file. There is no result if any other of its lines is missing from `marked`.
    pub fn read(plain: &Preprocessed, marked: &Preprocessed<'a>) -> Option<MarkedRun<'a>> {
        let in_marked = |name: &String| marked.files().iter().position(|other| other == name);
        let files: Vec<Option<usize>> = plain.files().iter().map(in_marked).collect();
        let mut pieces = marked.tokens.split(|token| token.text == PROBE);
        let is_same_line = |a: &Token, b: &Token| a.at == b.at;
        let mut marked_lines = pieces.next()?.chunk_by(is_same_line);
        let (mut found, mut start) = (MarkedRun::default(), 0);
        for line in plain.tokens.chunk_by(is_same_line) {
            if let Some(file) = files[line[0].at.file] {
                let at = Position { file, ..line[0].at };
                found.read_line(line, marked_lines.find(|line| line[0].at == at)?, start);
            }
            start += line.len();
        }
        for probe in pieces {
            let (tokens, uses) = strip(probe);
            found.note_expansions(&tokens, &uses);
        }
        Some(found)
    }

    /// Notes the uses on one line. `start` is the index of the plain line's first token.
    fn read_line(&mut self, line: &[Token], marked: &[Token<'a>], start: usize) {
        let (tokens, mut uses) = strip(marked);
        let Some(offset) = tokens.windows(line.len()).position(|part| same_text(part, line)) else {
            for word in marked.iter().flat_map(|token| words(token.text)) {
                let openings =
                    word.match_indices("spx_open").filter_map(|(at, _)| opened(&word[at..]));
                self.pasted.extend(openings.map(|(index, _)| (index, line[0].at)));
            }
            return;
        };
        uses.retain(|(used, _)| {
            offset <= used.range.start && used.range.end <= offset + line.len()
        });
        self.note_expansions(&tokens, &uses);
        self.uses.extend(uses.iter().map(|(used, _)| used.moved(offset, start)));
    }

    fn note_expansions(&mut self, tokens: &[Token<'a>], uses: &[(MacroUse, &'a str)]) {
        for (position, (MacroUse { range, id }, name)) in uses.iter().enumerate() {
            let Range { start, end } = *range;
            let within =
                uses[position + 1..].iter().take_while(|(inner, _)| inner.range.start < end);
            let within: Vec<MacroUse> = within.map(|(inner, _)| inner.moved(start, 0)).collect();
            let expansion = self.expansions.entry(*id).or_insert_with(|| Expansion {
                name,
                tokens: tokens[start..end].to_vec(),
                uses: within.clone(),
                varies: false,
            });
            expansion.varies |=
                !same_text(&expansion.tokens, &tokens[start..end]) || expansion.uses != within;
        }
    }
}
