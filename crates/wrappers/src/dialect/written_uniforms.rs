//! Gives a uniform that is assigned a copy for the shader to work on, as FXC's compatibility mode does:
//!
//! ```hlsl
//! float _Gain; float f() { return _Gain *= 2; } // This doubles `static float _Gain_copy = _Gain`.
//! ```

use std::collections::{HashMap, HashSet};

use model::source::{Global, Item, Kind, Storage};

use super::Respellings;
use crate::declarations::Parsed;
use crate::scopes::Scopes;
use crate::statics::is_assigned;
use crate::syntax::ChunkKind;

pub(super) fn copied(scopes @ &Scopes { tokens, parsed, .. }: &Scopes) -> Respellings {
    // The tokens in bodies and default arguments that name each declaration, by the token of its name.
    let mut uses: HashMap<usize, Vec<usize>> = HashMap::new();
    let items = parsed.items.iter().zip(&parsed.syntax);
    let functions = items.clone().filter(|(item, _)| item.signature().is_some());
    let code = functions.flat_map(|(_, syntax)| syntax.range.clone());
    for (token, declared) in code.filter_map(|token| Some((token, scopes.named(token)?))) {
        uses.entry(declared.name).or_default().push(token);
    }
    let outputs = output_arguments(scopes);
    let is_written =
        |&token: &usize| is_assigned(tokens, token) || outputs.contains(&tokens.path_start(token));

    let mut changes = Respellings::new();
    for (Item { name, kind, .. }, syntax) in items {
        let Kind::Global(Global { storage: Storage::Uniform, ty, dimensions, .. }) = kind else {
            continue;
        };
        let uses = uses.remove(&syntax.name).unwrap_or_default();
        if !uses.iter().any(is_written) || is_resource(ty, parsed) {
            continue;
        }
        let copy = tokens.unused_name(format!("{name}_copy"));
        // The copy of a `cbuffer`'s member follows the whole buffer.
        let mut chunks = parsed.chunks[syntax.chunk..].iter();
        let last =
            chunks.find(|chunk| syntax.buffer.is_none() || chunk.kind == ChunkKind::BufferEdge);
        let Some(end) = last.map(|chunk| chunk.range.end - 1) else { continue };
        let after = changes.entry(end).or_insert_with(|| tokens.text(end).to_owned());
        *after += &format!(" static {ty} {copy}{dimensions} = {name};");
        let own = uses.iter().filter(|&&token| token > end);
        changes.extend(own.map(|&token| (token, copy.clone())));
    }
    changes
}

/// Whether the type is a resource or a sampler. A write to one is no write to the uniform itself.
fn is_resource(ty: &str, parsed: &Parsed) -> bool {
    let is_own = parsed.items.iter().any(|item| item.is_struct() && item.name == ty);
    !is_own && ["Buffer", "Texture", "ampler"].iter().any(|part| ty.contains(part))
}

/// The first token of each argument that is given for an `out` or `inout` parameter.
fn output_arguments(Scopes { tokens, parsed, .. }: &Scopes) -> HashSet<usize> {
    let mut outputs = HashSet::from([("sincos", 1), ("sincos", 2), ("modf", 1), ("frexp", 1)]);
    for item in &parsed.items {
        let own = item.parameters().iter().enumerate().filter(|(_, it)| it.direction.writes());
        outputs.extend(own.map(|(position, _)| (item.name.as_str(), position)));
    }
    let mut found = HashSet::new();
    for (index, callee) in tokens.all_words().filter(|it| tokens.text(it.0 + 1) == "(") {
        for (position, argument) in tokens.arguments(index + 1).enumerate() {
            let is_output = match callee {
                // The first of four or more arguments is the level that is asked about.
                "GetDimensions" => position > 0 || tokens.arguments(index + 1).count() < 4,
                _ => outputs.contains(&(callee, position)),
            };
            found.extend(is_output.then_some(argument.start));
        }
    }
    found
}
