//! The declarations of a hand-written GLSL file.

use std::path::Path;

use model::Type;

use super::WebGl;
use crate::job::{Error, Job};
use crate::port::declaration::Handwriting;
use crate::port::source::{PortText, preprocess};
use crate::tokens::{DeclarationStyle, Token, TokenKind, edited, span_of, tokens};

const QUALIFIERS: [&str; 8] =
    ["const", "in", "out", "inout", "highp", "mediump", "lowp", "precise"];
/// A declaration that starts with one of these belongs to a whole shader, not to its functions.
const INTERFACE: [&str; 7] = ["in", "out", "flat", "smooth", "varying", "attribute", "layout"];

impl Handwriting for WebGl {
    fn read(&self, job: &Job, file: &Path) -> Result<PortText, Error> {
        preprocess(job, file)
    }

    fn text_to_keep(&self, _: &Job, text: &str, declaration: &[Token]) -> Option<String> {
        let is_main =
            self.function_name(declaration).is_some_and(|at| declaration[at].text == "main");
        let first = declaration[0].text;
        (!is_main && first != "precision" && !INTERFACE.contains(&first))
            .then(|| at_full_precision(&text[span_of(declaration)]))
    }

    fn types(&self, [before, inside, _]: [&[Token]; 3]) -> Option<(String, Vec<String>)> {
        let parameters = inside.split(|token| token.text == ",").filter_map(type_of);
        Some((type_of(before)?, parameters.filter(|ty| ty != "void").collect()))
    }

    fn complaint<'l>(&self, log_line: &'l str) -> Option<(usize, &'l str)> {
        let (line, message) = log_line.strip_prefix("ERROR: 0:")?.split_once(':')?;
        Some((line.parse().ok()?, message))
    }
}

fn type_of(tokens: &[Token]) -> Option<String> {
    let name =
        tokens.iter().find(|t| t.kind == TokenKind::Word && !QUALIFIERS.contains(&t.text))?.text;
    let name = Type::builtin(name).map_or(name.to_owned(), |ty| ty.to_string());
    Some(if tokens.iter().any(|token| token.text == "[") { name + "[]" } else { name })
}

/// Makes every precision `highp`. How coarse `mediump` is depends on the device, and says nothing about
/// whether the port's logic has drifted.
fn at_full_precision(text: &str) -> String {
    let lower = tokens(text).into_iter().filter(|token| ["mediump", "lowp"].contains(&token.text));
    edited(text, lower.map(|token| (token.span, "highp".to_owned())).collect())
}
