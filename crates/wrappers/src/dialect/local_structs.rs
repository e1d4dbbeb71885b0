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
use crate::declarations::Parsed;
use crate::heads::{Declarator, Head};
use crate::tokens::{Tokens, marker_for};

/// Whether the word `struct` or `class` stands between braces anywhere.
pub(super) fn may_occur(text: &str) -> bool {
    let (mut depth, bytes) = (0i32, text.as_bytes());
    bytes.iter().enumerate().any(|(at, byte)| {
        depth += i32::from(*byte == b'{') - i32::from(*byte == b'}');
        depth > 0 && (bytes[at..].starts_with(b"struct") || bytes[at..].starts_with(b"class"))
    })
}

/// A type, a constant or a static that a body declares, which a local struct's methods can see.
struct LocalDeclaration {
    /// The tokens that move. In `struct S {..} s;` they end with the brace, and `S s;` stays.
    range: Range<usize>,
    names: Vec<usize>,
    /// The `}` of the block around the declaration.
    scope_end: usize,
    has_methods: bool,
}

pub(super) fn moved(tokens: &Tokens, parsed: &Parsed, files: &[String]) -> Respellings {
    let (mut changes, mut taken) = (Respellings::new(), HashSet::new());
    for (item, syntax) in parsed.items.iter().zip(&parsed.syntax) {
        if item.function().is_none() || !item.template.is_empty() {
            continue;
        }
        let chunk = &parsed.chunks[syntax.chunk];
        let mut locals = Vec::new();
        read_block(tokens, syntax.body.start, &mut locals);
        let moving = needed(tokens, locals);
        // A struct moves in front of any struct around the function, so it must not name that or its members.
        let is_inner = |name: &str| {
            let mut earlier = tokens.words(chunk.range.start..syntax.range.start);
            earlier.any(|(at, word)| word == name && tokens.follows_a_type(at))
        };
        if moving.iter().any(|local| free_names(tokens, local).any(is_inner)) {
            continue;
        }
        let mut text = String::new();
        for local in &moving {
            for &name in &local.names {
                rename(tokens, (name, local.scope_end), &item.name, &mut taken, &mut changes);
            }
            text += &take_out(tokens, local, (&item.name, files), &mut changes);
        }
        if !text.is_empty() {
            let (first, at) = (chunk.range.start, tokens.at(chunk.range.start));
            let rest = changes.remove(&first).unwrap_or_else(|| tokens.text(first).to_owned());
            changes
                .insert(first, format!("{text}\n{}{rest}", marker_for(&files[at.file], at.line)));
        }
    }
    changes
}

fn read_block(tokens: &Tokens, open: usize, locals: &mut Vec<LocalDeclaration>) {
    let (mut index, scope_end) = (open + 1, tokens.partner(open));
    while index < scope_end {
        let starts_statement = matches!(tokens.before(index), "{" | "}" | ";" | ":");
        if let Some(local) =
            starts_statement.then(|| read_local(tokens, index, scope_end)).flatten()
        {
            index = local.range.end;
            locals.push(local);
            continue;
        }
        if tokens.text(index) == "{" {
            read_block(tokens, index, locals);
        }
        index = tokens.skip(index);
    }
}

