//! The pieces that declarations are made of: qualifiers, types, declarators and parameter lists.

use std::ops::Range;

use model::Direction;
use model::semantic::{Interpolation, Linkage, Semantic};
use model::source::{Parameter, TemplateParameter};

use crate::tokens::Tokens;

pub(crate) const QUALIFIERS: [&str; 27] = [
    "static",
    "const",
    "inline",
    "export",
    "extern",
    "precise",
    "uniform",
    "volatile",
    "typedef",
    "groupshared",
    "shared",
    "in",
    "out",
    "inout",
    "row_major",
    "column_major",
    "linear",
    "centroid",
    "nointerpolation",
    "noperspective",
    "globallycoherent",
    "point",
    "line",
    "triangle",
    "lineadj",
    "triangleadj",
    "sample",
];

/// The start of a declaration, up to and including the first name that it declares.
pub(crate) struct Head {
    pub start: usize,
    /// The first token of the name's `a::b::`, or `name` if the name has no such path.
    pub path: usize,
    pub name: usize,
    /// The token after the name, its template arguments, or an operator's symbol.
    pub end: usize,
}

impl Head {
    pub fn read(tokens: &Tokens, range: Range<usize>) -> Option<Head> {
        let mut index = range.start;
        let (mut path, mut name) = (index, None);
        while index < range.end {
            match tokens.text(index) {
                "(" | "=" | ";" | "{" | "," | "[" | ":" => break,
                "<" => index = tokens.skip_angles(index, range.end),
                word if tokens.is_word(index) => {
                    if tokens.before(index) != "::" {
                        path = index;
                    }
                    name = Some(index);
                    index += 1;
                    if word == "operator" {
                        // The symbol may itself be `()`.
                        index = tokens.find(tokens.skip(index).min(range.end)..range.end, &["("]);
                    }
                }
                _ => index = tokens.skip(index),
            }
        }
        Some(Head { start: range.start, path, name: name?, end: index.min(range.end) })
    }

    pub fn has(&self, tokens: &Tokens, qualifier: &str) -> bool {
        (self.start..self.path).any(|index| tokens.text(index) == qualifier)
    }

    pub fn ty(&self, tokens: &Tokens) -> String {
        type_text(tokens, self.start..self.path)
    }

    /// Reads the semantic and modifiers. `tail` is the declarator from its name, or a function's `)`, on.
    pub fn linkage(&self, tokens: &Tokens, tail: Range<usize>) -> Linkage {
        let end = tokens.find(tail.clone(), &["=", "<"]);
        let mut colon = tokens.find(tail.start..end, &[":"]);
        // A colon may also bring `register(c0)`, or the width of a bit field.
        while colon < end && (!tokens.is_word(colon + 1) || tokens.text(colon + 2) == "(") {
            colon = tokens.find(colon + 1..end, &[":"]);
        }
        let written = (colon < end).then(|| tokens.text(colon + 1).to_ascii_uppercase());
        // Direct3D 9 writes `centroid` as part of the semantic: `TEXCOORD0_centroid`.
        let at_centroid = written.as_deref().and_then(|word| word.strip_suffix("_CENTROID"));
        let has = |modifier: &str| {
            self.has(tokens, modifier) || modifier == "centroid" && at_centroid.is_some()
        };
        Linkage {
            semantic: at_centroid.or(written.as_deref()).map(Semantic::new),
            interpolation: Interpolation::read(has),
            is_row_major: has("row_major")
                || tokens.all[self.name].packs_by_rows == Some(true) && !has("column_major"),
        }
    }

    /// The scopes in front of the name, without their template arguments.
    pub fn qualifiers(&self, tokens: &Tokens) -> Vec<String> {
        let mut names = Vec::new();
        let mut index = self.path;
        while index < self.name {
            if tokens.is_word(index) {
                names.push(tokens.text(index).to_owned());
            }
            index = if tokens.text(index) == "<" {
                tokens.skip_angles(index, self.name)
            } else {
                index + 1
            };
        }
        names
    }
}

fn type_text(tokens: &Tokens, range: Range<usize>) -> String {
    tokens.spell(range.filter(|&index| !QUALIFIERS.contains(&tokens.text(index))))
}

