//! Keeps the names of constants where they are used.
//!
//! dxc folds a use of a `const` into its value. So a shard gives each constant a twin that is a
//! plain variable, and uses the twin wherever the language needs no constant; a local simply loses
//! its `const`. Leaving a use alone is always right, so every doubt is settled that way.

use std::collections::HashSet;
use std::ops::Range;

use model::source::{Item, Kind, Storage};

use crate::Scan;
use crate::heads::{Declarator, Head};
use crate::tokens::Tokens;

pub(crate) const TWIN_SUFFIX: &str = "_spx";

/// The names that get a twin: those of which every declaration is a constant, so that lookup of the
/// twin's name ends in the same scope as lookup of the name.
pub(crate) fn twinned(items: &[Item]) -> HashSet<String> {
    let is_twinned = |item: &&Item| {
        matches!(&item.kind, Kind::Global(global) if global.storage == Storage::Const && global.dimensions.is_empty())
            && item.owner.is_none()
            && item.template.is_empty()
    };
    let mut names: HashSet<String> =
        items.iter().filter(is_twinned).map(|item| item.name.clone()).collect();
    for item in items.iter().filter(|item| !is_twinned(item)) {
        names.remove(&item.name);
        for member in item.members() {
            names.remove(&member.name);
        }
    }
    names
}

pub(crate) struct ConstLocal<'a> {
    /// The declaration's tokens, from the `const` to the `;`.
    pub range: Range<usize>,
    pub names: Vec<&'a str>,
}

pub(crate) fn const_locals<'a>(tokens: &Tokens<'a>, body: Range<usize>) -> Vec<ConstLocal<'a>> {
    let read = |index: usize| {
        let head = Head::read(tokens, index..body.end)?;
        let declarators = Vec::from_iter(Declarator::list(tokens, head.name, body.end));
        declarators[0].initialiser.as_ref()?;
        let names = declarators.iter().map(|declarator| tokens.text(declarator.name)).collect();
        Some(ConstLocal { range: index..declarators.last()?.end, names })
    };
    let starts = |&index: &usize| {
        tokens.text(index) == "const"
            && matches!(tokens.before(index), "{" | "}" | ";" | ":" | "static")
    };
    body.clone().filter(starts).filter_map(read).collect()
}

/// The tokens of a body that a shard changes.
#[derive(Default)]
pub(crate) struct Rewrites {
    pub twins: HashSet<usize>,
    pub dropped: HashSet<usize>,
    /// The names in the declarations that lose their `const`.
    pub demoted: HashSet<usize>,
}

pub(crate) fn rewrites(scan: &Scan, item: &Item, body: Range<usize>) -> Rewrites {
    let tokens = &scan.tokens;
    let mut fixed = constant_contexts(scan, body.clone());
    let mut rewrites = Rewrites::default();
    // The walk goes backwards, so that a local which must stay constant pins those that it is made
    // from, as `n` pins `m` in `const int m = 2; const int n = m * 2; float a[n];`.
    for local in const_locals(tokens, body.clone()).into_iter().rev() {
        if fixed.iter().any(|&index| local.names.contains(&tokens.text(index))) {
            fixed.extend(local.range);
        } else {
            rewrites.dropped.insert(local.range.start);
            let names = tokens.words(local.range).filter(|(_, word)| local.names.contains(word));
            rewrites.demoted.extend(names.map(|(index, _)| index));
        }
    }
    let uses = || {
        tokens
            .words(body.clone())
            .filter(|&(index, word)| scan.twinned.contains(word) && tokens.before(index) != ".")
    };
    let mut shadowed: HashSet<&str> = item.parameters().iter().map(|it| it.name.as_str()).collect();
    shadowed.extend(item.template.iter().map(|parameter| parameter.name.as_str()));
    shadowed.extend(
        uses().filter(|&(index, _)| may_declare(scan, index, body.start)).map(|(_, word)| word),
    );
    let redirected =
        uses().filter(|(index, word)| !shadowed.contains(word) && !fixed.contains(index));
    rewrites.twins = redirected.map(|(index, _)| index).collect();
    rewrites
}

fn may_declare(scan: &Scan, index: usize, body_start: usize) -> bool {
    let tokens = &scan.tokens;
    let is_assigned = tokens.text(index + 1) == "=" && tokens.text(index + 2) != "=";
    if tokens.follows_a_type(index) || is_assigned {
        return true;
    }
    // What is left is a declarator without a value, as in `float a, K;` or `vector<int, 2> K;`.
    let mut back = index;
    while back > body_start && !matches!(tokens.before(back), ";" | "{" | "(" | "[") {
        back = tokens.partner(back - 1).min(back - 1);
    }
    let starts_with_a_template =
        tokens.text(back + 1) == "<" && is_template(scan, tokens.text(back));
    let is_in_statement = match (tokens.before(back.wrapping_sub(1)), tokens.before(back)) {
        (keyword, "(") => keyword == "for",
        ("=" | ",", "{") => false,
        _ => true,
    };
    match tokens.before(index) {
        "," => is_in_statement && tokens.before(body_start) != "=",
        ">" => starts_with_a_template,
        _ => false,
    }
}

fn is_template(scan: &Scan, name: &str) -> bool {
    matches!(name, "vector" | "matrix") || scan.templates.contains(name)
}

/// The tokens that may stand where only a constant will do.
fn constant_contexts(scan: &Scan, body: Range<usize>) -> HashSet<usize> {
    let tokens = &scan.tokens;
    let mut fixed = HashSet::new();
    for index in body.clone() {
        match tokens.text(index) {
            "_Static_assert" | "static_assert" => fixed.extend(index..tokens.skip(index + 1)),
            "case" => fixed.extend(index..tokens.find(index..body.end, &[":"])),
            "<" if is_template(scan, tokens.before(index)) => {
                fixed.extend(index..tokens.skip_angles(index, body.end))
            }
            "[" => {
                let name = tokens.subscripted(index);
                let is_operand = matches!(
                    tokens.before(name),
                    "=" | "+" | "-" | "*" | "/" | "." | "?" | "return"
                );
                if !(tokens.is_word(name) && is_operand) {
                    fixed.extend(index..tokens.partner(index));
                }
            }
            _ => {}
        }
    }
    fixed
}
