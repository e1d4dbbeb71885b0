//! What the page's script knows. `page/data.js` declares the same shapes.

use model::options::Language;
use serde::Serialize;

use super::items::{self, PageItem};
use super::{PreviewDrawing, Site};
use crate::archives::{Archive, shader};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Data<'a> {
    name: &'a str,
    version: Option<&'a str>,
    description: Option<&'a str>,
    license: Option<String>,
    license_text: Option<&'a str>,
    archives: &'a [Archive],
    editions: Vec<EditionData<'a>>,
    previews: &'a [PreviewDrawing],
    /// The description of the WebGL edition's programs, from which the page draws them.
    shader: Option<serde_json::Value>,
}

#[derive(Serialize)]
struct EditionData<'a> {
    language: Language,
    dialect: &'a str,
    parts: Vec<PartData<'a>>,
    items: Vec<PageItem<'a>>,
    snippets: Vec<SnippetData<'a>>,
}

#[derive(Serialize)]
struct PartData<'a> {
    name: &'a str,
    file: &'a str,
    text: &'a str,
    dependencies: &'a [String],
    notice: String,
}

#[derive(Serialize)]
struct SnippetData<'a> {
    text: &'a str,
    uses: &'a [usize],
}

impl<'a> Data<'a> {
    pub fn new(site: &Site<'a>) -> Data<'a> {
        let about = site.about;
        let is_translated = |it: &registry::Program| it.status == registry::Status::Translated;
        let drawn = site.editions.iter().find(|edition| {
            edition.dialect.runs_in_webgl() && edition.library().programs.iter().any(is_translated)
        });
        Data {
            name: &about.name,
            version: about.version.as_deref(),
            description: about.description.as_deref(),
            license: about.license_of_all(site.editions[0].parts()),
            license_text: about.license_text.as_deref(),
            archives: site.archives,
            editions: site.editions.iter().map(|edition| EditionData::new(site, edition)).collect(),
            previews: site.drawings,
            shader: drawn.map(|edition| shader::describe(about, edition)),
        }
    }
}

impl<'a> EditionData<'a> {
    fn new(site: &Site<'a>, edition: &'a crate::Edition) -> EditionData<'a> {
        let parts = edition.parts().iter().zip(&edition.translation.texts);
        let parts = parts.map(|(part, text)| PartData {
            name: &part.name,
            file: &part.file,
            text,
            dependencies: &part.dependencies,
            notice: edition.notice(site.about, &part.name),
        });
        let snippets = edition.translation.snippets.iter();
        let snippets = snippets
            .map(|snippet| SnippetData { text: snippet.text.trim_end(), uses: &snippet.uses });
        EditionData {
            language: edition.language(),
            dialect: edition.dialect.title(),
            parts: parts.collect(),
            items: items::of(edition, site.verdicts.get(&edition.language())),
            snippets: snippets.collect(),
        }
    }
}
