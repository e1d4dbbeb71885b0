//! What several respellings ask of the tokens.

use std::ops::Range;

use crate::tokens::Tokens;

/// Lengthens a name until no token has it.
pub(super) fn unused_name(tokens: &Tokens, mut name: String) -> String {
    while tokens.all.iter().any(|token| token.text == name) {
        name.push('x');
    }
    name
}

/// The tokens of each argument or parameter in the brackets that open at `open`.
pub(super) fn arguments(tokens: &Tokens, open: usize) -> Vec<Range<usize>> {
    let (mut found, mut start, close) = (Vec::new(), open + 1, tokens.partner(open));
    while start < close {
        let end = tokens.find(start..close, &[","]);
        found.push(start..end);
        start = end + 1;
    }
    found
}
