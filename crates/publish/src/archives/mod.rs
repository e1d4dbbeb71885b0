//! The npm, Cargo and Python archives of a library.

mod cargo;
mod container;
mod defaults;
mod functions;
mod javascript;
mod layout;
mod license;
mod names;
mod npm;
mod readme;
mod reserved;
pub(crate) mod shader;
mod wheel;

use std::collections::BTreeMap;

pub use container::tar_gz;
pub use javascript::JsModule;
pub use names::PackageName;
use registry::Part;
pub use shader::module as shader_module;

use crate::{About, Edition, one_line};

/// Text by its path in an archive. The order of the paths is the order in the archive.
type Files = BTreeMap<String, String>;

/// One packed archive. The page's script gets only its file name and its usage.
#[derive(serde::Serialize)]
pub struct Archive {
    #[serde(rename = "file")]
    pub file_name: String,
    #[serde(skip)]
    pub bytes: Vec<u8>,
    #[serde(flatten)]
    pub usage: Usage,
    /// What the author should know about the archive.
    #[serde(skip)]
    pub warning: Option<String>,
}

/// How a consumer gets at the library in an archive, for its README and for the page.
#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub installer: &'static str,
    /// The shell command that installs the archive, and names its file.
    pub install: String,
    /// The command takes a URL in the file's place.
    pub takes_url: bool,
    /// The language of `imports`, as Markdown names it.
    pub syntax: &'static str,
    /// The code that imports each edition.
    pub imports: Vec<String>,
}

/// Something in the manifest that an ecosystem cannot take.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{name:?} cannot be a package's name: {why}")]
    Name { name: String, why: &'static str },
    #[error(
        "{0:?} is not a version that npm, Cargo and pip can all take: write one such as 1.2.3, \
         1.2.3-alpha.1, 1.2.3-beta.1 or 1.2.3-rc.1"
    )]
    Version(String),
    #[error(
        "the licence {license:?} is not an SPDX expression ({why}): write one such as \
         \"MIT OR Apache-2.0\", or \"LicenseRef-Name\" for terms of your own"
    )]
    License { license: String, why: String },
    #[error("parts {:?} and {:?} would both be `{identifier}` in {language}: rename one", parts[0], parts[1])]
    SameIdentifier { parts: [String; 2], identifier: String, language: &'static str },
}

/// Makes the npm archive, the crate and the wheel, of one edition or more.
pub fn pack(about: &About, editions: &[Edition]) -> Result<[Archive; 3], Error> {
    let release = Release::new(about, editions)?;
    Ok([npm::pack(&release)?, cargo::pack(&release)?, wheel::pack(&release)])
}

/// What the three archives share, checked against the rules of all three.
struct Release<'a> {
    about: &'a About,
    /// The editions, which all have the same sources.
    editions: &'a [Edition],
    name: names::PackageName,
    version: names::Version,
    description: Option<String>,
    license: Option<String>,
    /// Where each of the library's `sources` lies in an archive.
    source_paths: Vec<String>,
    /// The HLSL, the licence's text, and each edition's code, registry and defaults.
    contents: Files,
}

impl<'a> Release<'a> {
    fn new(about: &'a About, editions: &'a [Edition]) -> Result<Self, Error> {
        let library = editions[0].library();
        let of_parts = library.parts.iter().flat_map(|part| &part.license);
        about.license.iter().chain(of_parts).try_for_each(|license| license::check(license))?;
        let source_paths =
            layout::place(&library.sources.iter().map(|source| &*source.file).collect::<Vec<_>>());
        let mut contents: Files =
            source_paths.iter().cloned().zip(editions[0].sources.iter().cloned()).collect();
        if let Some(text) = &about.license_text {
            contents.insert(license::FILE.to_owned(), text.clone());
        }
        for edition in editions {
            contents
                .insert(edition.path("registry.json"), edition.library().to_json(edition.dialect));
            let defaults = defaults::of(about, edition.library(), edition.uniforms());
            contents.insert(edition.path(defaults::FILE), format!("{defaults}\n"));
            for (file, text) in edition.translation.files() {
                contents.insert(edition.path(file), text.clone());
            }
        }
        Ok(Release {
            about,
            editions,
            name: names::PackageName::new(&about.name)?,
            version: names::Version::new(about.version.as_deref().unwrap_or("0.0.0"))?,
            description: about.description.as_deref().map(one_line).filter(|text| !text.is_empty()),
            license: about.license_of_all(&library.parts),
            source_paths,
            contents,
        })
    }
}

/// Returns each part's identifier in a language.
fn identifiers(
    edition: &Edition,
    language: &'static str,
    spell: fn(&str) -> String,
) -> Result<Vec<String>, Error> {
    let parts = edition.parts();
    let identifiers: Vec<String> = parts.iter().map(|part| spell(&part.name)).collect();
    for (index, identifier) in identifiers.iter().enumerate() {
        if let Some(first) = identifiers[..index].iter().position(|other| other == identifier) {
            let parts = [first, index].map(|index| parts[index].name.clone());
            return Err(Error::SameIdentifier { parts, identifier: identifier.clone(), language });
        }
    }
    Ok(identifiers)
}

/// Returns the documentation of a part's constant. It holds no text of the user's but identifiers.
fn part_doc(edition: &Edition, part: &Part, identifiers: &[String]) -> String {
    let included = edition.included_with(&part.name);
    let mut doc = format!("{} source.", edition.dialect.title());
    if let [before @ .., _] = &included[..]
        && !before.is_empty()
    {
        let before: Vec<&str> = before.iter().map(|&index| &*identifiers[index]).collect();
        doc += &format!(" Include it after `{}`.", before.join("`, `"));
    }
    if let Some(name) = edition.dialect.vertex_macro()
        && included.iter().any(|&index| edition.parts()[index].fragment_only)
    {
        doc += &format!(" A vertex shader must define `{name}` first.");
    }
    doc
}