/// One name of a variable declaration, with what follows it.
pub(crate) struct Declarator {
    pub name: usize,
    pub dimensions: String,
    pub initialiser: Option<Range<usize>>,
    /// The `,` or `;` after the declarator.
    pub end: usize,
}

impl Declarator {
    pub fn read(tokens: &Tokens, name: usize, end: usize) -> Declarator {
        let mut index = name + 1;
        while index < end && tokens.text(index) == "[" {
            index = tokens.skip(index);
        }
        let dimensions = tokens.spell(name + 1..index);
        index = tokens.find(index..end, &["=", ",", ";", "<"]);
        if index < end && tokens.text(index) == "<" {
            // An effect's annotations, which hold semicolons of their own.
            index = tokens.find(tokens.skip_angles(index, end)..end, &["=", ",", ";"]);
        }
        let has_initialiser = index < end && tokens.text(index) == "=";
        let initialiser =
            has_initialiser.then(|| index + 1..expression_end(tokens, index + 1..end));
        let end = initialiser.as_ref().map_or(index, |range| range.end);
        Declarator { name, dimensions, initialiser, end }
    }

    /// Reads the declarator at `name` and those that follow it, as in `a = 1, b[2];`.
    pub fn list(tokens: &Tokens, name: usize, end: usize) -> impl Iterator<Item = Declarator> {
        std::iter::successors(Some(Declarator::read(tokens, name, end)), move |last| {
            let has_next = last.end + 1 < end && tokens.text(last.end) == ",";
            has_next.then(|| Declarator::read(tokens, last.end + 1, end))
        })
    }
}

/// The `,` or `;` that ends an expression.
fn expression_end(tokens: &Tokens, range: Range<usize>) -> usize {
    let mut index = tokens.find(range.clone(), &[",", ";", "<"]);
    while index < range.end && tokens.text(index) == "<" {
        // In `vector<float, 2>(..)` the comma ends nothing. A comparison has no such `>(` or `>::`.
        let limit = tokens.find(index..range.end, &[";", "=", "?"]);
        let after = tokens.skip_angles(index, limit);
        let is_template = tokens.before(after) == ">" && matches!(tokens.text(after), "(" | "::");
        index =
            tokens.find(if is_template { after } else { index + 1 }..range.end, &[",", ";", "<"]);
    }
    index
}

/// The parameters between the `(` at `open` and its partner, each with its default argument.
pub(crate) fn parameters(tokens: &Tokens, open: usize) -> Vec<(Parameter, Option<Range<usize>>)> {
    let close = tokens.partner(open);
    let mut found = Vec::new();
    let mut index = open + 1;
    while let Some(head) = Head::read(tokens, tokens.skip_squares(index)..close) {
        let declarator = Declarator::read(tokens, head.end - 1, close);
        index = declarator.end + 1;
        let is_unnamed =
            matches!(head.ty(tokens).as_str(), "" | "unsigned" | "struct" | "unorm" | "snorm");
        let (name, ty) = match is_unnamed {
            true => (String::new(), type_text(tokens, head.start..head.end)),
            false => (tokens.text(head.name).to_owned(), head.ty(tokens)),
        };
        let has = |qualifier| head.has(tokens, qualifier);
        let direction = match (has("inout"), has("in"), has("out")) {
            (true, _, _) | (_, true, true) => Direction::InOut,
            (_, _, true) => Direction::Out,
            _ => Direction::In,
        };
        if ty != "void" {
            let default = declarator.initialiser.clone().map(|range| tokens.spell(range));
            let parameter = Parameter {
                name,
                direction,
                ty,
                dimensions: declarator.dimensions,
                default,
                linkage: head.linkage(tokens, head.end..declarator.end),
                is_uniform: has("uniform"),
            };
            found.push((parameter, declarator.initialiser));
        }
    }
    found
}

/// The parameters in a range that holds what stands between a `template`'s angle brackets.
pub(crate) fn template_parameters(tokens: &Tokens, range: Range<usize>) -> Vec<TemplateParameter> {
    let heads = tokens.split_types(range).into_iter().map_while(|piece| Head::read(tokens, piece));
    let parameter = |head: Head| TemplateParameter {
        name: tokens.text(head.name).to_owned(),
        is_type: matches!(tokens.text(head.start), "typename" | "class"),
    };
    heads.filter(|head| head.name != head.start).map(parameter).collect()
}
