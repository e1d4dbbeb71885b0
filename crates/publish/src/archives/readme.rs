//! The README that a package registry shows.

use super::Release;

/// `identifiers` say how a consumer reaches each part, and `example` is a fenced block of code.
pub fn write(release: &Release, identifiers: &[String], example: &str) -> String {
    let mut text = format!("# {}\n\n", escape(&release.name.package));
    if let Some(description) = &release.description {
        text += &format!("{}\n\n", escape(description));
    }
    text += &format!(
        "A GLSL ES 3.00 library, translated from HLSL by shaderport. Put a part into a shader after \
         `#version 300 es` and `precision highp float; precision highp int;`.\n\n{example}\n\n"
    );
    for part in release.parts() {
        let included: Vec<String> =
            release.included_with(part).iter().map(|&index| escape(&identifiers[index])).collect();
        text += &format!("- {}: include {}", escape(&part.name), included.join(", then "));
        if let Some(license) = release.about.license_of(part) {
            text += &format!(" (licence: {})", escape(&crate::one_line(license)));
        }
        text += "\n";
    }
    text + "\n`registry.json` describes every function, and `hlsl/` holds the sources.\n"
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
