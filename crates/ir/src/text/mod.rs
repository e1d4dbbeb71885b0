//! What the printers of all targets share: the breaking of long lines, comments, names and digits.

mod phrase;

use std::fmt::Write;

use model::source::Comments;
use model::written::Note;

use crate::Components;

pub use phrase::Phrase;

/// Lines are wrapped to stay within this many columns.
const WIDTH: usize = 110;
/// A statement that its author did not break stays on one line if it fits in this many columns.
pub const WHOLE_WIDTH: usize = 160;
pub const INDENT: usize = 4;

/// Text as `//` comments, which nothing in the text can end or carry on into code.
pub fn comment(text: &str, indent: usize) -> String {
    let mut lines = String::new();
    for line in text.lines() {
        // WGSL also ends a line at Unicode's line and paragraph separators.
        let may_break =
            |c: char| c.is_control() && c != '\t' || matches!(c, '\u{2028}' | '\u{2029}');
        let line = line.replace(may_break, " ");
        let line = line.trim_end();
        let gap = if line.is_empty() || line.starts_with("//") { "" } else { " " };
        let stop = if line.ends_with('\\') { " //" } else { "" };
        let _ = writeln!(lines, "{:indent$}//{gap}{line}{stop}", "");
    }
    lines
}

/// Whole lines: `code` with the comments that stood above and beside its source.
pub fn commented(code: &str, comments: Option<&Comments>, indent: usize) -> String {
    let Some(Comments { above, trailing, .. }) = comments else {
        return format!("{:indent$}{code}\n", "");
    };
    let beside =
        if trailing.is_empty() { "\n".to_owned() } else { format!(" {}", comment(trailing, 0)) };
    format!("{}{:indent$}{code}{beside}", comment(above, indent), "")
}

/// `start`, then the items with commas between them, on as many lines as they need.
pub fn wrapped_list(start: &str, items: &[String]) -> String {
    let mut text = start.to_owned();
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            let fits = column(&text) + item.len() + 4 <= WIDTH;
            let _ = if fits { write!(text, ", ") } else { write!(text, ",\n{:INDENT$}", "") };
        }
        text.push_str(item);
    }
    text
}

/// The shortest digits that a compiler reads back to the same bits. None for an infinity, a NaN,
/// and a subnormal, which it may flush to zero.
pub fn float(value: f32) -> Option<String> {
    if !value.is_finite() || value.is_subnormal() {
        return None;
    }
    // Compilers read a literal as a double first. That can round twice, or overflow at the very top.
    let shortest = Some(format!("{value:e}"))
        .filter(|text| value.abs() >= 1e6 && !text.contains('.'))
        .unwrap_or_else(|| format!("{value:?}"));
    let survives = shortest
        .parse::<f64>()
        .is_ok_and(|wide| wide as f32 == value && wide.abs() <= f64::from(f32::MAX));
    // The shortest digits of a large whole number are padded with zeros, where its own would fit.
    Some(if value.fract() == 0.0 && shortest.ends_with(".0") {
        format!("{:.1}", f64::from(value))
    } else if survives {
        shortest
    } else {
        format!("{value:.9e}")
    })
}

/// A name in ASCII alone, and without two underscores in a row, which every target reserves somewhere.
pub fn identifier(name: &str) -> String {
    let mut text = String::new();
    for c in name.chars() {
        match c {
            '_' if text.ends_with('_') => {}
            c if c == '_' || c.is_ascii_alphanumeric() => text.push(c),
            c => text += &format!("u{:04x}", u32::from(c)),
        }
    }
    text
}

/// `.xyzw` or `.rgba`, as far as the components go.
pub fn swizzle(components: &Components) -> String {
    let set = if components.is_colour { b"rgba" } else { b"xyzw" };
    let letters = components.iter().map(|&component| char::from(set[usize::from(component)]));
    std::iter::once('.').chain(letters).collect()
}

/// Pads the unfinished last line, or the lines with comments above it, so that the comments line up.
fn align(text: &mut String) {
    let comment_at = |line: &str| line.find(" //").filter(|&at| !line[..at].trim().is_empty());
    let (own, above) = (column(text), text.rsplit('\n').nth(1).and_then(comment_at));
    let Some(above) = above else { return };
    if own <= above {
        return text.extend(std::iter::repeat_n(' ', above - own));
    }
    let mut end = text.len() - own;
    while end > 0 {
        let start = end - 1 - column(&text[..end - 1]);
        if comment_at(&text[start..end]) != Some(above) {
            break;
        }
        text.insert_str(start + above, &" ".repeat(own - above));
        end = start;
    }
}

/// Adds a note to whole lines.
pub fn add_note(lines: &mut String, note: &Note, indent: usize) {
    match note {
        Note::Blank => lines.push('\n'),
        Note::Joined => {}
        Note::Beside { text, is_aligned } if !lines.is_empty() && !lines.ends_with("\n\n") => {
            lines.pop();
            if *is_aligned {
                align(lines);
            }
            let _ = write!(lines, " {}", comment(text, 0));
        }
        Note::Beside { text, .. } | Note::Comment(text) => *lines += &comment(text, indent),
    }
}

fn column(text: &str) -> usize {
    text.len() - text.rfind('\n').map_or(0, |end| end + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_can_leave_a_comment() {
        assert_eq!(
            comment("a */ b\\\n\n#define X\0\rint\u{2028}y;", 0),
            "// a */ b\\ //\n//\n// #define X  int y;\n"
        );
    }
}
