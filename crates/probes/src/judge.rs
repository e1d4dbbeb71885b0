//! Whether what a tool said, or what the code holds, is what a case expects.
//!
//! Each function gives the reason for a failure as its error.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

/// A failed search lists this many lines for each pattern.
const LINES_SHOWN: usize = 5;

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// The errors in glslang's output, without the lines that only say that it gave up.
pub fn glslang_errors(output: &str) -> Vec<String> {
    static SUMMARY: LazyLock<Regex> =
        LazyLock::new(|| regex(r"'' : compilation terminated|^\d+ compilation errors"));
    let errors = output.lines().filter_map(|line| line.strip_prefix("ERROR: "));
    errors.filter(|error| !SUMMARY.is_match(error)).map(str::to_owned).collect()
}

/// The diagnostics of a refused build, without their count, or the paths and lines that they quote.
pub fn refusal_errors(refusal: &str) -> Vec<String> {
    static ASIDE: LazyLock<Regex> =
        LazyLock::new(|| regex(r"^\s*(?:-->|:::|\d+ \|)|^error: \d+ of the library's "));
    let mut errors: Vec<String> = Vec::new();
    for line in refusal.lines().filter(|line| !ASIDE.is_match(line)) {
        match (line.strip_prefix("error: "), errors.last_mut()) {
            (None, Some(error)) => error.extend(["\n", line]),
            (title, _) => errors.push(title.unwrap_or(line).to_owned()),
        }
    }
    errors
}

/// Checks that each expected message is in some error, and that each error holds some expected message.
pub fn errors(expected: &[String], errors: &[String]) -> Result<(), String> {
    if let Some(missing) = expected.iter().find(|text| !errors.iter().any(|e| e.contains(*text))) {
        return Err(format!("it failed, but no error says {missing:?}"));
    }
    match errors.iter().find(|error| !expected.iter().any(|text| error.contains(text))) {
        Some(other) => {
            let title = other.lines().next().unwrap_or_default().trim();
            Err(format!("it failed with a further error that is not expected: {title}"))
        }
        None => Ok(()),
    }
}

/// Code with each comment made a space, keeping the line numbers.
pub fn without_comments(code: &str) -> String {
    static COMMENT: LazyLock<Regex> = LazyLock::new(|| regex(r"//(?:\\\n|[^\n])*|/\*(?s:.*?)\*/"));
    let blank = |found: &Captures| format!(" {}", "\n".repeat(found[0].matches('\n').count()));
    COMMENT.replace_all(code, blank).into_owned()
}

/// Searches `files`, each a name and its code.
pub fn search(files: &[(&str, &str)], present: &[Regex], absent: &[Regex]) -> Result<(), String> {
    let mut problems = Vec::new();
    for pattern in present {
        if !files.iter().any(|(_, code)| pattern.is_match(code)) {
            problems.push(format!("nothing matches `{pattern}`"));
        }
    }
    for pattern in absent {
        let mut matches = files.iter().flat_map(|&(name, code)| {
            pattern.find_iter(code).map(move |found| (name, code, found))
        });
        for (name, code, found) in matches.by_ref().take(LINES_SHOWN) {
            let index = code[..found.start()].matches('\n').count();
            let line = code.lines().nth(index).unwrap_or_default().trim();
            problems.push(format!("{name}:{}: `{pattern}` matches: {line}", index + 1));
        }
        match matches.count() {
            0 => {}
            more => problems.push(format!("`{pattern}` matches {more} more times")),
        }
    }
    if problems.is_empty() { Ok(()) } else { Err(problems.join("\n")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(items: &[&str]) -> Vec<String> {
        items.iter().map(|&item| item.to_owned()).collect()
    }

    #[test]
    fn a_missing_or_a_further_error_fails() {
        let said = texts(&["'f' : no matching overload", "'x' : undeclared identifier"]);
        assert_eq!(errors(&texts(&["overload", "undeclared"]), &said), Ok(()));
        assert!(errors(&texts(&["overload"]), &said).unwrap_err().contains("undeclared"));
        assert!(errors(&texts(&["syntax"]), &said).unwrap_err().contains("\"syntax\""));
        assert!(errors(&texts(&["overload"]), &[]).is_err());
    }

    #[test]
    fn quoted_source_and_paths_are_no_part_of_a_message() {
        let refusal =
            "error: first\n --> guard.hlsl:9:1\n  |\n9 | guard();\n  | ^^^ here\nerror: second";
        assert_eq!(refusal_errors(refusal), ["first\n  |\n  | ^^^ here", "second"]);
    }

    #[test]
    fn glslang_s_summary_is_no_error() {
        let output = "0.frag\nERROR: 0:3: 'f' : no overload\nERROR: 0:3: '' : compilation terminated \n\
                      ERROR: 2 compilation errors.  No code generated.\n";
        assert_eq!(glslang_errors(output), ["0:3: 'f' : no overload"]);
    }

    #[test]
    fn a_search_skips_comments_and_counts_their_lines() {
        let code =
            without_comments("// inout /*\n/* inout\n // */ in/**/out a;\ninout b; // \\\ninout\n");
        let found = search(&[("a.glsl", &code)], &[], &[regex(r"\binout\b")]);
        assert_eq!(found.unwrap_err(), "a.glsl:4: `\\binout\\b` matches: inout b;");
    }

    #[test]
    fn a_present_pattern_may_be_in_any_file() {
        let files = [("a", "one"), ("b", "two")];
        assert_eq!(search(&files, &[regex("two")], &[regex("three")]), Ok(()));
        assert_eq!(search(&files, &[regex("three")], &[]).unwrap_err(), "nothing matches `three`");
    }
}