fn read_local(tokens: &Tokens, start: usize, scope_end: usize) -> Option<LocalDeclaration> {
    let keyword = tokens.text(start);
    if !matches!(keyword, "struct" | "class" | "enum" | "typedef" | "static" | "const") {
        return None;
    }
    let end = tokens.find(start..scope_end, &[";"]);
    let open = tokens.find(start..end, &["{", "="]);
    let is_type = tokens.text(open) == "{";
    let mut names = Vec::new();
    let mut range = start..end + 1;
    if is_type {
        let own_name = tokens.find(start..open, &[":"]) - 1;
        let is_named = !matches!(tokens.text(own_name), "struct" | "class" | "enum");
        names.extend(is_named.then_some(own_name));
        match keyword {
            "typedef" => names.push(end - 1),
            "static" | "const" => return None,
            _ => range.end = tokens.skip(open),
        }
        if keyword == "enum" && tokens.text(start + 1) != "class" {
            let enumerators = tokens.words(open..tokens.partner(open)).map(|(at, _)| at);
            names.extend(enumerators.filter(|&at| matches!(tokens.before(at), "{" | ",")));
        }
    } else {
        let first = Head::read(tokens, start..end)?.name;
        names.extend(Declarator::list(tokens, first, end).map(|declarator| declarator.name));
    }
    let has_methods =
        is_type && tokens.find(open + 1..tokens.partner(open), &["{"]) < tokens.partner(open);
    Some(LocalDeclaration { range, names, scope_end, has_methods })
}

/// The structs with methods and all that they name, in the order of the source.
fn needed(tokens: &Tokens, locals: Vec<LocalDeclaration>) -> Vec<LocalDeclaration> {
    let mut moving: Vec<LocalDeclaration> = Vec::new();
    for local in locals.into_iter().rev() {
        let declares = |word: &str| local.names.iter().any(|&name| tokens.text(name) == word);
        let needs_it = |user: &LocalDeclaration| {
            user.range.start < local.scope_end && free_names(tokens, user).any(declares)
        };
        if local.has_methods || moving.iter().any(needs_it) {
            moving.insert(0, local);
        }
    }
    moving
}

/// The names that a declaration uses and does not itself declare.
fn free_names<'a>(tokens: &Tokens<'a>, local: &LocalDeclaration) -> impl Iterator<Item = &'a str> {
    let words =
        move || tokens.words(local.range.clone()).filter(|&(at, _)| tokens.before(at) != ".");
    let is_declared = |at: usize| tokens.follows_a_type(at) && !tokens.is_word(at + 1);
    let own: HashSet<&str> = words().filter(|&(at, _)| is_declared(at)).map(|it| it.1).collect();
    words().map(|it| it.1).filter(move |word| !own.contains(word))
}

/// Puts the function's name before a local name that the library also has outside the local's scope.
fn rename(
    tokens: &Tokens,
    (name, scope_end): (usize, usize),
    function: &str,
    taken: &mut HashSet<String>,
    changes: &mut Respellings,
) {
    let uses = tokens.all_words().filter(|&(_, word)| word == tokens.text(name)).map(|(at, _)| at);
    let (inside, outside): (Vec<usize>, Vec<usize>) =
        uses.partition(|at| (name..scope_end).contains(at));
    if outside.is_empty() {
        return;
    }
    let mut new = format!("{function}_{}", tokens.text(name));
    while tokens.all_words().any(|(_, word)| word == new) || !taken.insert(new.clone()) {
        new.push('x');
    }
    changes.extend(
        inside.into_iter().filter(|&at| tokens.before(at) != ".").map(|at| (at, new.clone())),
    );
}

/// Blanks a declaration where it stands, and returns its text with line markers.
fn take_out(
    tokens: &Tokens,
    local: &LocalDeclaration,
    (function, files): (&str, &[String]),
    changes: &mut Respellings,
) -> String {
    let Range { start, end } = local.range;
    let is_type = tokens.before(end) == "}";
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
        if index == start && token.text == "const" && tokens.text(start + 1) != "static" {
            text += "static ";
        }
        text += &spelled(index);
        if let Some(name) = unnamed.as_ref().filter(|_| index == start) {
            text += &format!(" {name}");
        }
    }
    let variables_type = unnamed.or_else(|| local.names.first().map(|&name| spelled(name)));
    changes.extend((start..end).map(|index| (index, String::new())));
    if is_type {
        text.push(';');
        match variables_type.filter(|_| tokens.text(end) != ";") {
            Some(ty) => changes.insert(end - 1, ty + " "),
            None => changes.insert(end, String::new()),
        };
    }
    text
}
