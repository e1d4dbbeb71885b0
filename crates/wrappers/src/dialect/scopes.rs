//! Finds the variable that each name stands for, from the tokens alone. These respellings come
//! before dxc has seen the text, so there is no syntax tree to ask.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use model::source::{Item, ItemId, Kind};

use crate::declarations::Parsed;
use crate::heads::{Declarator, Head};
use crate::tokens::Tokens;

/// A global, a parameter or a local.
#[derive(Clone)]
pub(super) struct Variable {
    /// The tokens of the qualifiers and the type, such as `static const int`.
    pub head: Range<usize>,
    pub name: usize,
    pub global: Option<ItemId>,
}

/// The variable that a token names, by the token's index. A struct's member is none.
pub(super) type Resolved = BTreeMap<usize, Variable>;

/// Resolves the names in each function's body and each global's value.
pub(super) fn resolve(tokens: &Tokens, parsed: &Parsed) -> Resolved {
    let mut globals: HashMap<&str, Vec<ItemId>> = HashMap::new();
    for (id, item) in parsed.items.iter().enumerate() {
        if let Kind::Global(_) = item.kind {
            globals.entry(&item.name).or_default().push(id);
        }
    }
    let global = |user: &Item, index: usize| {
        let (word, is_qualified) = (tokens.text(index), tokens.before(index) == "::");
        let path = if is_qualified { scopes_before(tokens, index) } else { Vec::new() };
        let mut members = user.owner.iter().flat_map(|&owner| parsed.items[owner].members());
        if !is_qualified && members.any(|member| member.name == word) {
            return None;
        }
        let is_rooted = is_qualified && path.is_empty();
        let around = if is_rooted { &[] } else { &user.scope[..] };
        let visible = globals.get(word)?.iter().copied().filter(|&id| {
            let outer = parsed.items[id].scope.strip_suffix(&path[..]);
            parsed.syntax[id].name < index && outer.is_some_and(|outer| around.starts_with(outer))
        });
        let id = visible.max_by_key(|&id| parsed.items[id].scope.len())?;
        let syntax = &parsed.syntax[id];
        let head = Head::read(tokens, syntax.head..syntax.range.end)?;
        Some(Variable { head: head.start..head.path, name: syntax.name, global: Some(id) })
    };

    let mut resolved = Resolved::new();
    for (item, syntax) in parsed.items.iter().zip(&parsed.syntax) {
        let locals = match item.kind {
            Kind::Function(_) => locals(tokens, syntax.name, syntax.body.clone()),
            Kind::Global(_) => HashMap::new(),
            Kind::Struct(_) | Kind::Prototype(..) => continue,
        };
        for (index, word) in tokens.words(syntax.body.clone()) {
            let mut declared = locals.get(word).into_iter().flatten().rev();
            let local = declared.find(|(local, end)| (local.name..*end).contains(&index));
            let variable = match (tokens.before(index), local) {
                (".", _) => None,
                ("::", _) | (_, None) => global(item, index),
                (_, Some((local, _))) => Some(local.clone()),
            };
            resolved.extend(variable.map(|variable| (index, variable)));
        }
    }
    resolved
}

/// The `a` and `b` of `a::b::name`.
fn scopes_before(tokens: &Tokens, mut name: usize) -> Vec<String> {
    let mut path = Vec::new();
    while tokens.before(name) == "::" && tokens.follows_a_type(name - 1) {
        name -= 2;
        path.insert(0, tokens.text(name).to_owned());
    }
    path
}

/// A function's parameters and locals by name, in order, each with the token that ends its scope.
/// As in FXC, a loop's counter lives on to the end of the block around the loop.
fn locals<'a>(
    tokens: &Tokens<'a>,
    function: usize,
    body: Range<usize>,
) -> HashMap<&'a str, Vec<(Variable, usize)>> {
    let mut locals: HashMap<&str, Vec<_>> = HashMap::new();
    let mut declare = |head: &Head, name: usize, end: usize| {
        let variable = Variable { head: head.start..head.path, name, global: None };
        locals.entry(tokens.text(name)).or_default().push((variable, end));
    };
    let open = tokens.find(function..body.start, &["("]);
    for parameter in tokens.split_types(open + 1..tokens.partner(open)) {
        if let Some(head) = Head::read(tokens, parameter) {
            declare(&head, head.name, body.end);
        }
    }
    let mut block_ends = Vec::new();
    for index in body.clone() {
        match tokens.text(index) {
            "{" => block_ends.push(tokens.partner(index)),
            "}" => _ = block_ends.pop(),
            _ => {}
        }
        if let (Some(head), Some(&end)) = (declaration_at(tokens, index), block_ends.last()) {
            Declarator::list(tokens, head.name, end).for_each(|it| declare(&head, it.name, end));
        }
    }
    locals
}

/// Reads the head of a local's declaration, if one starts at this token.
fn declaration_at(tokens: &Tokens, start: usize) -> Option<Head> {
    let starts_statement = match tokens.before(start) {
        "(" => tokens.before(start - 1) == "for",
        before => matches!(before, "{" | "}" | ";" | ":"),
    };
    if !starts_statement || !tokens.is_word(start) {
        return None;
    }
    let head = Head::read(tokens, start..tokens.all.len())?;
    let is_template = ["vector", "matrix"].iter().any(|word| head.has(tokens, word));
    (tokens.follows_a_type(head.name) || is_template).then_some(head)
}
