//! The declarations of a hand-written WGSL file.

use std::path::Path;

use registry::Library;

use crate::job::Error;
use crate::port::declaration::{Declaration, Signature};
use crate::port::source::{self, Source};
use crate::tokens::{Syntax, Token, tokens};

/// A function with one of these attributes belongs to a whole shader, unless it is one of the library's kernels.
const STAGES: [&str; 3] = ["fragment", "vertex", "compute"];

pub fn read(
    syntax: &dyn Syntax,
    library: &Library,
    file: &Path,
) -> Result<(Vec<Declaration>, Source), Error> {
    let text = source::read(file)?;
    let origins = (1..=text.lines().count()).map(|line| format!("{}:{line}", file.display()));
    let source = Source { origins: origins.collect(), text };
    let (tokens, mut found) = (tokens(&source.text), Vec::new());
    for tokens in syntax.declarations(&tokens) {
        let is_entry =
            tokens.windows(2).any(|it| it[0].text == "@" && STAGES.contains(&it[1].text));
        let name = syntax.function_name(tokens).map(|at| tokens[at].text);
        let is_kernel = library.kernels.iter().any(|kernel| Some(&*kernel.target_name) == name);
        if (is_kernel || !is_entry) && tokens[0].text != ";" {
            let text = &source.text[tokens[0].span.start..tokens[tokens.len() - 1].span.end];
            found.push(Declaration::new(
                &source,
                tokens,
                text.to_owned(),
                signature(syntax, tokens),
            ));
        }
    }
    Ok((found, source))
}

fn signature(syntax: &dyn Syntax, declaration: &[Token]) -> Option<Signature> {
    let name = syntax.function_name(declaration)?;
    let head = &declaration[..declaration.iter().position(|token| token.text == "{")?];
    let close = head.iter().rposition(|token| token.text == ")")?;
    // Each type stands between a colon and the next parameter's name.
    let pieces: Vec<&[Token]> = head.get(name + 2..close)?.split(|it| it.text == ":").collect();
    let mut parameters = Vec::new();
    for (number, piece) in pieces.iter().enumerate().skip(1) {
        parameters.push(type_of(&piece[..piece.len() - usize::from(number + 1 < pieces.len())]));
    }
    let result = head.get(close + 3..).map_or("void".to_owned(), type_of);
    Some(Signature { name: declaration[name].text.to_owned(), result, parameters })
}

/// Spells a type without its pointer, and with `vec3<f32>` as `vec3f`.
fn type_of(tokens: &[Token]) -> String {
    let is_wrapper = |text: &&str| ["ptr", "function", "array", "<", ">", ">>", ","].contains(text);
    let mut words = tokens.iter().map(|token| token.text).filter(|text| !is_wrapper(text));
    let name = words.next().unwrap_or_default();
    let has_letter = !name.ends_with(|c: char| c.is_ascii_digit());
    let ty = match words.next() {
        Some(scalar) if name.starts_with("texture_") || scalar == "bool" => {
            format!("{name}<{scalar}>")
        }
        Some(scalar) if !has_letter && name.starts_with(['v', 'm']) => {
            format!("{name}{}", &scalar[..1])
        }
        _ => name.to_owned(),
    };
    if tokens.iter().any(|token| token.text == "array") { ty + "[]" } else { ty }
}
