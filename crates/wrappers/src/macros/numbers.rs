//! Finds the macros that are constants in all but form, such as `#define NOISE_PERLIN 3`.
//!
//! Consumers need their names to call the library, so these are kept even where macros are folded.
//! A macro counts only where its value is beyond doubt: one number, defined once, under no
//! condition but the file's include guard.

use std::collections::HashMap;

use model::source::{Number, Position, words};

use crate::comments::Line;
use crate::tokens::integer;

pub(super) struct NumberMacro<'l> {
    pub name: &'l str,
    pub at: Position,
    pub text: &'l str,
    pub number: Number,
}

pub(super) fn certain(files: &[Vec<Line>]) -> Vec<NumberMacro<'_>> {
    let mut mentions: HashMap<&str, usize> = HashMap::new();
    for (directive, rest) in files.iter().flatten().filter_map(Line::directive) {
        if matches!(directive, "define" | "undef" | "ifndef") {
            *mentions.entry(words(rest).next().unwrap_or("")).or_default() += 1;
        }
    }
    let mut found = Vec::new();
    for (file, lines) in files.iter().enumerate() {
        for (line, definition) in unconditional_defines(lines) {
            let Some((name, text)) = definition.split_once([' ', '\t']) else { continue };
            let is_shouted = name.starts_with(|c: char| c.is_ascii_uppercase())
                && name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
            if let Some(number) =
                number(text).filter(|_| is_shouted && mentions.get(name) == Some(&1))
            {
                found.push(NumberMacro { name, at: Position { file, line }, text, number });
            }
        }
    }
    found
}

fn unconditional_defines(lines: &[Line]) -> Vec<(u32, &str)> {
    let directives: Vec<(u32, (&str, &str))> =
        (1..).zip(lines).filter_map(|(number, line)| Some((number, line.directive()?))).collect();
    let mut found = Vec::new();
    // One entry for each open conditional: whether its lines are certain to be read.
    let mut certain: Vec<bool> = Vec::new();
    for (index, &(line, (directive, rest))) in directives.iter().enumerate() {
        match directive {
            "if" | "ifdef" | "ifndef" => {
                let defines_itself =
                    directives.get(index + 1).is_some_and(|next| next.1 == ("define", rest));
                certain.push(directive == "ifndef" && defines_itself && certain.is_empty());
            }
            "else" | "elif" => certain.iter_mut().rev().take(1).for_each(|branch| *branch = false),
            "endif" => drop(certain.pop()),
            "define" if certain.iter().all(|&branch| branch) => found.push((line, rest)),
            _ => {}
        }
    }
    found
}

pub(super) fn number(text: &str) -> Option<Number> {
    let text = text.trim();
    let text =
        text.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).map_or(text, str::trim);
    let (is_negative, digits) = text.strip_prefix('-').map_or((false, text), |rest| (true, rest));
    match integer(digits) {
        Some(value) if digits.ends_with(['u', 'U']) || value > i32::MAX as u32 => {
            (!is_negative).then_some(Number::Uint(value))
        }
        Some(value) => Some(Number::Int(if is_negative { -(value as i32) } else { value as i32 })),
        None if digits.contains(['.', 'e', 'E'])
            && digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') =>
        {
            text.trim_end_matches(['f', 'F', 'h', 'H'])
                .parse()
                .ok()
                .filter(|value: &f32| value.is_finite())
                .map(Number::Float)
        }
        None => None,
    }
}
