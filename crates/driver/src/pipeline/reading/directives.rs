//! Finds the places in a file that name another file.

use std::ops::Range;

use model::source::words;

/// The `"name"` or `<name>` of an include.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IncludeName {
    /// The path as it is written, but with `/` between its steps.
    pub path: String,
    pub is_angled: bool,
}

impl IncludeName {
    /// The name at the start of the text, and its length there.
    pub fn parse(text: &str) -> Option<(IncludeName, usize)> {
        let is_angled = text.starts_with('<');
        let (path, _) =
            text.strip_prefix(['"', '<'])?.split_once(if is_angled { '>' } else { '"' })?;
        Some((IncludeName { path: path.replace('\\', "/"), is_angled }, path.len() + 2))
    }
}

#[derive(Debug, PartialEq)]
pub enum DirectiveKind {
    Include(IncludeName),
    /// An include whose name a macro makes, from these tokens.
    ComputedInclude(String),
    HasInclude(IncludeName),
    /// `#line`, with its number.
    Line(u32),
    /// The `#error` in `#define MISSING(what) #error #what`, which FXC accepts until the macro is used.
    ErrorInMacro,
}

#[derive(Debug, PartialEq)]
pub struct Directive {
    pub kind: DirectiveKind,
    /// The bytes that name the file, and for `#line` the number too.
    pub operand: Range<usize>,
    /// The line on which the directive ends, counted from 1.
    pub line: u32,
}

/// Finds the directives of a text, including those under a condition that does not hold.
pub fn find(text: &str) -> Vec<Directive> {
    let code = wrappers::blank_comments(text);
    let mut found = Vec::new();
    let (mut counted, mut line) = (0, 1);
    let mut start = 0;
    for logical_line in code.split('\n') {
        let end = start + logical_line.trim_end().len();
        start += logical_line.len() + 1;
        let Some(rest) = logical_line.trim().strip_prefix('#') else { continue };
        line += text[counted..start - 1].matches('\n').count() as u32;
        counted = start - 1;
        // Each piece is a tail of the line, so its length tells where it starts.
        let mut add = |kind, tail: &str, length: usize| {
            let first = end - tail.len();
            found.push(Directive { kind, operand: first..first + length, line });
        };
        let rest = rest.trim_start();
        let after_word = rest.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
        let (word, operand) = (&rest[..rest.len() - after_word.len()], after_word.trim_start());
        match word {
            "include" => match IncludeName::parse(operand) {
                Some((name, length)) => add(DirectiveKind::Include(name), operand, length),
                None if operand.is_empty() => {}
                None => {
                    add(DirectiveKind::ComputedInclude(operand.to_owned()), operand, operand.len())
                }
            },
            // This directive is Unity's. The operand is made to start inside the word, so that
            // replacing it leaves a plain `#include`.
            "include_with_pragmas" => {
                if let Some((name, length)) = IncludeName::parse(operand) {
                    let tail = &rest["include".len()..];
                    add(DirectiveKind::Include(name), tail, tail.len() - operand.len() + length);
                }
            }
            "define" if operand.contains("#error") => {
                let (head, body) = operand.split_at(operand.find(')').unwrap_or(operand.len()));
                if let Some(at) =
                    body.find("#error ").filter(|_| words(head).all(|it| it != "error"))
                {
                    add(DirectiveKind::ErrorInMacro, &body[at..], "#error".len());
                }
            }
            // `# 12 "file"` is what other preprocessors write for `#line`.
            "line" | "" => {
                if let Ok(number) = operand.split_whitespace().next().unwrap_or("").parse() {
                    add(DirectiveKind::Line(number), operand, operand.len());
                }
            }
            _ => {
                let mut rest = operand;
                while let Some((_, after)) = rest.split_once("__has_include") {
                    rest = after.trim_start_matches([' ', '\t', '(']);
                    if let Some((name, length)) = IncludeName::parse(rest) {
                        add(DirectiveKind::HasInclude(name), rest, length);
                    }
                }
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn operands(text: &str) -> Vec<(u32, &str)> {
        find(text).into_iter().map(|found| (found.line, &text[found.operand])).collect()
    }

    #[test]
    fn comments_and_continuations_hide_no_directive() {
        let text = "/* é */ # /* b */ include /* c */ \"a//b.h\" // d\n#include \\\n <c.h>\n\
                    #if __has_include(\"d.h\") || __has_include ( <e.h> )\n#include NAME(x) // f\n\
                    #line 70 \"g.h\"\n";
        let expected = [
            (1, "\"a//b.h\""),
            (3, "<c.h>"),
            (4, "\"d.h\""),
            (4, "<e.h>"),
            (5, "NAME(x)"),
            (6, "70 \"g.h\""),
        ];
        assert_eq!(operands(text), expected);
    }

    #[test]
    fn a_directive_in_a_comment_is_none() {
        let text = "/*\n#include \"a.h\"\n*/\n// b \\\n#include \"b.h\"\nx #include \"c.h\"\n#";
        assert_eq!(operands(text), []);
    }
}
