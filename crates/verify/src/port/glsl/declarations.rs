//! The declarations of a hand-written GLSL file.

use std::path::Path;

use model::Type;

use crate::job::{Error, Job};
use crate::port::declaration::{Declaration, Signature};
use crate::port::source::{Source, preprocess};
use crate::tokens::{Kind, Syntax, Token, tokens};

const QUALIFIERS: [&str; 8] =
    ["const", "in", "out", "inout", "highp", "mediump", "lowp", "precise"];
/// A declaration that starts with one of these belongs to a whole shader, not to its functions.
const INTERFACE: [&str; 7] = ["in", "out", "flat", "smooth", "varying", "attribute", "layout"];

pub fn read(
    syntax: &dyn Syntax,
    job: &Job,
    file: &Path,
) -> Result<(Vec<Declaration>, Source), Error> {
    let source = preprocess(job, file)?;
    let (tokens, mut found) = (tokens(&source.text), Vec::new());
    for tokens in syntax.declarations(&tokens) {
        let (first, signature) = (tokens[0].text, signature(syntax, tokens));
        let is_main = signature.as_ref().is_some_and(|found| found.name == "main");
        if !is_main && ![";", "precision"].contains(&first) && !INTERFACE.contains(&first) {
            let text = at_full_precision(&source.text, tokens);
            found.push(Declaration::new(&source, tokens, text, signature));
        }
    }
    Ok((found, source))
}

fn signature(syntax: &dyn Syntax, declaration: &[Token]) -> Option<Signature> {
    let name = syntax.function_name(declaration)?;
    let body = declaration.iter().position(|token| token.text == "{");
    let head = &declaration[..body.unwrap_or(declaration.len())];
    let close = head.iter().rposition(|token| token.text == ")")?;
    let parameters = head.get(name + 2..close)?.split(|token| token.text == ",");
    Some(Signature {
        name: declaration[name].text.to_owned(),
        result: type_of(&declaration[..name])?,
        parameters: parameters.filter_map(type_of).filter(|ty| ty != "void").collect(),
    })
}

fn type_of(tokens: &[Token]) -> Option<String> {
    let name = tokens.iter().find(|t| t.kind == Kind::Word && !QUALIFIERS.contains(&t.text))?.text;
    let name = Type::builtin(name).map_or(name.to_owned(), |ty| ty.to_string());
    Some(if tokens.iter().any(|token| token.text == "[") { name + "[]" } else { name })
}

/// Makes every precision `highp`. How coarse `mediump` is depends on the device, and says nothing about
/// whether the port's logic has drifted.
fn at_full_precision(text: &str, tokens: &[Token]) -> String {
    let (mut copy, mut end) = (String::new(), tokens[0].span.start);
    for token in tokens {
        let is_low = ["mediump", "lowp"].contains(&token.text);
        copy.extend([&text[end..token.span.start], if is_low { "highp" } else { token.text }]);
        end = token.span.end;
    }
    copy
}
