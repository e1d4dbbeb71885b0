//! Has a shard hold each uniform, resource and `groupshared` variable as a plain `static`.
//!
//! dxc would gather uniforms into blocks, and give their types the layout of one: other structs,
//! transposed matrices, integers for booleans. As statics they keep their types and their names.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use model::source::{Item, ItemId, Kind, Storage, UniformFacts, words};

use crate::declarations::Parsed;
use crate::explain::has_no_translation;
use crate::heads::Declarator;
use crate::syntax::Syntax;
use crate::tokens::Tokens;

/// How a shard changes the uniforms' tokens.
#[derive(Default)]
pub(crate) struct UniformEdits {
    pub dropped: HashSet<usize>,
    /// The tokens before which `static` is written.
    pub made_static: HashSet<usize>,
}

/// The uniforms that some code mentions, and that are of a kind that can be translated.
pub(crate) fn read(
    tokens: &Tokens,
    parsed: &mut Parsed,
) -> (BTreeMap<ItemId, UniformFacts>, UniformEdits) {
    let (mut bindings, mut edits) = (BTreeMap::new(), UniformEdits::default());
    // A shard lays out no memory, and the SPIR-V may make a type of its own of a `row_major float2x2`.
    let is_order = |&index: &usize| matches!(tokens.text(index), "row_major" | "column_major");
    edits.dropped.extend((0..tokens.all.len()).filter(is_order));
    for (item, syntax) in parsed.items.iter().zip(&parsed.syntax) {
        if item.storage() == Some(Storage::GroupShared) {
            make_static(tokens, syntax, &mut edits);
        }
    }
    if !parsed.items.iter().any(Item::is_uniform) {
        return (bindings, edits);
    }
    let code = parsed.items.iter().zip(&parsed.syntax).filter(|(item, _)| !item.is_uniform());
    let mentioned: HashSet<&str> = code
        .flat_map(|(_, syntax)| tokens.words(syntax.range.clone()))
        .map(|(_, word)| word)
        .collect();

    let own: HashSet<String> = parsed.items.iter().map(|item| item.name.clone()).collect();
    let is_untranslatable = |ty: &str| !own.contains(ty) && has_no_translation(ty);

    for (id, (item, syntax)) in parsed.items.iter_mut().zip(&mut parsed.syntax).enumerate() {
        let Kind::Global(global) = &mut item.kind else { continue };
        if global.storage != Storage::Uniform {
            continue;
        }
        let binding = binding_tokens(tokens, syntax);
        edits.dropped.extend(binding.clone());
        if binding.contains(&syntax.body.start) {
            (global.has_initialiser, syntax.body) = (false, Range::default());
        }
        let contents = global.ty.strip_prefix("ConstantBuffer").map(str::trim_start);
        let contents = contents.and_then(|rest| rest.strip_prefix('<')?.strip_suffix('>'));
        let ty = contents.unwrap_or(&global.ty).trim().to_owned();
        if !mentioned.contains(item.name.as_str())
            || words(&ty).next().is_some_and(is_untranslatable)
            || crate::kernels::memory_of(global).is_some() && !global.dimensions.is_empty()
        {
            continue;
        }
        let cbuffer = if contents.is_some() { Some(&item.name) } else { syntax.buffer.as_ref() };
        let cbuffer = cbuffer.cloned();
        let hlsl_type = std::mem::replace(&mut global.ty, ty);
        let find = |word| (syntax.range.start..syntax.name).find(|&at| tokens.text(at) == word);
        let image_format = find("image_format").map(|at| tokens.text(at + 2).replace('"', ""));
        let (is_coherent, state) = (find("globallycoherent").is_some(), state(tokens, binding));
        bindings.insert(id, UniformFacts { hlsl_type, cbuffer, state, image_format, is_coherent });
        make_static(tokens, syntax, &mut edits);
    }
    (bindings, edits)
}

/// The tokens after the name that code does not need: a semantic, a register, annotations, a sampler's state.
fn binding_tokens(tokens: &Tokens, syntax: &Syntax) -> Range<usize> {
    let declarator = Declarator::read(tokens, syntax.name, syntax.range.end);
    let start = tokens.skip_squares(syntax.name + 1);
    match declarator.initialiser {
        Some(value) if tokens.text(value.start) != "sampler_state" => start..value.start - 1,
        _ => start..declarator.end,
    }
}

/// The `Filter = MIN_MAG_MIP_POINT;` between a sampler's braces.
fn state(tokens: &Tokens, binding: Range<usize>) -> BTreeMap<String, String> {
    let mut state = BTreeMap::new();
    let open = tokens.find(binding.clone(), &["{"]);
    for Range { start, end } in tokens.split(open + 1..tokens.partner(open).min(binding.end), ";") {
        let equals = tokens.find(start..end, &["="]);
        let value = tokens.spell(equals + 1..end);
        // An effect names its texture as `<name>` or `(name)`.
        let name = value.strip_prefix(['<', '(']).and_then(|rest| rest.strip_suffix(['>', ')']));
        state.insert(tokens.spell(start..equals), name.unwrap_or(&value).trim().to_owned());
    }
    state
}

fn make_static(tokens: &Tokens, syntax: &Syntax, edits: &mut UniformEdits) {
    edits.dropped.extend(syntax.range.start..syntax.head);
    edits.made_static.insert(syntax.head);
    let mut index = syntax.head;
    while index < syntax.name {
        match tokens.text(index) {
            "const" | "uniform" | "extern" | "shared" | "static" | "groupshared"
            | "globallycoherent" => {
                edits.dropped.insert(index);
            }
            "ConstantBuffer" => edits.dropped.extend([
                index,
                index + 1,
                tokens.skip_angles(index + 1, syntax.name) - 1,
            ]),
            _ => {}
        }
        index = tokens.skip(index);
    }
}
