//! A `no_std` crate with one constant for each part.

use serde::Serialize;

use super::{Archive, Error, Release, Usage, container, license, names, part_doc, readme};
use crate::Edition;

#[derive(Serialize)]
struct CargoManifest<'a> {
    package: CargoPackage<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
struct CargoPackage<'a> {
    name: &'a str,
    version: &'a str,
    edition: &'a str,
    description: Option<&'a str>,
    license: Option<&'a str>,
    license_file: Option<&'a str>,
    readme: &'a str,
}

pub fn pack(release: &Release) -> Result<Archive, Error> {
    let (name, version) = (&release.name.package, &release.version.semver);
    // Cargo warns about a manifest that has both `license` and `license-file`.
    let has_only_text = release.license.is_none() && release.about.license_text.is_some();
    let package = CargoPackage {
        name,
        version,
        edition: "2021",
        description: release.description.as_deref(),
        license: release.license.as_deref(),
        license_file: has_only_text.then_some(license::FILE),
        readme: "README.md",
    };
    let manifest = toml::to_string(&CargoManifest { package }).expect("it holds only strings");

    let mut files = release.contents.clone();
    let mut root =
        "//! A shader library, translated from HLSL by shaderport.\n\n#![no_std]\n".to_owned();
    let mut imports = Vec::new();
    for edition in release.editions {
        let identifiers = super::identifiers(edition, "Rust", names::rust)?;
        let mut path = release.name.module.clone();
        let source = constants(release, edition, &identifiers);
        if let Some(module) = edition.folder() {
            root +=
                &format!("\n/// The library in {}.\npub mod {module};\n", edition.dialect.title());
            files.insert(format!("src/{module}.rs"), source.trim_start().to_owned());
            path += &format!("::{module}");
        } else {
            root += &source;
        }
        imports.push(format!("use {path}::{{{}}};", identifiers.join(", ")));
    }
    let top = format!("{name}-{version}");
    let usage = Usage {
        installer: "Cargo",
        install: format!("tar -xzf {top}.crate\ncargo add --path {top}"),
        takes_url: false,
        syntax: "rust",
        imports,
    };
    files.insert("Cargo.toml".into(), manifest);
    files.insert("src/lib.rs".into(), root);
    files.insert("README.md".into(), readme::write(release, &usage));
    let bytes = container::tar_gz_of_texts(&top, &files);
    Ok(Archive { file_name: format!("{top}.crate"), bytes, usage, warning: None })
}

fn constants(release: &Release, edition: &Edition, identifiers: &[String]) -> String {
    // `{:?}` writes a Rust string literal.
    let include = |path: &str| format!("include_str!({:?})", format!("../{path}"));
    let mut source = String::new();
    for (part, identifier) in edition.parts().iter().zip(identifiers) {
        let (doc, text) =
            (part_doc(edition, part, identifiers), include(&edition.path(&part.file)));
        source += &format!("\n/// {doc}\npub const {identifier}: &str = {text};\n");
    }
    let sources = edition.library().sources.iter().zip(&release.source_paths);
    let sources: String = sources
        .map(|(source, path)| format!("        ({:?}, {}),\n", source.file, include(path)))
        .collect();
    let registry = include(&edition.path("registry.json"));
    let defaults = include(&edition.path(super::defaults::FILE));
    // The registry's constants have a module of their own, so that no part's name can clash with them.
    source
        + &format!(
            r#"
/// What the parts hold, and what they were made from.
pub mod registry {{
    /// The text of `registry.json`.
    pub const JSON: &str = {registry};

    /// The text of `defaults.json`: the first values of the uniforms, which the host must set.
    pub const DEFAULTS: &str = {defaults};

    /// Each HLSL file's path and text, the entry first.
    pub const SOURCES: &[(&str, &str)] = &[
{sources}    ];
}}
"#
        )
}
