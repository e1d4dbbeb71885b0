//! dxc's errors and warnings. Only this file reads their words.

use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct DxcError {
    pub file: String,
    pub line: u32,
    pub column: usize,
    pub kind: DxcErrorKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DxcErrorKind {
    IncludeCycle,
    UnknownName,
    Recursion,
    UndefinedFunction,
    /// The SPIR-V back end has no variable for something that the parser knows.
    UnregisteredDeclaration,
    Other,
}

/// How the message of each kind starts, since dxc gives its errors no codes.
const KINDS: [(&str, DxcErrorKind); 6] = [
    ("#include nested too deeply", DxcErrorKind::IncludeCycle),
    ("use of undeclared identifier", DxcErrorKind::UnknownName),
    ("unknown type name", DxcErrorKind::UnknownName),
    ("recursive functions ", DxcErrorKind::Recursion),
    ("found undefined function", DxcErrorKind::UndefinedFunction),
    ("found unregistered decl", DxcErrorKind::UnregisteredDeclaration),
];

/// The errors that have a position.
pub fn dxc_errors(messages: &str) -> Vec<DxcError> {
    messages.lines().filter_map(error).collect()
}

/// What each error says, whether it has a position or not.
pub fn error_texts(messages: &str) -> Vec<String> {
    let text = |line: &str| {
        let unplaced = line.trim_start_matches("fatal ").strip_prefix("error: ");
        unplaced.map(str::to_owned).or_else(|| Some(error(line)?.message))
    };
    messages.lines().filter_map(text).collect()
}

/// The warnings about a variable or an output that is read or left without a value.
pub fn unset_warnings(messages: &str) -> Vec<DxcError> {
    let warning = |line: &str| {
        let (text, flag) = line.trim_end().rsplit_once(" [-W")?;
        let is_wanted = flag == "parameter-usage]" || flag.ends_with("uninitialized]");
        let (position, message) = text.split_once(": warning: ").filter(|_| is_wanted)?;
        at(position, message)
    };
    messages.lines().filter_map(warning).collect()
}

fn error(text: &str) -> Option<DxcError> {
    let (position, message) =
        text.split_once(": error: ").or_else(|| text.split_once(": fatal error: "))?;
    at(position, message)
}

fn at(position: &str, message: &str) -> Option<DxcError> {
    let mut pieces = position.rsplitn(3, ':');
    let (column, line) = (pieces.next()?.parse().ok()?, pieces.next()?.parse().ok()?);
    let known = KINDS.iter().find(|(start, _)| message.starts_with(start));
    let kind = known.map_or(DxcErrorKind::Other, |&(_, kind)| kind);
    Some(DxcError {
        file: pieces.next()?.to_owned(),
        line,
        column,
        kind,
        message: message.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_source_paths_and_notes_are_no_part_of_an_error() {
        let said = "/guard/a.hlsl:3:5: error: no matching function\n  f(); // guard\n  ^\n\
                    /guard/a.hlsl:1:1: note: guard\nerror: validation errors\n";
        assert_eq!(error_texts(said), ["no matching function", "validation errors"]);
    }
}
