//! Checks that a capacity's macro is used only as an array length, and picks its sentinel.
//!
//! The source must have been preprocessed with each such macro defined as its own name, which
//! leaves every use in sight.

use std::collections::{BTreeMap, HashSet};

use model::Refusal;
use model::source::{Capacity, Position, words};

use crate::Scan;
use crate::comments::{self, Line};
use crate::tokens::integer;
use crate::typed::Type;
use crate::written::whole_value;

/// A sentinel is longer than what code arrives at by folding small numbers, yet cheap to fill.
const SMALLEST_SENTINEL: u32 = 251;

impl Scan<'_> {
    /// Makes `name` a capacity. `value` is a definition that overrides the guard's.
    pub fn add_capacity(&mut self, name: &str, value: Option<&str>) -> Result<(), Refusal> {
        let mut guards = Vec::new();
        for (file, source) in
            self.source.files.iter().enumerate().filter(|(_, file)| file.text.contains(name))
        {
            guards.extend(find_guards(name, file, &comments::lines(&source.text))?);
        }
        let Some((guard, written)) = guards.first() else {
            let message = format!("the capacity `{name}` has no guard in this library");
            let help = format!(
                "write `#ifndef {name}`, `#define {name} 16` and `#endif` before its first use"
            );
            return Err(Refusal::new(message, Position::default(), "").with_help(help));
        };
        if let Some((other, _)) =
            guards.iter().find(|(_, other)| other != written && value.is_none())
        {
            let message = format!("the capacity `{name}` has two guards with different values");
            let help = format!("choose one with `-D {name}=VALUE`");
            return Err(Refusal::new(message, *other, name).with_help(help));
        }
        let written = value.unwrap_or(written);
        let default = whole_value(&written.replace(['u', 'U', 'l', 'L'], ""));
        let Some(default @ 1..=0xffff) = default else {
            let message = format!(
                "the capacity `{name}` is `{written}`, which is not a whole number from 1 to the limit of 65535"
            );
            return Err(Refusal::new(message, *guard, name));
        };
        let tokens = &self.tokens;
        let is_length = |index: usize| {
            let declared = tokens.subscripted(index.saturating_sub(1));
            let is_declared = tokens.may_declare_array(declared);
            let is_cast = tokens.before(declared) == "(" && tokens.text(index + 2) == ")";
            tokens.before(index) == "[" && tokens.text(index + 1) == "]" && (is_declared || is_cast)
        };
        if let Some((index, _)) =
            tokens.all_words().find(|&(index, word)| word == name && !is_length(index))
        {
            return Err(misuse(name, tokens.at(index)));
        }
        // dxc folds `sizeof`, which would leave the sentinel's size in the code unseen.
        let is_of_builtin = |open: usize| {
            tokens.words(open..tokens.partner(open)).all(|(_, word)| Type::built_in(word).is_some())
        };
        if let Some((index, _)) = tokens.all_words().find(|&(index, word)| {
            word == "sizeof" && !(tokens.text(index + 1) == "(" && is_of_builtin(index + 1))
        }) {
            return Err(tokens.refusal(index, format!("this `sizeof` may depend on the capacity `{name}`, outside its guard and array declarators")));
        }
        let file = &mut self.source.files[guard.file];
        let comment = comments::of_setting(&comments::lines(&file.text), guard.line);
        file.header.retain(|paragraph| *paragraph != comment);
        self.source.capacities.push(Capacity {
            name: name.to_owned(),
            default: default as u32,
            guard: *guard,
            comment,
        });
        Ok(())
    }

    /// Whether the word names a global constant to which the library gives no value but a plain number.
    pub(crate) fn is_named_number(&self, index: usize) -> bool {
        let (tokens, name) = (&self.tokens, self.tokens.text(index));
        let is_number = |(at, _): (usize, &str)| {
            tokens.text(at + 1) != "="
                || integer(tokens.text(at + 2)).is_some()
                    && matches!(tokens.text(at + 3), ";" | ",")
        };
        self.twinned.contains(name)
            && tokens.all_words().filter(|(_, word)| *word == name).all(is_number)
    }

    /// For each capacity, a length that differs from every number in the library and from `avoid`.
    pub fn sentinels(&self, avoid: impl IntoIterator<Item = u32>) -> BTreeMap<String, u32> {
        let mut taken: HashSet<u32> = self.tokens.integers(0..self.tokens.all.len()).collect();
        taken.extend(avoid);
        // A sentinel is a prime, so that no product of two other lengths can equal it.
        let is_prime = |n: u32| (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor));
        let mut choose = |default: u32| {
            (SMALLEST_SENTINEL.max(default + 1)..u32::MAX).find(|&n| is_prime(n) && taken.insert(n))
        };
        self.source
            .capacities
            .iter()
            .filter_map(|capacity| Some((capacity.name.clone(), choose(capacity.default)?)))
            .collect()
    }
}

fn misuse(name: &str, at: Position) -> Refusal {
    Refusal::new(format!("the capacity `{name}` is used outside its guard and array declarators"), at, name)
        .with_help(format!("a capacity may only be a whole array length, as in `float4 items[{name}]`; pass a count for anything else"))
}

/// Each guard's position and value. Any other directive that mentions the macro is refused.
fn find_guards(
    name: &str,
    file: usize,
    lines: &[Line],
) -> Result<Vec<(Position, String)>, Refusal> {
    let mut guards = Vec::new();
    let mut is_in_guard = false;
    for (line, (directive, rest)) in
        (1..).zip(lines).filter_map(|(number, line)| Some((number, line.directive()?)))
    {
        let at = Position { file, line };
        let condition = rest.replace([' ', '\t', '(', ')'], "");
        match directive {
            "ifndef" if rest == name => is_in_guard = true,
            "if" if condition.strip_prefix("!defined") == Some(name) => is_in_guard = true,
            "define" if is_in_guard && words(rest).next() == Some(name) => {
                guards.push((at, rest[name.len()..].trim().to_owned()))
            }
            "endif" | "else" | "elif" if !words(rest).any(|word| word == name) => {
                is_in_guard = false
            }
            // What a macro with parameters does with the capacity shows where it is expanded.
            "define" if rest.split([' ', '\t']).next().is_some_and(|head| head.contains('(')) => {}
            "include" | "error" | "pragma" => {}
            _ if words(rest).any(|word| word == name) => return Err(misuse(name, at)),
            _ => {}
        }
    }
    Ok(guards)
}
