//! The rows of the page's list: a library's functions, then its other declarations.

use std::collections::HashMap;

use registry::{Function, Uniform};
use serde::Serialize;

use super::Verdict;
use crate::Edition;

#[derive(Default, Serialize)]
#[serde(rename_all = "lowercase")]
enum ItemKind {
    #[default]
    Function,
    Uniform,
    Struct,
    Constant,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PageItem<'a> {
    kind: ItemKind,
    name: &'a str,
    /// The name in the translation. A skipped item has none.
    translated_name: Option<&'a str>,
    signature: String,
    translated_signature: Option<&'a str>,
    part: &'a str,
    place: String,
    comment: &'a str,
    facts: Vec<String>,
    hlsl: String,
    reason: Option<&'a str>,
    /// The skipped item that this one is skipped for using.
    cause: Option<usize>,
    verdict: Option<&'a Verdict>,
    snippet: Option<usize>,
    /// The items that a function needs its host to set.
    uniforms: Vec<usize>,
}

pub fn of<'a>(
    edition: &'a Edition,
    verdicts: Option<&'a HashMap<String, Verdict>>,
) -> Vec<PageItem<'a>> {
    let library = edition.library();
    let mut items = functions(edition);
    let first_uniform = items.len();
    items.extend(globals(edition));
    for (index, function) in library.functions.iter().enumerate() {
        let is_needed = |&at: &usize| function.uniforms.contains(&library.uniforms[at].target_name);
        let needed = (0..library.uniforms.len()).filter(is_needed);
        items[index].uniforms = needed.map(|at| first_uniform + at).collect();
        items[index].verdict =
            function.target_signature.as_ref().and_then(|key| verdicts?.get(key));
        items[index].cause = function.blocked_by.as_ref().and_then(|cause| {
            let place = place(&cause.file, cause.line);
            let is_cause = |item: &PageItem| item.name == cause.hlsl_name && item.place == place;
            items.iter().position(|item| item.reason.is_some() && is_cause(item))
        });
    }
    items
}

fn place(file: &str, line: u32) -> String {
    format!("{file}:{line}")
}

fn functions(edition: &Edition) -> Vec<PageItem<'_>> {
    let library = edition.library();
    let files = library.sources.iter().zip(&edition.sources);
    let lines: HashMap<&str, Vec<&str>> =
        files.map(|(source, text)| (&*source.file, text.lines().collect())).collect();
    let hlsl = |function: &Function| {
        let own = function.first_line.saturating_sub(1) as usize..function.last_line as usize;
        Some(lines.get(&*function.file)?.get(own)?.join("\n"))
    };
    // An author writes one comment above several overloads.
    let mut family_comments: HashMap<&str, &str> = HashMap::new();
    let mut items = Vec::new();
    for function in &library.functions {
        let comment = family_comments.entry(&function.hlsl_name).or_default();
        if !function.comment.is_empty() {
            *comment = &function.comment;
        }
        items.push(PageItem {
            name: &function.hlsl_name,
            translated_name: function.target_name.as_deref(),
            signature: function.signature.clone(),
            translated_signature: function.target_signature.as_deref(),
            part: &function.part,
            place: place(&function.file, function.line),
            comment,
            facts: Vec::from_iter(function.is_extern.then(|| "Your shader defines it.".to_owned())),
            hlsl: hlsl(function).unwrap_or_default(),
            reason: function.reason.as_deref(),
            ..PageItem::default()
        });
    }
    for (index, snippet) in edition.translation.snippets.iter().enumerate() {
        if let Some(function) = snippet.function {
            items[function].snippet = Some(index);
        }
    }
    items
}

/// Lists the items that are not functions, with the uniforms first and in the registry's order.
fn globals(edition: &Edition) -> Vec<PageItem<'_>> {
    let library = edition.library();
    let mut items = Vec::new();
    for uniform in &library.uniforms {
        let dimensions = uniform.ty.dimensions();
        items.push(PageItem {
            kind: ItemKind::Uniform,
            name: &uniform.hlsl_name,
            translated_name: Some(&uniform.target_name),
            signature: format!("uniform {} {}{dimensions}", uniform.hlsl_type, uniform.hlsl_name),
            part: &uniform.part,
            place: place(&uniform.file, uniform.line),
            comment: &uniform.comment,
            facts: facts_of(uniform),
            ..PageItem::default()
        });
    }
    for declared in &library.structs {
        let Some(name) = &declared.hlsl_name else { continue };
        items.push(PageItem {
            kind: ItemKind::Struct,
            name,
            translated_name: Some(&declared.target_name),
            signature: format!("struct {name}"),
            part: &declared.part,
            comment: &declared.comment,
            ..PageItem::default()
        });
    }
    for constant in &library.constants {
        let keyword = if constant.mutable { "static" } else { "const" };
        items.push(PageItem {
            kind: ItemKind::Constant,
            name: &constant.hlsl_name,
            translated_name: constant.target_name.as_deref(),
            signature: format!("{keyword} {}", constant.hlsl_name),
            part: &constant.part,
            place: place(&constant.file, constant.line),
            comment: &constant.comment,
            reason: constant.reason.as_deref(),
            ..PageItem::default()
        });
    }
    let declarations = edition.declarations();
    for item in &mut items {
        item.snippet = item.translated_name.and_then(|name| declarations.get(name).copied());
    }
    items
}

fn facts_of(uniform: &Uniform) -> Vec<String> {
    let mut facts = Vec::new();
    facts.extend(uniform.is_extern.then(|| "Your shader declares it.".to_owned()));
    facts.extend(uniform.cbuffer.as_ref().map(|name| format!("It is in the cbuffer {name}.")));
    if let Some(components) = &uniform.default {
        let components: Vec<String> = components.iter().map(f64::to_string).collect();
        facts.push(format!("Its default, which you must set, is {}.", components.join(", ")));
    }
    if let Some(sampler) = &uniform.sampler {
        let state: String =
            sampler.state.iter().map(|(key, value)| format!(", {key} = {value}")).collect();
        facts.push(format!("It is read through {}{state}.", sampler.hlsl_name));
    }
    facts
}
