//! One top-level declaration of a hand-written port.

use std::path::Path;

use super::source::PortText;
use crate::job::{Error, Job};
use crate::tokens::{DeclarationStyle, Token, tokens};

/// How a hand-written file of one language is read.
pub trait Handwriting: DeclarationStyle {
    fn read(&self, job: &Job, file: &Path) -> Result<PortText, Error>;

    /// Returns the text to compile for a declaration, or None if that belongs to a whole shader.
    fn text_to_keep(&self, job: &Job, text: &str, declaration: &[Token]) -> Option<String>;

    /// Spells the types of a function's result and of its parameters, as a [`Signature`] has them. The
    /// three runs of tokens are those before its name, inside its brackets, and after those.
    fn types(&self, head: [&[Token]; 3]) -> Option<(String, Vec<String>)>;

    /// If this line of a compiler's log is an error, gives the line that it is about and its message.
    fn complaint<'l>(&self, log_line: &'l str) -> Option<(usize, &'l str)>;
}

pub struct Declaration {
    /// The text to compile, which starts on a new line and keeps its line breaks.
    pub text: String,
    /// The declaration's first line in the preprocessed text, counted from 0.
    pub first_line: usize,
    pub signature: Option<Signature>,
    pub is_definition: bool,
    /// Why the declaration does not compile, if it does not.
    pub fault: Option<String>,
}

/// A function's name and types. The types have no qualifiers, and an array has no length: `vec4[]`.
#[derive(Clone, PartialEq)]
pub struct Signature {
    pub name: String,
    pub result: String,
    pub parameters: Vec<String>,
}

/// Lists the declarations of a file, leaving out what belongs to a whole shader.
pub fn all_in(source: &PortText, job: &Job, language: &dyn Handwriting) -> Vec<Declaration> {
    let declaration = |tokens: &[Token]| {
        Some(Declaration {
            text: language.text_to_keep(job, &source.text, tokens)?,
            first_line: source.text[..tokens[0].span.start].matches('\n').count(),
            signature: signature(language, tokens),
            is_definition: tokens[tokens.len() - 1].text == "}",
            fault: None,
        })
    };
    let tokens = tokens(&source.text);
    let all = language.declarations(&tokens).into_iter();
    all.filter(|tokens| tokens[0].text != ";").filter_map(declaration).collect()
}

fn signature(language: &dyn Handwriting, declaration: &[Token]) -> Option<Signature> {
    let name = language.function_name(declaration)?;
    let head = declaration.split(|token| token.text == "{").next()?;
    let close = head.iter().rposition(|token| token.text == ")")?;
    let inside = head.get(name + 2..close)?;
    let (result, parameters) =
        language.types([&head[..name], inside, &declaration[close + 1..]])?;
    Some(Signature { name: head[name].text.to_owned(), result, parameters })
}
