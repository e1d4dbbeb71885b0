//! Moves a struct that has methods out of the function that declares it, so that its methods are
//! items like any other. That is how a Custom node of Unreal's, which is one body, holds its helpers:
//!
//! ```hlsl
//! float node(float x) { struct Helpers { float twice(float y) { return 2 * y; } } h; return h.twice(x); }
//! ```
//!
//! The local types, constants and statics that the struct names move with it.

use std::collections::HashSet;
use std::ops::Range;

use super::Respellings;
use crate::scopes::{Declared, Place, Scopes};
use crate::tokens::{Tokens, marker_for};

/// Whether the word `struct` or `class` stands between braces anywhere.
pub(super) fn may_occur(text: &str) -> bool {
    let (mut depth, bytes) = (0i32, text.as_bytes());
    bytes.iter().enumerate().any(|(at, byte)| {
        depth += i32::from(*byte == b'{') - i32::from(*byte == b'}');
        depth > 0 && (bytes[at..].starts_with(b"struct") || bytes[at..].starts_with(b"class"))
    })
}

pub(super) fn moved(scopes: &Scopes, files: &[String]) -> Respellings {
    let Scopes { tokens, parsed, .. } = scopes;
    let (mut changes, mut taken) = (Respellings::new(), HashSet::new());
    for (item, syntax) in parsed.items.iter().zip(&parsed.syntax) {
        if item.function().is_none() || !item.template.is_empty() {
            continue;
        }
        let chunk = &parsed.chunks[syntax.chunk];
        let moving = needed(scopes, syntax.body.clone());
        let own = |&Range { start, end }: &Range<usize>| {
            let inside = scopes.declared.range(start..end).map(|it| it.1);
            inside.filter(move |it| it.place == Place::Local && it.statement.start == start)
        };
        // What moves goes in front of any struct around the function, where each name must mean the same.
        let keeps_meaning = |token: usize| {
            let Some(meant) = scopes.named(token) else { return true };
            let there = scopes.visible(tokens.text(token), chunk.range.start);
            moving.iter().any(|range| range.contains(&meant.name))
                || matches!(tokens.before(token), "." | "::")
                || meant.place == Place::Member && item.owner.is_none()
                || there.is_some_and(|it| it.scope == meant.scope)
        };
        if !moving.iter().cloned().flatten().all(keeps_meaning) {
            // Of `const float r = x, two = 2;` the next round can move `two` alone.
            let later = moving.iter().flat_map(own).filter(|it| !it.head.is_empty());
            for it in later.filter(|it| tokens.before(it.name) == ",") {
                changes.insert(it.name - 1, format!("; {} ", tokens.spell(it.head.clone())));
            }
            continue;
        }
        let mut text = String::new();
        for range in &moving {
            changes.extend(own(range).flat_map(|it| renamed(scopes, it, &item.name, &mut taken)));
            text += &take_out(tokens, range.clone(), (&item.name, files), &mut changes);
        }
        if !text.is_empty() {
            let (first, at) = (chunk.range.start, tokens.at(chunk.range.start));
            let rest = changes.remove(&first).unwrap_or_else(|| tokens.text(first).to_owned());
            text += &format!("\n{}{rest}", marker_for(&files[at.file], at.line));
            changes.insert(first, text);
        }
    }
    changes
}

/// The tokens of the structs with methods, and of the types, constants and statics that they name.
fn needed(scopes @ &Scopes { tokens, .. }: &Scopes, body: Range<usize>) -> Vec<Range<usize>> {
    let mut moving: Vec<Range<usize>> = Vec::new();
    for (_, local) in scopes.declared.range(body).rev().filter(|it| it.1.place == Place::Local) {
        let mut range = local.statement.clone();
        let open = tokens.find(range.clone(), &["{", "="]);
        let (is_type, close) = (open < range.end && tokens.text(open) == "{", tokens.partner(open));
        let has = |words: &[&str]| tokens.find(local.statement.start..open, words) < open;
        if is_type && !has(&["typedef"]) {
            // In `struct S {..} s;` the variable stays, as `S s;`.
            range.end = close + 1;
        }
        let can_move = has(&["typedef"]) || has(&["static", "const"]) != is_type;
        let has_methods = is_type && tokens.find(open + 1..close, &["{"]) < close;
        let mut used = moving.iter().cloned().flatten().filter_map(|at| scopes.named(at));
        if can_move && (has_methods || used.any(|it| range.contains(&it.name))) {
            // What a method declares moves with it, and leaves it in a later round.
            moving.retain(|inner| !range.contains(&inner.start));
            moving.insert(0, range);
        }
    }
    moving
}

/// Puts the function's name before a local name that the library also has outside the local's scope.
fn renamed(
    scopes: &Scopes,
    local: &Declared,
    function: &str,
    taken: &mut HashSet<String>,
) -> Respellings {
    let (tokens, name) = (scopes.tokens, local.name);
    let scope = name..tokens.find(local.statement.end..tokens.all.len(), &["}"]);
    let uses = tokens.all_words().filter(|&(_, word)| word == tokens.text(name)).map(|(at, _)| at);
    let (inside, outside): (Vec<usize>, Vec<usize>) = uses.partition(|at| scope.contains(at));
    if outside.is_empty() {
        return Respellings::new();
    }
    let mut new = format!("{function}_{}", tokens.text(name));
    while tokens.all_words().any(|(_, word)| word == new) || !taken.insert(new.clone()) {
        new.push('x');
    }
    let is_other = |it: &Declared| it.name < name || it.place == Place::Member;
    let is_own = |&at: &usize| tokens.before(at) != "." && !scopes.named(at).is_some_and(is_other);
    inside.into_iter().filter(is_own).map(|at| (at, new.clone())).collect()
}

/// Blanks a declaration where it stands, and returns its text with line markers.
fn take_out(
    tokens: &Tokens,
    Range { start, end }: Range<usize>,
    (function, files): (&str, &[String]),
    changes: &mut Respellings,
) -> String {
    let is_type = tokens.before(end) == "}";
    let has = |word| tokens.find(start..end, &[word]) < end;
    let spelled = |at: usize| changes.get(&at).map_or(tokens.text(at), String::as_str).to_owned();
    let unnamed = (is_type && tokens.text(start + 1) == "{")
        .then(|| format!("{function}_{}_type", tokens.text(end).trim_end_matches(';')));
    let mut text = String::new();
    for index in start..end {
        let token = tokens.all[index];
        if index == start || token.at != tokens.at(index - 1) {
            text += &format!("\n{}", marker_for(&files[token.at.file], token.at.line));
        } else if token.spaced {
            text.push(' ');
        }
        // Outside a function, a `const` without `static` would be a uniform.
        if index == start && has("const") && !has("static") && !has("typedef") {
            text += "static ";
        }
        text += &spelled(index);
        if let Some(name) = unnamed.as_ref().filter(|_| index == start) {
            text += &format!(" {name}");
        }
    }
    let name = tokens.find(start..end, &[":", "{"]) - 1;
    let variables_type = unnamed.unwrap_or_else(|| spelled(name));
    changes.extend((start..end).map(|index| (index, String::new())));
    if is_type {
        text.push(';');
        match tokens.text(end) {
            ";" => changes.insert(end, String::new()),
            _ => changes.insert(end - 1, variables_type + " "),
        };
    }
    text
}
