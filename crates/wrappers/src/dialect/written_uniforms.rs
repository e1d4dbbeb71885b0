//! Gives a uniform that is assigned a copy for the shader to work on, as FXC's compatibility mode does:
//!
//! ```hlsl
//! float _Gain; float f() { return _Gain *= 2; } // This doubles `static float _Gain_copy = _Gain`.
//! ```

use std::collections::{BTreeSet, HashMap, HashSet};

use model::source::{Global, Kind, Storage};

use super::Respellings;
use crate::declarations::Parsed;
use crate::statics::is_assigned;
use crate::syntax::ChunkKind;
use crate::tokens::Tokens;

pub(super) fn copied(tokens: &Tokens, parsed: &Parsed) -> Respellings {
    let mut uniforms = HashMap::new();
    for (id, item) in parsed.items.iter().enumerate() {
        if let Kind::Global(Global { storage: Storage::Uniform, ty, .. }) = &item.kind
            && !is_resource(ty)
        {
            uniforms.insert(item.name.as_str(), id);
        }
    }
    let uses = uses(tokens, parsed, &uniforms);
    let outputs = output_arguments(tokens, parsed);
    let is_written = |token: &&usize| is_assigned(tokens, **token) || outputs.contains(token);
    let written: BTreeSet<&str> =
        uses.iter().filter(is_written).map(|&it| tokens.text(it)).collect();

    let mut changes = Respellings::new();
    for name in written {
        let (item, syntax) = (&parsed.items[uniforms[name]], &parsed.syntax[uniforms[name]]);
        let Kind::Global(Global { ty, dimensions, .. }) = &item.kind else { continue };
        let copy = tokens.unused_name(format!("{name}_copy"));
        // The copy of a `cbuffer`'s member follows the whole buffer.
        let mut chunks = parsed.chunks[syntax.chunk..].iter();
        let last =
            chunks.find(|chunk| syntax.buffer.is_none() || chunk.kind == ChunkKind::BufferEdge);
        let Some(end) = last.map(|chunk| chunk.range.end - 1) else { continue };
        let after = changes.entry(end).or_insert_with(|| tokens.text(end).to_owned());
        *after += &format!(" static {ty} {copy}{dimensions} = {name};");
        let own = uses.iter().filter(|&&token| token > end && tokens.text(token) == name);
        changes.extend(own.map(|&token| (token, copy.clone())));
    }
    changes
}

/// Whether the type is a resource or a sampler. A write to one is no write to the uniform itself.
fn is_resource(ty: &str) -> bool {
    ["Buffer", "Texture", "ampler"].iter().any(|part| ty.contains(part))
}

/// The tokens in functions' bodies that name a uniform, and no parameter or local that hides it.
fn uses(tokens: &Tokens, parsed: &Parsed, uniforms: &HashMap<&str, usize>) -> Vec<usize> {
    let mut found = Vec::new();
    for (item, syntax) in parsed.items.iter().zip(&parsed.syntax) {
        let Some(function) = item.function() else { continue };
        // The token up to which each name is hidden.
        let mut hidden: HashMap<&str, usize> =
            function.parameters.iter().map(|it| (it.name.as_str(), usize::MAX)).collect();
        let members = item.owner.iter().flat_map(|&owner| parsed.items[owner].members());
        hidden.extend(members.map(|it| (it.name.as_str(), usize::MAX)));
        let mut blocks = Vec::new();
        for index in syntax.body.clone() {
            let word = tokens.text(index);
            match word {
                "{" => blocks.push(tokens.partner(index)),
                "}" => _ = blocks.pop(),
                _ if !uniforms.contains_key(word) || tokens.before(index) == "." => {}
                _ if hidden.get(word).is_some_and(|&end| index < end) => {}
                _ if tokens.follows_a_type(index) => {
                    hidden.extend(blocks.last().map(|&end| (word, end)))
                }
                _ => found.push(index),
            }
        }
    }
    found
}

/// The first token of each argument that is given for an `out` or `inout` parameter.
fn output_arguments(tokens: &Tokens, parsed: &Parsed) -> HashSet<usize> {
    let mut outputs = HashSet::from([("sincos", 1), ("sincos", 2), ("modf", 1), ("frexp", 1)]);
    for item in &parsed.items {
        let own = item.parameters().iter().enumerate().filter(|(_, it)| it.direction.writes());
        outputs.extend(own.map(|(position, _)| (item.name.as_str(), position)));
    }
    let mut found = HashSet::new();
    for (index, callee) in tokens.all_words().filter(|it| tokens.text(it.0 + 1) == "(") {
        for (position, argument) in tokens.arguments(index + 1).enumerate() {
            found.extend(outputs.contains(&(callee, position)).then_some(argument.start));
        }
    }
    found
}
