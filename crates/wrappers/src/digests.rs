//! Tells the bodies of functions from the rest of a library, and digests each.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::FixedState;
use model::source::{Digests, ItemId, Source};
use rayon::prelude::*;

use crate::syntax::Syntax;
use crate::tokens::Token;

pub(crate) fn of(source: &Source, tokens: &[Token], syntax: &[Syntax]) -> Digests {
    let body = |id: ItemId| {
        let (item, syntax) = (&source.items[id], &syntax[id]);
        // A template is compiled with each user, so it counts among the declarations.
        let is_apart = item.template.is_empty() && !syntax.is_specialised_struct;
        let words = (&source.written[id].body, &item.comments);
        (item.function().is_some() && is_apart).then(|| digest(words, &tokens[syntax.body.clone()]))
    };
    let bodies: Vec<Option<u64>> = (0..source.items.len()).into_par_iter().map(body).collect();

    let (mut items, mut is_in_body) = (Vec::new(), vec![false; tokens.len()]);
    for (id, (item, written)) in source.items.iter().zip(&source.written).enumerate() {
        let words = bodies[id].is_none().then_some((&written.body, &item.comments));
        items.push((&item.name, &source.files[item.at.file].name, &written.defaults, words));
        if bodies[id].is_some() {
            is_in_body[syntax[id].body.clone()].fill(true);
        }
    }
    let outside = tokens.iter().zip(is_in_body).filter(|(_, is_in_body)| !is_in_body);
    let macros = (&source.macros.kept, &source.macros.open);
    Digests { bodies, declarations: digest((items, macros), outside.map(|(token, _)| token)) }
}

fn digest<'t>(words: impl Hash, tokens: impl IntoIterator<Item = &'t Token<'t>>) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    words.hash(&mut hasher);
    for token in tokens {
        (token.text, token.spaced, token.packs_by_rows).hash(&mut hasher);
    }
    hasher.finish()
}
