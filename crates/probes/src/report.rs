//! The results of a run, as text and as JUnit XML.

use std::fmt::Write;

use crate::Case;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// How the outcome differs from the expectation.
    pub reason: String,
    /// What the tool said, if one ran.
    pub output: String,
    /// The kept file that shows the failure, or the command that repeats it.
    pub reproduce: String,
}

pub struct Report<'a> {
    /// The matrix's path, as it is to be shown.
    pub file: &'a str,
    pub results: Vec<(&'a Case, Result<(), Mismatch>)>,
}

impl Report<'_> {
    pub fn failed(&self) -> usize {
        self.results.iter().filter(|(_, result)| result.is_err()).count()
    }

    /// A line for each case.
    pub fn listing(&self) -> String {
        let line = |(case, result): &(&Case, Result<(), Mismatch>)| {
            let verdict = if result.is_ok() { "ok" } else { "FAIL" };
            format!("{verdict:<4}  {}: {}", case.group, case.name)
        };
        self.results.iter().map(line).collect::<Vec<_>>().join("\n")
    }

    /// Every failure in full, then the counts.
    pub fn conclusion(&self) -> String {
        let mut text = String::new();
        let mut shown: Vec<(&Case, &Mismatch)> = Vec::new();
        for (case, result) in &self.results {
            let Err(failure) = result else { continue };
            let _ = writeln!(text, "\n{}:{}: FAIL {}", self.file, case.line, case.name);
            // One refused build fails many cases, and its diagnostics may be long.
            let details = match shown.iter().find(|(_, earlier)| *earlier == failure) {
                Some((earlier, _)) => format!("the same failure as `{}`", earlier.name),
                None => details(failure),
            };
            for line in details.lines() {
                let _ = writeln!(text, "{}", format!("    {line}").trim_end());
            }
            shown.push((case, failure));
        }
        let gap = if text.is_empty() { "" } else { "\n" };
        let failed = self.failed();
        format!("{text}{gap}{} passed, {failed} failed", self.results.len() - failed)
    }

    pub fn junit(&self, suite: &str) -> String {
        let counts = format!("tests=\"{}\" failures=\"{}\"", self.results.len(), self.failed());
        let (suite, file) = (escape(suite), escape(self.file));
        let mut xml = format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  \
             <testsuite name=\"{suite}\" {counts}>\n"
        );
        for (case, result) in &self.results {
            let _ = write!(
                xml,
                "    <testcase classname=\"{suite}.{}\" name=\"{}\" file=\"{file}\" line=\"{}\"",
                case.group,
                escape(&case.name),
                case.line
            );
            let _ = match result {
                Ok(()) => writeln!(xml, "/>"),
                Err(failure) => writeln!(
                    xml,
                    ">\n      <failure message=\"{}\">{}</failure>\n    </testcase>",
                    escape(failure.reason.lines().next().unwrap_or_default()),
                    escape(&details(failure))
                ),
            };
        }
        xml + "  </testsuite>\n</testsuites>\n"
    }
}

fn details(failure: &Mismatch) -> String {
    let pieces = [&failure.reason, &failure.output, &failure.reproduce].map(|text| text.trim_end());
    pieces.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\n' | '\t' => escaped.push(c),
            // XML 1.0 has no way to write these.
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(c),
        }
    }
    escaped
}
