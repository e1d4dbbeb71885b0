//! The README that a package registry shows.

use super::{Release, Usage};

pub fn write(release: &Release, usage: &Usage) -> String {
    let mut text = format!("# {}\n\n", escape(&release.name.package));
    if let Some(description) = &release.description {
        text += &format!("{}\n\n", escape(description));
    }
    text += "A shader library, translated from HLSL by shaderport.\n\n";
    for (edition, imports) in release.editions.iter().zip(&usage.imports) {
        text += &format!("## {}\n\n", edition.dialect.title());
        text += edition.dialect.advice();
        text += &format!("`{}` describes every function.\n\n", edition.path("registry.json"));
        text += &format!("```{}\n{imports}\n```\n\n", usage.syntax);
    }
    text += "## Parts\n\n";
    let edition = &release.editions[0];
    for part in edition.parts() {
        let included = edition.included_with(&part.name);
        let included: Vec<String> =
            included.iter().map(|&index| escape(&edition.parts()[index].name)).collect();
        text += &format!("- {}: include {}", escape(&part.name), included.join(", then "));
        if let Some(license) = release.about.license_of(part) {
            text += &format!(" (licence: {})", escape(&crate::one_line(license)));
        }
        text += "\n";
    }
    text + "\n`hlsl/` holds the sources.\n"
}

/// Markdown that shows the text as it is.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if "\\`*_[]<>&#~|$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
