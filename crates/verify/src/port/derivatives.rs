//! Shows where the text under test takes a derivative in only some pixels of a block.
//!
//! On a GPU the result is then undefined. SwiftShader computes all four pixels anyway, so its result
//! looks right, as it does for `outside || fwidth(x) != 0.0`. So each derivative first calls `$note`, which
//! adds its place to the pixel's `$noted`, and the harness compares those sums once the call is over.

use crate::tokens::{TokenKind, closing, edited, tokens};

/// Returns the text with each call of a builtin in `names` made `($note(N) OPERATOR call)`.
/// `$note` returns 1.0.
pub fn noted(text: &str, prefix: &str, names: &[&str], operator: char) -> String {
    let (tokens, mut edits) = (tokens(text), Vec::new());
    for (at, three) in tokens.windows(3).enumerate() {
        // A hand-written port may define a function of such a name.
        let is_declared = three[0].kind == TokenKind::Word
            && !["return", "else", "if", "while"].contains(&three[0].text);
        if is_declared || !names.contains(&three[1].text) || three[2].text != "(" {
            continue;
        }
        let arguments = &tokens[at + 2..];
        if let Some(close) = closing(arguments) {
            let before = format!("({prefix}note({}.0) {operator} ", 1 + at % 61);
            let (start, end) = (three[1].span.start, arguments[close].span.end);
            edits.extend([(start..start, before), (end..end, ")".to_owned())]);
        }
    }
    edited(text, edits)
}
