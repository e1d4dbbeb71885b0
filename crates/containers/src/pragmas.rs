//! Finds the lines with which Unity's HLSL tells the engine how to compile it.

use crate::tokens::{self, Class};

/// A `#pragma`, or an `#include_with_pragmas`, whose one argument is the file's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pragma {
    pub name: String,
    pub arguments: Vec<String>,
    pub line: u32,
}

pub const INCLUDE: &str = "include_with_pragmas";

/// Finds the text's pragmas, including those under any condition but a plain `#if 0`.
pub fn find(text: &str) -> Vec<Pragma> {
    let all = tokens::tokenise(text);
    let mut found = Vec::new();
    // How many conditions are open, counting from the outermost `#if 0`.
    let mut dead = 0;
    for line in tokens::lines(&all).filter(|line| line[0].text == "#") {
        let words = line[1..].iter().filter(|token| token.class != Class::Mark);
        let words: Vec<&str> = words.map(|token| token.text.trim_matches('"')).collect();
        match (dead, &words[..]) {
            (0, ["if", "0"]) if line.len() == 3 => dead = 1,
            (1.., ["if" | "ifdef" | "ifndef", ..]) => dead += 1,
            (1.., ["endif", ..]) | (1, ["else" | "elif", ..]) => dead -= 1,
            (0, ["pragma", name, arguments @ ..] | [name @ INCLUDE, arguments @ ..]) => {
                let arguments = arguments.iter().map(|&word| word.to_owned()).collect();
                found.push(Pragma { name: (*name).to_owned(), arguments, line: line[0].line });
            }
            _ => {}
        }
    }
    found
}
