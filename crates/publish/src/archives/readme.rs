//! The README that a package registry shows.

use super::{Release, Usage, defaults};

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
    text + &settings(release) + "\n`hlsl/` holds the sources.\n"
}

/// A list for each kind of thing that a consumer sets.
fn settings(release: &Release) -> String {
    let edition = &release.editions[0];
    let library = edition.library();
    let listed = |numbers: &[f64]| {
        Vec::from_iter(numbers.iter().map(|&it| (it as f32).to_string())).join(", ")
    };
    let switches = library.switches.iter().map(|switch| {
        let names = Vec::from_iter(switch.macros()).join(" or ");
        let values = listed(&Vec::from_iter(switch.values.iter().map(|&it| f64::from(it))));
        let default = switch.default.map(|it| it.to_string()).or(switch.default_keyword.clone());
        let choices = if values.is_empty() { "defined or not" } else { &values };
        format!("{names}: {choices}; by default {}", default.as_deref().unwrap_or("not defined"))
    });
    let capacities =
        library.capacities.iter().map(|it| format!("{}: by default {}", it.name, it.default));
    let macros =
        library.macros.iter().map(|it| format!("{}: {}", it.name, edition.dialect.spell(&it.ty)));
    let uniforms = edition.uniforms().map(|uniform| {
        let first = defaults::value_of(release.about, library, uniform);
        let first = first.map(|numbers| format!(", at first {}", listed(&numbers)));
        format!("{}: {}{}", uniform.target_name, uniform.hlsl_type, first.unwrap_or_default())
    });
    section("Switches", switches)
        + &section("Capacities", capacities)
        + &section("Macros that you may define", macros)
        + &section("Uniforms", uniforms)
}

fn section(title: &str, lines: impl Iterator<Item = String>) -> String {
    let lines: String = lines.map(|line| format!("- {}\n", escape(&line))).collect();
    if lines.is_empty() { lines } else { format!("\n## {title}\n\n{lines}") }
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
