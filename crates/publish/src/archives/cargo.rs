//! A `no_std` crate with one constant for each part.

use serde::Serialize;

use super::{Archive, Error, Release, container, names, readme};

#[derive(Serialize)]
struct Manifest<'a> {
    package: Package<'a>,
}

#[derive(Serialize)]
struct Package<'a> {
    name: &'a str,
    version: &'a str,
    edition: &'a str,
    description: Option<&'a str>,
    license: Option<&'a str>,
    readme: &'a str,
}

pub fn pack(release: &Release) -> Result<Archive, Error> {
    let (name, version) = (&release.name.package, &release.version.semver);
    let identifiers = release.identifiers("Rust", names::rust)?;
    let package = Package {
        name,
        version,
        edition: "2021",
        description: release.description.as_deref(),
        license: release.license.as_deref(),
        readme: "README.md",
    };
    let manifest = toml::to_string(&Manifest { package }).expect("it holds only strings");
    let example =
        format!("```rust\nuse {}::{{{}}};\n```", release.name.module, identifiers.join(", "));

    let mut files = release.contents.clone();
    files.insert("Cargo.toml".into(), manifest);
    files.insert("src/lib.rs".into(), library_source(release, &identifiers));
    files.insert("README.md".into(), readme::write(release, &identifiers, &example));
    let top = format!("{name}-{version}");
    Ok(Archive { file_name: format!("{top}.crate"), bytes: container::tar_gz(&top, &files) })
}

fn library_source(release: &Release, identifiers: &[String]) -> String {
    // `{:?}` writes a Rust string literal.
    let include = |path: &str| format!("include_str!({:?})", format!("../{path}"));
    let mut source = "//! A GLSL ES 3.00 library, translated from HLSL by shaderport.\n\n\
                      #![no_std]\n"
        .to_owned();
    for (part, identifier) in release.parts().iter().zip(identifiers) {
        let doc = release.part_doc(part, identifiers);
        source +=
            &format!("\n/// {doc}\npub const {identifier}: &str = {};\n", include(&part.file));
    }
    let sources = release.translation.library.sources.iter().zip(&release.source_paths);
    let sources: String = sources
        .map(|(source, path)| format!("        ({:?}, {}),\n", source.file, include(path)))
        .collect();
    // These have a module of their own, so that no part's name can clash with them.
    source
        + &format!(
            r#"
/// What the GLSL holds, and what it was made from.
pub mod registry {{
    /// The text of `registry.json`.
    pub const JSON: &str = include_str!("../registry.json");

    /// Each HLSL file's path and text, the entry first.
    pub const SOURCES: &[(&str, &str)] = &[
{sources}    ];
}}
"#
        )
}
