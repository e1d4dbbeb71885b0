//! The declarations of a hand-written WGSL file.

use std::path::Path;

use super::WebGpu;
use crate::job::{Error, Job};
use crate::port::declaration::Handwriting;
use crate::port::source::{self, PortText};
use crate::tokens::{DeclarationStyle, Token, span_of};

/// A function with one of these attributes belongs to a whole shader, unless it is one of the library's kernels.
const STAGES: [&str; 3] = ["fragment", "vertex", "compute"];

impl Handwriting for WebGpu {
    fn read(&self, _: &Job, file: &Path) -> Result<PortText, Error> {
        let text = source::read(file)?;
        let origins = (1..=text.lines().count()).map(|line| format!("{}:{line}", file.display()));
        Ok(PortText { origins: origins.collect(), text })
    }

    fn text_to_keep(&self, job: &Job, text: &str, declaration: &[Token]) -> Option<String> {
        let is_entry =
            declaration.windows(2).any(|it| it[0].text == "@" && STAGES.contains(&it[1].text));
        let name = self.function_name(declaration).map(|at| declaration[at].text);
        let is_kernel = job.library().kernels.iter().any(|it| Some(&*it.target_name) == name);
        (is_kernel || !is_entry).then(|| text[span_of(declaration)].to_owned())
    }

    fn types(&self, [_, inside, after]: [&[Token]; 3]) -> Option<(String, Vec<String>)> {
        // Each type stands between a colon and the next parameter's name.
        let pieces: Vec<&[Token]> = inside.split(|it| it.text == ":").collect();
        let mut parameters = Vec::new();
        for (number, piece) in pieces.iter().enumerate().skip(1) {
            let next_name = usize::from(number + 1 < pieces.len());
            parameters.push(type_of(&piece[..piece.len() - next_name]));
        }
        let arrow_and_result = &after[..after.iter().position(|token| token.text == "{")?];
        Some((arrow_and_result.get(2..).map_or("void".to_owned(), type_of), parameters))
    }

    fn complaint<'l>(&self, log_line: &'l str) -> Option<(usize, &'l str)> {
        let (place, message) = log_line.split_once(": error:")?;
        Some((place.split(':').next()?.parse().ok()?, message))
    }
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
