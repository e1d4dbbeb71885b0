//! Leaves out the functions and statics that a batch does not reach. dxc then has less to read, and
//! an initialiser on which it crashes costs only the functions that use it.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use model::source::words;
use registry::Library;

use crate::harness::Texts;
use crate::tokens::{Token, TokenKind, edited, span_of, tokens, unqualified};

/// The library's top-level declarations, as far as tokens can tell them apart.
pub struct Declarations<'a> {
    text: &'a str,
    spans: Vec<Range<usize>>,
    /// The functions and statics that have each name. Scopes and overloads are not told apart.
    named: HashMap<&'a str, Vec<usize>>,
    /// The declarations that every batch gets, such as types and uniforms.
    kept: Vec<usize>,
}

impl<'a> Declarations<'a> {
    pub fn of(texts: &'a Texts) -> Declarations<'a> {
        let (text, tokens) = (&texts.hlsl, tokens(&texts.hlsl));
        let effectful = effectful_names(texts.job.library());
        let mut found =
            Declarations { text, spans: Vec::new(), named: HashMap::new(), kept: Vec::new() };
        for (index, declaration) in split(&tokens).into_iter().enumerate() {
            found.spans.push(span_of(declaration));
            let names = optional_names(declaration, &effectful);
            // Only macros refer to what the harness has added to the text.
            if names.is_empty() || names.iter().any(|name| name.starts_with(&texts.prefix)) {
                found.kept.push(index);
            }
            names.into_iter().for_each(|name| found.named.entry(name).or_default().push(index));
        }
        found
    }

    /// Returns the library with only what `user` needs. Its lines keep their numbers.
    pub fn needed_by(&self, user: &str) -> String {
        let named_in = |text: &str| -> Vec<usize> {
            words(text).filter_map(|word| self.named.get(word)).flatten().copied().collect()
        };
        let starts = named_in(user).into_iter().chain(self.kept.iter().copied());
        let needed: HashSet<usize> =
            model::graph::reach(starts, |&at| named_in(&self.text[self.spans[at].clone()]))
                .collect();
        let unneeded = self.spans.iter().enumerate().filter(|(at, _)| !needed.contains(at));
        let blank = |span: &Range<usize>| {
            let lines = self.text[span.clone()].split('\n');
            let directives =
                lines.map(|line| if line.trim_start().starts_with('#') { line } else { "" });
            (span.clone(), directives.collect::<Vec<_>>().join("\n"))
        };
        edited(self.text, unneeded.map(|(_, span)| blank(span)).collect())
    }
}

/// An initialiser that holds one of these names may change another static, as `static int a = next();` does.
fn effectful_names(library: &Library) -> HashSet<&str> {
    let statics = library.constants.iter().filter(|it| it.mutable).map(|it| &it.hlsl_name);
    let writers =
        library.functions.iter().filter(|it| it.effects.writes_statics).map(|it| &it.hlsl_name);
    statics.chain(writers).map(|name| unqualified(name)).collect()
}

/// Returns each token outside brackets, and each bracket that is outermost, with its index.
fn outermost<'t, 's>(tokens: &'t [Token<'s>]) -> impl Iterator<Item = (usize, &'t Token<'s>)> {
    let mut depth = 0usize;
    tokens.iter().enumerate().filter(move |(_, token)| {
        depth = depth.saturating_sub(usize::from([")", "]", "}"].contains(&token.text)));
        let is_outermost = depth == 0;
        depth += usize::from(["(", "[", "{"].contains(&token.text));
        is_outermost
    })
}

/// Splits the tokens into declarations, and goes into namespaces.
fn split<'t, 's>(tokens: &'t [Token<'s>]) -> Vec<&'t [Token<'s>]> {
    let (mut found, mut start, mut body, mut has_value) = (Vec::new(), 0, 0, false);
    for (at, token) in outermost(tokens) {
        match token.text {
            "=" => {
                has_value |= at > start
                    && tokens[start].text != "template"
                    && tokens[at - 1].text != "operator"
            }
            "{" => body = at,
            "}" if tokens[start].text == "namespace" && body > start => {
                found.extend(split(&tokens[body + 1..at]));
                start = at + 1;
            }
            ";" | "}" if token.text == ";" || !has_value => {
                found.push(&tokens[start..=at]);
                (start, has_value) = (at + 1, false);
            }
            _ => {}
        }
    }
    found
}

/// Returns the names that a function's definition or a static's declaration declares. There are none for a
/// declaration that must stay.
fn optional_names<'s>(declaration: &[Token<'s>], effectful: &HashSet<&str>) -> Vec<&'s str> {
    const LASTING: [&str; 8] =
        ["register", "struct", "class", "enum", "cbuffer", "tbuffer", "operator", "typedef"];
    let head: Vec<&Token> = outermost(declaration).map(|(_, token)| token).collect();
    let find = |text: &str| head.iter().position(|token| token.text == text);
    let word_before =
        |at: usize| Some(head[at.checked_sub(1)?]).filter(|it| it.kind == TokenKind::Word);
    if LASTING.iter().any(|word| find(word).is_some()) {
        return Vec::new();
    }
    if declaration[declaration.len() - 1].text == "}" {
        return Vec::from_iter(find("(").and_then(word_before).map(|name| name.text));
    }
    let mut value = declaration.iter().skip_while(|token| token.text != "=");
    let is_variable = find("=").is_some_and(|sign| find("(").is_none_or(|open| sign < open));
    if !is_variable || find("static").is_none() || value.any(|token| effectful.contains(token.text))
    {
        return Vec::new();
    }
    let ends_name = |&at: &usize| ["=", "[", ",", ";"].contains(&head[at].text);
    (0..head.len()).filter(ends_name).filter_map(word_before).map(|name| name.text).collect()
}
