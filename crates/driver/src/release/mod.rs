//! A library built for each of its targets, and the archives and the page that are made of it.

pub mod module;
mod site;

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use publish::archives::{self, Archive, Error};
use publish::{About, Edition};
use registry::{SourceDigest, Translation};

use crate::context::Context;
use crate::exit::usage;
use crate::package::Package;
use crate::{backends, committed, files, output, pipeline};

pub struct Release {
    package: Package,
    about: About,
    editions: Vec<Edition>,
}

impl Release {
    /// Builds every target. `name` is the name that consumers install, if that is not the manifest's.
    pub fn build(context: &Context, package: Package, name: Option<String>) -> Result<Release> {
        let _working = crate::print::spinner::translating(context)?;
        let mut about = about(&package)?;
        about.name = name.unwrap_or(about.name);
        let mut editions = Vec::new();
        for language in package.manifest.languages() {
            let translation = pipeline::build(context, &package, &pipeline::Options::of(language))?;
            editions.push(edition(&package, translation)?);
        }
        Ok(Release { package, about, editions })
    }

    /// Writes the npm, Cargo and Python archives into a folder.
    pub fn write_archives(&self, context: &Context, folder: &Path) -> Result<()> {
        let archives = self.pack()?;
        for edition in &self.editions {
            committed::warn_if_other(&self.package, &edition.translation);
        }
        let _lock = output::lock(context, folder)?;
        for Archive { file_name, bytes, .. } in &archives {
            output::keep_if_foreign(context, &self.package, &folder.join(file_name), bytes, None)?;
        }
        self.write(context, folder, archives.map(|archive| (archive.file_name, archive.bytes)))
    }

    fn pack(&self) -> Result<[Archive; 3]> {
        let archives =
            archives::pack(&self.about, &self.editions).map_err(|error| match error {
                Error::Name { .. } => usage(format!("{error}; choose another with --name NAME")),
                _ => usage(error),
            })?;
        for warning in archives.iter().filter_map(|archive| archive.warning.as_ref()) {
            eprintln!("warning: {warning}");
        }
        Ok(archives)
    }

    /// Writes files into a folder, and prints each one's path.
    fn write(
        &self,
        context: &Context,
        folder: &Path,
        named: impl IntoIterator<Item = (String, Vec<u8>)>,
    ) -> Result<()> {
        let written: Vec<_> =
            named.into_iter().map(|(name, bytes)| (folder.join(name), bytes)).collect();
        let library = &self.editions[0].translation.library;
        output::spare_inputs(&self.package, library, written.iter().map(|(path, _)| path))?;
        files::replace_all(&written)?;
        for (path, _) in &written {
            context.say(format_args!("wrote {}", path.display()));
        }
        Ok(())
    }
}

fn about(package: &Package) -> Result<About> {
    let manifest = &package.manifest;
    let read_license = |file: &PathBuf| {
        pipeline::read_text(&package.root.join(file)).map_err(|error| {
            usage(format!("cannot read the `license-file` {}: {error}", file.display()))
        })
    };
    let asks_for_gamma = |define: &String| define.starts_with("UNITY_COLORSPACE_GAMMA");
    Ok(About {
        name: manifest.name.clone(),
        version: manifest.version.clone(),
        description: manifest.description.clone(),
        license: manifest.license.clone(),
        license_text: manifest.license_file.as_ref().map(read_license).transpose()?,
        has_linear_colors: manifest.is_for_unity() && !manifest.defines.iter().any(asks_for_gamma),
    })
}

fn edition(package: &Package, translation: Translation) -> Result<Edition> {
    let language = translation.library.language;
    let sources = translation.library.sources.iter().map(|source| read(package, source));
    Ok(Edition {
        dialect: backends::of(language).dialect,
        matrices: package.manifest.matrices.of(language),
        sources: sources.collect::<Result<_>>()?,
        translation,
    })
}

/// Reads a source file, and fails if it no longer has the digest that the registry records.
fn read(package: &Package, source: &SourceDigest) -> Result<String> {
    let text = pipeline::read_text(&package.root.join(&source.file))
        .with_context(|| format!("cannot read {}", source.file))?;
    ensure!(registry::sha256(&text) == source.sha256, "{} changed during the build", source.file);
    Ok(text)
}
