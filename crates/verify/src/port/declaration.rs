//! One top-level declaration of a hand-written port.

use super::source::Source;
use crate::tokens::Token;

pub struct Declaration {
    /// It starts on a new line, and keeps its line breaks.
    pub text: String,
    /// Its first line in the preprocessed text, counted from 0.
    pub first_line: usize,
    pub signature: Option<Signature>,
    pub is_definition: bool,
    /// Why it does not compile.
    pub fault: Option<String>,
}

/// A function's name and types. The types have no qualifiers, and an array has no length: `vec4[]`.
#[derive(Clone, PartialEq)]
pub struct Signature {
    pub name: String,
    pub result: String,
    pub parameters: Vec<String>,
}

impl Declaration {
    pub fn new(
        source: &Source,
        tokens: &[Token],
        text: String,
        signature: Option<Signature>,
    ) -> Declaration {
        let first_line = source.text[..tokens[0].span.start].matches('\n').count();
        let is_definition = tokens[tokens.len() - 1].text == "}";
        Declaration { text, first_line, signature, is_definition, fault: None }
    }
}
