//! Reads the comments and blank lines that lie between two tokens.

use model::source::Position;
use model::written::Note;

use crate::comments::Line;

/// Walks down one file, so that each line is read once.
pub(super) struct Notes<'l> {
    lines: &'l [Line],
    file: usize,
    /// The index of the first line that is still to be read.
    next: usize,
}

impl<'l> Notes<'l> {
    pub fn new(files: &'l [Vec<Line>], start: Position) -> Notes<'l> {
        let lines = files.get(start.file).map_or(&[][..], Vec::as_slice);
        Notes { lines, file: start.file, next: start.line.saturating_sub(1) as usize }
    }

    /// The unread notes above the token at `at`. `previous` is the position of the token before it.
    pub fn above(&mut self, previous: Position, at: Position) -> Vec<Note> {
        let end = (at.line.saturating_sub(1) as usize).min(self.lines.len());
        if at.file != self.file || end <= self.next {
            return Vec::new();
        }
        let mut notes = Vec::new();
        // How many notes there were where each open branch of a conditional began. A branch that
        // also ends here holds no token, so its comments speak of code that is not there.
        let mut branches: Vec<usize> = Vec::new();
        let mut has_left_out = false;
        // How many notes precede a struct that has been moved out of the body, with its comments.
        let mut before_struct = None;
        let opens_block = self.lines[self.next].code.trim_end().ends_with('{');
        for index in std::mem::replace(&mut self.next, end)..end {
            let line = &self.lines[index];
            let directive = line.directive().map(|(name, _)| name);
            if matches!(directive, Some("else" | "elif" | "endif")) {
                notes.truncate(branches.pop().unwrap_or(notes.len()));
                has_left_out = true;
            }
            match directive {
                Some("if" | "ifdef" | "ifndef" | "else" | "elif") => branches.push(notes.len()),
                Some(_) => continue,
                None => {}
            }
            if line.is_code() && branches.is_empty() && index >= previous.line as usize {
                if line.code.trim_start().starts_with("struct") {
                    let gap = notes.iter().rposition(|note| !matches!(note, Note::Comment(_)));
                    before_struct = before_struct.or(Some(gap.map_or(0, |gap| gap + 1)));
                }
                if let Some(count) = before_struct {
                    notes.truncate(count);
                    continue;
                }
            }
            let is_beside = previous.file == self.file && index + 1 == previous.line as usize;
            match line.comment.clone() {
                Some(text) if is_beside => {
                    let above = index.checked_sub(1).map(|above| &self.lines[above]);
                    let is_aligned = above.is_some_and(|above| {
                        above.is_code()
                            && above.comment.is_some()
                            && above.code.len() == line.code.len()
                    });
                    notes.push(Note::Beside { text, is_aligned })
                }
                Some(text) => notes.push(Note::Comment(text)),
                // This blank line set apart a conditional that is gone.
                None if has_left_out
                    && notes.last().map_or(opens_block, |last| *last == Note::Blank) => {}
                None if line.is_codeless() => notes.push(Note::Blank),
                None => {}
            }
        }
        paragraphs(notes)
    }

    /// Like [`Notes::above`], but without the blank lines.
    pub fn comments_above(&mut self, previous: Position, at: Position) -> Vec<Note> {
        self.above(previous, at).into_iter().filter(Note::is_comment).collect()
    }
}

/// Joins the lines of each comment, less the empty ones that its `/*` and `*/` stood on.
fn paragraphs(lines: Vec<Note>) -> Vec<Note> {
    let mut notes: Vec<Note> = Vec::new();
    for line in lines {
        match (notes.last_mut(), line) {
            (Some(Note::Comment(text)), Note::Comment(more)) => *text += &format!("\n{more}"),
            (_, line) => notes.push(line),
        }
    }
    notes.retain_mut(|note| match note {
        Note::Blank | Note::Joined => true,
        Note::Comment(text) | Note::Beside { text, .. } => {
            *text = text.trim_matches('\n').to_owned();
            !text.is_empty()
        }
    });
    notes
}
