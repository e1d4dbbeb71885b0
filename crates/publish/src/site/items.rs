//! The rows of the page's list: a library's functions, then its other declarations.

use std::collections::HashMap;

use serde::Serialize;

use super::Verdict;
use crate::Edition;

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    #[default]
    Function,
    Struct,
    Constant,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Item<'a> {
    kind: Kind,
    name: &'a str,
    /// None when skipped.
    translated_name: Option<&'a str>,
    signature: String,
    translated_signature: Option<&'a str>,
    part: &'a str,
    place: String,
    comment: &'a str,
    hlsl: &'a str,
    reason: Option<&'a str>,
    /// The skipped item that this one is skipped for using.
    cause: Option<usize>,
    verdict: Option<&'a Verdict>,
    snippet: Option<usize>,
}

pub fn of<'a>(
    edition: &'a Edition,
    verdicts: Option<&'a HashMap<String, Verdict>>,
) -> Vec<Item<'a>> {
    let library = edition.library();
    let mut items = functions(edition, verdicts);
    for declared in &library.structs {
        let Some(name) = &declared.hlsl_name else { continue };
        items.push(Item {
            kind: Kind::Struct,
            name,
            translated_name: Some(&declared.glsl_name),
            signature: format!("struct {name}"),
            part: &declared.part,
            comment: &declared.comment,
            snippet: edition.declaration(&declared.glsl_name),
            ..Item::default()
        });
    }
    for constant in &library.constants {
        let keyword = if constant.mutable { "static" } else { "const" };
        items.push(Item {
            kind: Kind::Constant,
            name: &constant.hlsl_name,
            translated_name: constant.glsl_name.as_deref(),
            signature: format!("{keyword} {}", constant.hlsl_name),
            part: &constant.part,
            place: format!("{}:{}", constant.file, constant.line),
            comment: &constant.comment,
            reason: constant.reason.as_deref(),
            snippet: constant.glsl_name.as_ref().and_then(|name| edition.declaration(name)),
            ..Item::default()
        });
    }
    items
}

fn functions<'a>(
    edition: &'a Edition,
    verdicts: Option<&'a HashMap<String, Verdict>>,
) -> Vec<Item<'a>> {
    let mut items = Vec::new();
    // An author writes one comment above several overloads.
    let mut family_comments: HashMap<&str, &str> = HashMap::new();
    for function in &edition.library().functions {
        let comment = family_comments.entry(&function.hlsl_name).or_default();
        if !function.comment.is_empty() {
            *comment = &function.comment;
        }
        let translated_signature = function.glsl_signature.as_deref();
        items.push(Item {
            name: &function.hlsl_name,
            translated_name: function.glsl_name.as_deref(),
            signature: function.signature.clone(),
            translated_signature,
            part: &function.part,
            place: format!("{}:{}", function.file, function.line),
            comment,
            reason: function.reason.as_deref(),
            verdict: translated_signature.and_then(|signature| verdicts?.get(signature)),
            ..Item::default()
        });
    }
    for (index, snippet) in edition.translation.snippets.iter().enumerate() {
        if let Some(function) = snippet.function {
            items[function].snippet = Some(index);
            items[function].hlsl = snippet.hlsl.trim_end();
        }
    }
    items
}
