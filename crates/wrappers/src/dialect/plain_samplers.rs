//! Gives a plain `sampler` the kind that its reads ask for, as FXC does:
//!
//! ```hlsl
//! sampler Sprite; float4 f(float2 uv) { return tex2D(Sprite, uv); } // Sprite is a sampler2D.
//! ```
//!
//! The kind also passes along arguments and assignments, in both directions.

use std::collections::BTreeMap;

use super::Respellings;
use crate::scopes::{Declared, Place, Scopes};
use crate::tokens::Tokens;

const SHAPES: [&str; 4] = ["1D", "2D", "3D", "CUBE"];
const PLAIN_TYPES: [&str; 2] = ["sampler", "SamplerState"];

/// The shape that a function such as `tex2Dlod` reads.
fn shape_read_by(function: &str) -> Option<&'static str> {
    let rest = function.strip_prefix("tex")?;
    let is_form = |form: &str| matches!(form, "" | "lod" | "bias" | "grad" | "proj");
    SHAPES.into_iter().find(|shape| rest.strip_prefix(shape).is_some_and(is_form))
}

pub(super) fn may_occur(text: &str) -> bool {
    SHAPES.iter().any(|shape| text.contains(&format!("tex{shape}")))
}

/// The shape of each global, member, parameter and local that is a sampler, by the token of its name.
type Shapes = BTreeMap<usize, Option<&'static str>>;

pub(super) fn typed(scopes @ &Scopes { tokens, parsed, .. }: &Scopes) -> Respellings {
    let (mut shapes, ty) = (Shapes::new(), |sampler: usize| scopes.declared[&sampler].ty);
    for (&name, word) in scopes.declared.iter().map(|(name, it)| (name, tokens.text(it.ty))) {
        let shape = SHAPES.into_iter().find(|&shape| word.strip_prefix("sampler") == Some(shape));
        shapes.extend((shape.is_some() || PLAIN_TYPES.contains(&word)).then_some((name, shape)));
    }
    let uses = uses(scopes, &shapes);

    // The pairs of samplers of which one is given to the other, and the uses by a texture's method.
    let (mut joined, mut states) = (Vec::new(), Vec::new());
    for (&token, &sampler) in uses.iter().filter(|it| tokens.text(it.0 + 1) != ".") {
        let start = tokens.path_start(token);
        if tokens.before(start) == "=" {
            joined.extend(uses.get(&start.wrapping_sub(2)).map(|&target| (target, sampler)));
        }
        let Some((open, position)) = argument_of(tokens, start).filter(|_| token != sampler) else {
            continue;
        };
        let (callee, items) = (tokens.before(open), parsed.items.iter().zip(&parsed.syntax));
        let own = items.filter(|(item, _)| item.name == callee && item.signature().is_some());
        for (function, syntax) in own.clone() {
            // A function that also takes a texture wants only a sampler's state.
            let fits = function.parameters().len() >= tokens.arguments(open).count()
                && !function.parameters().iter().any(|it| it.ty.starts_with("Texture"));
            let given = tokens.arguments(syntax.name + 1).nth(position).filter(|_| fits);
            joined.extend(shapes.range(given.unwrap_or_default()).map(|it| (*it.0, sampler)));
        }
        // A library may have a `tex2D` of its own, which takes a texture beside the sampler's state.
        // One that starts with a struct, as Unity's does, is never given a sampler.
        let is_struct = |token: usize| scopes.named(token).is_some_and(|it| it.ty == it.name);
        if position == 0 && own.clone().all(|(_, syntax)| is_struct(syntax.name + 2)) {
            shapes.insert(sampler, shapes[&sampler].or(shape_read_by(callee)));
            states.extend((tokens.before(open - 1) == ".").then_some((token, sampler)));
        }
    }
    while let Some(&(a, b)) =
        joined.iter().find(|(a, b)| shapes[a].is_some() != shapes[b].is_some())
    {
        let shape = shapes[&a].or(shapes[&b]);
        shapes.extend([(a, shape), (b, shape)]);
    }

    let (mut changes, samplers) = (Respellings::new(), Vec::from_iter(shapes.keys().copied()));
    let is_respelled = |sampler: &usize| {
        shapes[sampler].is_some() && PLAIN_TYPES.contains(&tokens.text(ty(*sampler)))
    };
    for group in samplers.chunk_by(|&a, &b| ty(a) == ty(b)).filter(|it| it.iter().any(is_respelled))
    {
        // Each name gets a declaration of its own, since they may differ in kind.
        for (position, &sampler) in group.iter().enumerate() {
            let new = format!("sampler{}", shapes[&sampler].unwrap_or(""));
            match position {
                0 => changes.insert(ty(sampler), new),
                _ => changes.insert(sampler - 1, format!("; {new} ")),
            };
        }
    }
    // In `image.Sample(Sprite, uv)`, only the sampler's state is wanted.
    for (token, _) in states.into_iter().filter(|(_, sampler)| is_respelled(sampler)) {
        changes.insert(token, format!("{}.s", tokens.text(token)));
    }
    changes
}

/// The sampler that each token names. A member of a value whose type is not plain goes by its name.
fn uses(scopes @ &Scopes { tokens, .. }: &Scopes, shapes: &Shapes) -> BTreeMap<usize, usize> {
    let resolve = |(token, word): (usize, &str)| {
        let is_member = |it: &&Declared| it.place == Place::Member && tokens.text(it.name) == word;
        let member = || shapes.keys().map(|name| &scopes.declared[name]).rfind(is_member);
        let named =
            scopes.named(token).or_else(|| (tokens.before(token) == ".").then(member)?)?;
        shapes.contains_key(&named.name).then_some((token, named.name))
    };
    tokens.all_words().filter_map(resolve).collect()
}

/// The `(` of the call or the parameter list that the token stands in, and how many commas precede it.
fn argument_of(tokens: &Tokens, mut token: usize) -> Option<(usize, usize)> {
    let mut position = 0;
    loop {
        token = token.checked_sub(1)?;
        match tokens.text(token) {
            "(" if tokens.is_word(token.wrapping_sub(1)) => return Some((token, position)),
            ";" | "{" | "}" | "[" => return None,
            "," => position += 1,
            _ => token = tokens.partner(token).min(token),
        }
    }
}
