//! Finds the lines with which Unity's HLSL tells the engine how to compile it.

use crate::tokens::{self, Class};

/// A `#pragma`, or an `#include_with_pragmas`, whose one argument is the file's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pragma {
    pub name: String,
    pub arguments: Vec<String>,
    /// The arguments as they are written, with their marks, such as `Blur TAPS=3`.
    pub spelled: String,
    pub line: u32,
    /// Whether it stands under an `#if`, so that only the preprocessor can tell if it counts.
    pub is_conditional: bool,
}

pub const INCLUDE: &str = "include_with_pragmas";

/// Finds the text's pragmas, including those under any condition but a plain `#if 0`.
pub fn find(text: &str) -> Vec<Pragma> {
    // Every build looks for kernels in its entry, and most libraries have no pragma.
    if !text.contains("pragma") {
        return Vec::new();
    }
    let all = tokens::tokenise(text);
    let mut found = Vec::new();
    // For each condition that is open, whether it is a plain `#if 0`.
    let mut open = Vec::new();
    for line in tokens::lines(&all).filter(|line| line[0].text == "#") {
        let words = line[1..].iter().filter(|token| token.class != Class::Mark);
        let words: Vec<&str> = words.map(|token| token.text.trim_matches('"')).collect();
        match &words[..] {
            ["if" | "ifdef" | "ifndef", ..] => open.push(words == ["if", "0"] && line.len() == 3),
            ["else" | "elif", ..] if let Some(is_dead) = open.last_mut() => *is_dead = false,
            ["endif", ..] => _ = open.pop(),
            _ if open.contains(&true) => {}
            ["pragma", name, arguments @ ..] | [name @ INCLUDE, arguments @ ..] => {
                found.push(Pragma {
                    name: (*name).to_owned(),
                    arguments: arguments.iter().map(|&word| word.to_owned()).collect(),
                    spelled: tokens::spell(&line[3.min(line.len())..]).replace('\\', ""),
                    line: line[0].line,
                    is_conditional: !open.is_empty(),
                });
            }
            _ => {}
        }
    }
    found
}
