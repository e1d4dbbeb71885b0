//! The npm, Cargo and Python archives of a library.

mod cargo;
mod container;
mod layout;
mod names;
mod npm;
mod readme;
mod reserved;
mod wheel;

use std::collections::BTreeMap;

use model::library::{Part, Translation};
pub use names::PackageName;

use crate::{About, one_line};

/// Text by its path in an archive. The order of the paths is the order in the archive.
type Files = BTreeMap<String, String>;

pub struct Archive {
    pub file_name: String,
    pub bytes: Vec<u8>,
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

/// The npm archive, the crate and the wheel. `sources` holds the text of each of the library's
/// `sources`, in the same order.
pub fn pack(
    about: &About,
    translation: &Translation,
    sources: &[String],
) -> Result<[Archive; 3], Error> {
    let release = Release::new(about, translation, sources)?;
    Ok([npm::pack(&release)?, cargo::pack(&release)?, wheel::pack(&release)])
}

/// What the three archives share, checked against the rules of all three.
struct Release<'a> {
    about: &'a About,
    translation: &'a Translation,
    name: names::PackageName,
    version: names::Version,
    description: Option<String>,
    license: Option<String>,
    /// Where each of the library's `sources` lies in an archive.
    source_paths: Vec<String>,
    /// The GLSL, the HLSL and the registry.
    contents: Files,
}

impl<'a> Release<'a> {
    fn new(
        about: &'a About,
        translation: &'a Translation,
        sources: &[String],
    ) -> Result<Self, Error> {
        let library = &translation.library;
        let of_parts = library.parts.iter().flat_map(|part| &part.license);
        for license in about.license.iter().chain(of_parts) {
            spdx::Expression::parse(license).map_err(|error| Error::License {
                license: license.clone(),
                why: error.reason.to_string(),
            })?;
        }
        let source_paths =
            layout::place(&library.sources.iter().map(|source| &*source.file).collect::<Vec<_>>());
        let registry = library.to_json();
        let part_paths = library.parts.iter().map(|part| part.file.clone());
        let contents = part_paths
            .zip(translation.texts.iter().cloned())
            .chain(source_paths.iter().cloned().zip(sources.iter().cloned()))
            .chain([("registry.json".to_owned(), registry)])
            .collect();
        Ok(Release {
            about,
            translation,
            name: names::PackageName::new(&about.name)?,
            version: names::Version::new(about.version.as_deref().unwrap_or("0.0.0"))?,
            description: about.description.as_deref().map(one_line).filter(|text| !text.is_empty()),
            license: about.license_of_all(&library.parts),
            source_paths,
            contents,
        })
    }

    fn parts(&self) -> &[Part] {
        &self.translation.library.parts
    }

    /// Each part's identifier in a language.
    fn identifiers(
        &self,
        language: &'static str,
        spell: fn(&str) -> String,
    ) -> Result<Vec<String>, Error> {
        let parts = self.parts();
        let identifiers: Vec<String> = parts.iter().map(|part| spell(&part.name)).collect();
        for (index, identifier) in identifiers.iter().enumerate() {
            if let Some(first) = identifiers[..index].iter().position(|other| other == identifier) {
                let parts = [first, index].map(|index| parts[index].name.clone());
                return Err(Error::SameIdentifier {
                    parts,
                    identifier: identifier.clone(),
                    language,
                });
            }
        }
        Ok(identifiers)
    }

    /// The indices of the parts that a shader includes to use this one, in order, itself last.
    fn included_with(&self, part: &Part) -> Vec<usize> {
        let included = self.translation.library.with_dependencies(&[&part.name]);
        (0..self.parts().len()).filter(|&index| included.contains(&&self.parts()[index])).collect()
    }

    /// The documentation of a part's constant. It holds no text of the user's but identifiers.
    fn part_doc(&self, part: &Part, identifiers: &[String]) -> String {
        let included = self.included_with(part);
        let mut doc = "GLSL ES 3.00 source.".to_owned();
        if let [before @ .., _] = &included[..]
            && !before.is_empty()
        {
            let before: Vec<&str> = before.iter().map(|&index| &*identifiers[index]).collect();
            doc += &format!(" Include it after `{}`.", before.join("`, `"));
        }
        if included.iter().any(|&index| self.parts()[index].fragment_only) {
            doc += " It needs a fragment shader.";
        }
        doc
    }
}
