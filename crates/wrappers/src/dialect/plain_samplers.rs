//! Gives a plain `sampler` the kind that its reads ask for, as FXC does:
//!
//! ```hlsl
//! sampler Sprite; float4 f(float2 uv) { return tex2D(Sprite, uv); } // Sprite is a sampler2D.
//! ```
//!
//! The kind also passes along arguments and assignments, in both directions.

use std::collections::{BTreeMap, HashMap};

use super::Respellings;
use super::scopes::{Declared, Place, Scopes};
use crate::declarations::Parsed;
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

/// A sampler that is declared as a global, a member, a parameter or a local.
struct SamplerVariable {
    /// The token of the sampler's type, which the names of one declaration share.
    ty: usize,
    name: usize,
    is_member: bool,
    shape: Option<&'static str>,
}

pub(super) fn typed(tokens: &Tokens, parsed: &Parsed) -> Respellings {
    let scopes = Scopes::new(tokens, parsed);
    let mut samplers =
        Vec::from_iter(scopes.declared.values().filter_map(|it| sampler(tokens, it)));
    let uses = uses(tokens, &scopes, &samplers);
    let mut functions: HashMap<&str, Vec<usize>> = HashMap::new();
    for (item, syntax) in parsed.items.iter().zip(&parsed.syntax) {
        if item.signature().is_some() {
            functions.entry(&item.name).or_default().push(syntax.name + 1);
        }
    }

    // The pairs of samplers of which one is given to the other, and the uses by a texture's method.
    let (mut joined, mut states) = (Vec::new(), Vec::new());
    for (&token, &sampler) in &uses {
        if tokens.text(token + 1) == "." {
            continue;
        }
        let start = tokens.path_start(token);
        if tokens.before(start) == "=" {
            joined.extend(uses.get(&start.wrapping_sub(2)).map(|&target| (target, sampler)));
        }
        let Some((open, position)) =
            argument_of(tokens, start).filter(|_| token != samplers[sampler].name)
        else {
            continue;
        };
        let callee = tokens.before(open);
        match functions.get(callee) {
            Some(overloads) => {
                // A function that also takes a texture wants only a sampler's state.
                let fits = |list: usize| {
                    overloads.contains(&list)
                        && tokens.arguments(list).count() >= tokens.arguments(open).count()
                        && !takes_texture(tokens, list)
                };
                for (index, parameter) in samplers.iter().enumerate() {
                    if argument_of(tokens, parameter.ty)
                        .is_some_and(|(list, at)| at == position && fits(list))
                    {
                        joined.push((index, sampler));
                    }
                }
            }
            None if position == 0 && tokens.before(open - 1) == "." => {
                states.push((token, sampler));
            }
            None => {}
        }
        // A library may have a `tex2D` of its own, which takes a texture beside the sampler's state.
        if position == 0 && !functions.contains_key(callee) {
            samplers[sampler].shape = samplers[sampler].shape.or(shape_read_by(callee));
        }
    }
    spread(&mut samplers, &joined);

    let mut changes = Respellings::new();
    let is_respelled = |sampler: &SamplerVariable| {
        sampler.shape.is_some() && PLAIN_TYPES.contains(&tokens.text(sampler.ty))
    };
    for group in samplers.chunk_by(|a, b| a.ty == b.ty).filter(|it| it.iter().any(is_respelled)) {
        // Each name gets a declaration of its own, since they may differ in kind.
        for (position, sampler) in group.iter().enumerate() {
            let ty = format!("sampler{}", sampler.shape.unwrap_or(""));
            match position {
                0 => changes.insert(sampler.ty, ty),
                _ => changes.insert(sampler.name - 1, format!("; {ty} ")),
            };
        }
    }
    // In `image.Sample(Sprite, uv)`, only the sampler's state is wanted.
    for (token, _) in states.into_iter().filter(|&(_, sampler)| is_respelled(&samplers[sampler])) {
        changes.insert(token, format!("{}.s", tokens.text(token)));
    }
    changes
}

fn sampler(
    tokens: &Tokens,
    &Declared { ty, name, place, .. }: &Declared,
) -> Option<SamplerVariable> {
    let word = tokens.text(ty);
    let shape = SHAPES.into_iter().find(|&shape| word.strip_prefix("sampler") == Some(shape));
    let sampler = SamplerVariable { ty, name, is_member: place == Place::Member, shape };
    (shape.is_some() || PLAIN_TYPES.contains(&word)).then_some(sampler)
}

/// The sampler that each token names. A member of a value whose type is not plain goes by its name.
fn uses(tokens: &Tokens, scopes: &Scopes, samplers: &[SamplerVariable]) -> BTreeMap<usize, usize> {
    let resolve = |(token, word): (usize, &str)| {
        let named = scopes.named(token).map(|it| it.name);
        let is_meant = |it: &SamplerVariable| match named {
            Some(name) => it.name == name,
            None => it.is_member && tokens.before(token) == "." && tokens.text(it.name) == word,
        };
        Some((token, samplers.iter().rposition(is_meant)?))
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

fn takes_texture(tokens: &Tokens, open: usize) -> bool {
    let is_texture = |(index, word): (usize, &str)| {
        word.starts_with("Texture") && (tokens.is_word(index + 1) || tokens.text(index + 1) == "<")
    };
    tokens.words(open..tokens.partner(open)).any(is_texture)
}

fn spread(samplers: &mut [SamplerVariable], joined: &[(usize, usize)]) {
    let is_uneven = |samplers: &[SamplerVariable], &(a, b): &(usize, usize)| {
        samplers[a].shape.is_some() != samplers[b].shape.is_some()
    };
    while let Some(&(a, b)) = joined.iter().find(|pair| is_uneven(samplers, pair)) {
        let shape = samplers[a].shape.or(samplers[b].shape);
        (samplers[a].shape, samplers[b].shape) = (shape, shape);
    }
}
