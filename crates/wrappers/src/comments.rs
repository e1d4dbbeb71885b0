//! Reads the comments from the user's own files, since preprocessing drops them.

use std::collections::HashSet;

use logos::Logos;
use model::source::{Comments, Kind, Source};

#[derive(Logos, Clone, Copy, PartialEq, Eq)]
enum Lexeme {
    #[regex(r"//([^\n\\]|\\+[^\n\\]|\\+\n)*\\*", allow_greedy = true)]
    LineComment,
    #[regex(r"/\*([^*]|\*+[^*/])*\*+/")]
    BlockComment,
    #[regex(r#""([^"\\\n]|\\[^\n])*""#)]
    #[regex(r#"[^/"\n]+"#)]
    Code,
}

/// One line of a file, split into code and comment.
#[derive(Clone, Default)]
pub(crate) struct Line {
    pub code: String,
    /// The line's share of any comments, without the markers.
    pub comment: Option<String>,
    /// The directive that the line starts, with its continuation lines joined to it.
    pub directive: Option<String>,
    /// Whether the line continues the directive of an earlier line.
    pub continues: bool,
}

impl Line {
    /// The directive's name and the text after it.
    pub fn directive(&self) -> Option<(&str, &str)> {
        let text = self.directive.as_deref()?.trim_start_matches(['#', ' ', '\t']);
        let (name, rest) =
            text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
        Some((name, rest.trim()))
    }

    pub fn is_code(&self) -> bool {
        self.directive.is_none() && !self.continues && !self.is_codeless()
    }

    /// Whether the line has nothing but space and comments: neither code nor a directive.
    pub fn is_codeless(&self) -> bool {
        self.code.trim().is_empty()
    }

    pub fn is_comment(&self) -> bool {
        self.is_codeless() && self.comment.is_some()
    }

    /// Whether a comment above this line still speaks of the declaration below it: the line opens a
    /// conditional or a guard, or defines a macro for that declaration to use.
    fn is_transparent(&self) -> bool {
        match self.directive() {
            Some(("define", rest)) => {
                rest.split_whitespace().nth(1).is_none()
                    || rest.split(' ').next().is_some_and(|name| name.contains('('))
            }
            Some((name, _)) => name.starts_with("if"),
            None => self.continues,
        }
    }
}

/// The text with a space for each byte of a comment or a line continuation, so that a directive is
/// one line, and everything stands where it did.
pub fn blank_comments(text: &str) -> String {
    let mut code = String::with_capacity(text.len());
    for (piece, span) in Lexeme::lexer(text).spanned() {
        match piece {
            Ok(Lexeme::LineComment | Lexeme::BlockComment) => code += &" ".repeat(span.len()),
            _ => code += &text[span],
        }
    }
    code.replace("\\\n", "  ")
}

pub(crate) fn lines(text: &str) -> Vec<Line> {
    let mut lines = vec![Line::default()];
    for (piece, span) in Lexeme::lexer(text).spanned() {
        let text = &text[span];
        let comment = match piece {
            Ok(Lexeme::LineComment) => Some(line_comment(text)),
            Ok(Lexeme::BlockComment) => Some(block_comment(text)),
            _ => None,
        };
        for (index, part) in comment.as_deref().unwrap_or(text).split('\n').enumerate() {
            if index > 0 {
                lines.push(Line::default());
            }
            let line = lines.last_mut().expect("there is always a line");
            if comment.is_some() {
                let comment = line.comment.get_or_insert_default();
                comment.extend((!comment.is_empty()).then_some(' '));
                comment.push_str(part.trim_end());
                line.code.push(' ');
            } else {
                line.code.push_str(part);
            }
        }
    }
    let mut open: Option<usize> = None;
    for index in 0..lines.len() {
        lines[index].continues = open.is_some();
        if let Some(start) =
            open.or(lines[index].code.trim_start().starts_with('#').then_some(index))
        {
            let code = lines[index].code.trim().to_owned();
            let directive = lines[start].directive.get_or_insert_default();
            directive.push_str(code.trim_end_matches('\\'));
            directive.push(' ');
            open = code.ends_with('\\').then_some(start);
        }
    }
    lines
}

fn line_comment(text: &str) -> String {
    let text = &text[2..];
    let text =
        if text.starts_with("//") { text } else { text.strip_prefix(['/', '!']).unwrap_or(text) };
    text.strip_prefix(' ').unwrap_or(text).to_owned()
}

