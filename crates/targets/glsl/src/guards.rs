//! Include guards, and the guard that keeps a function out of vertex shaders.

use ir::{NameKind, TextGuard};
use model::source::words;

use crate::words::legal;

/// The macro that a vertex shader defines before it includes a part.
pub const VERTEX: &str = "SHADERPORT_VERTEX";

pub fn fragment() -> TextGuard {
    TextGuard { open: format!("#ifndef {VERTEX}\n"), close: "#endif\n".to_owned() }
}

pub fn shared(identity: &str) -> TextGuard {
    guard(&macro_name(identity))
}

/// A part's include guard. It has a number if an earlier part's name differs only in case or punctuation.
pub fn part(identities: &[String]) -> TextGuard {
    let mut names: Vec<String> =
        identities.iter().map(|identity| macro_name(identity).to_uppercase()).collect();
    let own = names.pop().unwrap_or_default();
    let number = if names.contains(&own) { format!("_{}", names.len()) } else { String::new() };
    guard(&format!("{own}{number}_GLSL"))
}

fn guard(name: &str) -> TextGuard {
    TextGuard { open: format!("#ifndef {name}\n#define {name}\n"), close: "#endif\n".to_owned() }
}

/// A macro's name, made of any text.
fn macro_name(text: &str) -> String {
    let words: Vec<String> = words(text).map(|word| legal(word, NameKind::Local)).collect();
    let joined = legal(&format!("x_{}", words.join("_")), NameKind::Local);
    format!("SHADERPORT_{}", joined["x_".len()..].trim_end_matches('_'))
}
