//! What the page's script knows. `page/data.js` declares the same shapes.

use std::collections::HashMap;

use model::library::Translation;
use serde::Serialize;

use super::{Preview, Verdict};
use crate::{About, one_line};

#[derive(Serialize)]
pub struct Data<'a> {
    name: &'a str,
    version: Option<&'a str>,
    description: Option<&'a str>,
    license: Option<String>,
    parts: Vec<Part<'a>>,
    functions: Vec<Function<'a>>,
    snippets: Vec<Snippet<'a>>,
    previews: Vec<Shader<'a>>,
}

#[derive(Serialize)]
struct Part<'a> {
    name: &'a str,
    /// The comment that goes above copied code, to keep its origin and licence with it.
    notice: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Function<'a> {
    name: &'a str,
    glsl_name: Option<&'a str>,
    signature: &'a str,
    part: &'a str,
    place: String,
    comment: &'a str,
    reason: Option<&'a str>,
    verdict: Option<&'a Verdict>,
    snippet: Option<usize>,
    callees: Vec<usize>,
}

#[derive(Serialize)]
struct Snippet<'a> {
    glsl: &'a str,
    hlsl: &'a str,
    uses: &'a [usize],
}

#[derive(Serialize)]
struct Shader<'a> {
    title: &'a str,
    setup: &'a str,
    glsl: &'a str,
    before: &'a str,
    roots: Vec<usize>,
    after: String,
}

impl<'a> Data<'a> {
    pub fn new(
        about: &'a About,
        translation: &'a Translation,
        previews: &'a [Preview],
        verdicts: &'a HashMap<String, Verdict>,
    ) -> Data<'a> {
        let library = &translation.library;
        let parts = library.parts.iter().map(|part| {
            let license = about.license_of_all(library.with_dependencies(&[&part.name]));
            let origin = [Some(&about.name), about.version.as_ref()];
            let origin = origin.into_iter().flatten().cloned().collect::<Vec<_>>().join(" ");
            let terms = license.map(|license| format!(", licensed {license}")).unwrap_or_default();
            Part { name: &part.name, notice: one_line(&format!("// From {origin}{terms}.")) }
        });
        let snippets = translation.snippets.iter().map(|snippet| Snippet {
            glsl: snippet.glsl.trim_end(),
            hlsl: snippet.hlsl.trim_end(),
            uses: &snippet.uses,
        });
        let previews = previews.iter().map(|preview| {
            let (before, after) = preview.around_snippets();
            let Preview { title, setup, glsl } = preview;
            Shader { title, setup, glsl, before, roots: preview.roots(translation), after }
        });
        Data {
            name: &about.name,
            version: about.version.as_deref(),
            description: about.description.as_deref(),
            license: about.license_of_all(&library.parts),
            parts: parts.collect(),
            functions: functions(translation, verdicts),
            snippets: snippets.collect(),
            previews: previews.collect(),
        }
    }
}

fn functions<'a>(
    translation: &'a Translation,
    verdicts: &'a HashMap<String, Verdict>,
) -> Vec<Function<'a>> {
    let all = &translation.library.functions;
    let snippets = translation.snippets.iter().enumerate();
    let snippet_of: HashMap<usize, usize> =
        snippets.filter_map(|(index, snippet)| Some((snippet.function?, index))).collect();
    let index_of: HashMap<&String, usize> = (0..all.len())
        .filter_map(|index| Some((all[index].glsl_signature.as_ref()?, index)))
        .collect();
    let describe = |(index, function): (usize, &'a model::library::Function)| Function {
        name: &function.hlsl_name,
        glsl_name: function.glsl_name.as_deref(),
        signature: &function.signature,
        part: &function.part,
        place: format!("{}:{}", function.file, function.line),
        comment: &function.comment,
        reason: function.reason.as_deref(),
        verdict: function.glsl_signature.as_ref().and_then(|signature| verdicts.get(signature)),
        snippet: snippet_of.get(&index).copied(),
        callees: function.callees.iter().filter_map(|name| index_of.get(name).copied()).collect(),
    };
    all.iter().enumerate().map(describe).collect()
}