/// The comment's text, with as many lines as it had, less the stars and indentation of its left edge.
fn block_comment(text: &str) -> String {
    let mut lines: Vec<&str> = text[2..text.len() - 2].split('\n').collect();
    let filled = || lines[1..].iter().filter(|line| !line.trim().is_empty());
    let is_starred = filled().all(|line| line.trim_start().starts_with('*'));
    let indent = filled()
        .map(|line| line.len() - line.trim_start_matches([' ', '\t']).len())
        .min()
        .unwrap_or(0);
    lines[0] = lines[0].trim_start_matches(['*', '!']).trim_start();
    for line in &mut lines[1..] {
        *line = match is_starred {
            true => line
                .trim_start()
                .strip_prefix('*')
                .map_or("", |rest| rest.strip_prefix(' ').unwrap_or(rest)),
            false => line.get(indent..).unwrap_or(""),
        };
    }
    lines.join("\n")
}

struct FileComments<'l> {
    lines: &'l [Line],
    /// The lines whose comment has been given to a declaration or to the header.
    taken: HashSet<usize>,
}

impl FileComments<'_> {
    /// Takes the run of comment lines that ends just before `end`. Returns its start and its text.
    fn take_paragraph(&mut self, end: usize) -> (usize, String) {
        let mut start = end;
        while start > 0 && self.lines[start - 1].is_comment() && self.taken.insert(start - 1) {
            start -= 1;
        }
        let text: Vec<&str> =
            self.lines[start..end].iter().filter_map(|line| line.comment.as_deref()).collect();
        (start, text.join("\n").trim_matches('\n').to_owned())
    }

    /// The comments of a declaration that spans these lines, counted from 1.
    fn take_beside(&mut self, first_line: u32, last_line: u32) -> Comments {
        let first = (first_line as usize).clamp(1, self.lines.len()) - 1;
        let (start, above) = self.take_paragraph(first);
        let opens_file =
            start < first && self.lines[..start].iter().all(|line| line.comment.is_none());
        let follows_gap = first > 0 && self.lines[first - 1].is_codeless();
        let last = (last_line as usize).clamp(1, self.lines.len()) - 1;
        let trailing = self.lines[last].comment.clone().filter(|_| self.taken.insert(last));
        Comments {
            detached: Vec::new(),
            above,
            trailing: trailing.unwrap_or_default(),
            opens_file,
            follows_gap,
        }
    }

    /// The paragraphs above a line, as far up as `crosses` lets the search go.
    fn take_above(&mut self, line: u32, crosses: impl Fn(&Line) -> bool) -> Vec<String> {
        let mut paragraphs = Vec::new();
        let mut end = (line as usize).clamp(1, self.lines.len() + 1) - 1;
        while end > 0 && (self.lines[end - 1].is_codeless() || crosses(&self.lines[end - 1])) {
            let (start, text) = self.take_paragraph(end);
            paragraphs.extend((!text.is_empty()).then_some(text));
            end = start.min(end - 1);
        }
        paragraphs.reverse();
        paragraphs
    }

    /// The comments ahead of all code, other than those that explain a setting.
    fn take_header(&mut self) -> Vec<String> {
        let is_preamble = |line: &Line| {
            line.is_codeless()
                || line.is_transparent()
                || matches!(line.directive(), Some(("include" | "pragma", _)))
        };
        let end = self.lines.iter().position(|line| !is_preamble(line)).unwrap_or(self.lines.len());
        let first = self.lines.iter().position(Line::is_comment).filter(|&first| first < end);
        let Some(first) = first else { return Vec::new() };
        let end = (first..end).find(|&index| !self.lines[index].is_codeless()).unwrap_or(end);
        self.take_above(end as u32 + 1, is_preamble)
    }
}

/// The comments above the guard of the definition on that line, and beside the definition.
pub(crate) fn of_setting(lines: &[Line], line: u32) -> String {
    let is_guard = |line: &Line| line.directive().is_some_and(|(name, _)| name.starts_with("if"));
    let guard =
        lines[..line as usize].iter().rposition(is_guard).map_or(line, |index| index as u32 + 1);
    let Comments { above, trailing, .. } =
        FileComments { lines, taken: HashSet::new() }.take_beside(guard, line);
    format!("{above}\n{trailing}").trim_matches('\n').to_owned()
}

pub(crate) fn attach(source: &mut Source, files: &[Vec<Line>]) {
    let mut files: Vec<FileComments> =
        files.iter().map(|lines| FileComments { lines, taken: HashSet::new() }).collect();
    for item in &mut source.items {
        let file = &mut files[item.at.file];
        item.comments = file.take_beside(item.first_line, item.last_line);
        if let Kind::Struct(declared) = &mut item.kind {
            for member in &mut declared.members {
                member.comments = file.take_beside(member.line, member.line);
            }
        }
    }
    for (file, comments) in source.files.iter_mut().zip(&mut files) {
        file.header = comments.take_header();
    }
    for item in &mut source.items {
        item.comments.detached =
            files[item.at.file].take_above(item.first_line, Line::is_transparent);
    }
}
