//! Refusals as text that points into the user's files.

use std::path::Path;

use annotate_snippets::{AnnotationKind, Renderer, Snippet};
use model::Refusal;
use model::source::{File, ItemId, Source};

use super::Job;
use crate::package::Package;

#[derive(Clone, Copy)]
pub enum Level {
    Error,
    Warning,
}

/// A file of the package as seen from the current folder. Built-in text has only a name.
pub fn shown(package: &Package, name: impl AsRef<Path>) -> String {
    let Ok(path) = package.root.join(&name).canonicalize() else {
        return name.as_ref().display().to_string();
    };
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(&path).display().to_string()
}

/// An error whose text, after the `error: ` that `main` puts first, is these diagnostics.
pub fn refuse<'r>(
    package: &Package,
    files: &[File],
    refusals: impl IntoIterator<Item = &'r Refusal>,
) -> anyhow::Error {
    let text: Vec<String> = refusals
        .into_iter()
        .map(|refusal| render(package, Level::Error, &refusal.message, files, refusal))
        .collect();
    anyhow::anyhow!("{}", text.join("\n").trim_start_matches("error: ").trim_end())
}

/// Warnings about code that is translated, each once, in the order of the files.
pub fn warn<'r>(
    package: &Package,
    files: &[File],
    warnings: impl Iterator<Item = &'r Refusal>,
) -> String {
    let mut warnings: Vec<&Refusal> = warnings.collect();
    warnings.sort_by_key(|warning| (warning.at, &warning.message));
    warnings.dedup();
    let one = |warning: &Refusal| {
        render(package, Level::Warning, &warning.message, files, warning) + "\n"
    };
    warnings.into_iter().map(one).collect()
}

impl Job<'_> {
    pub(super) fn refuse<'r>(
        &self,
        files: &[File],
        refusals: impl IntoIterator<Item = &'r Refusal>,
    ) -> anyhow::Error {
        refuse(self.package, files, refusals)
    }

    /// A diagnostic for each declaration that is not translated.
    pub(super) fn report<'r>(
        &self,
        level: Level,
        source: &Source,
        refusals: impl Iterator<Item = (ItemId, &'r Refusal)>,
    ) -> String {
        let one = |(item, refusal): (ItemId, &Refusal)| {
            let name = source.items[item].qualified_name();
            let title = match level {
                Level::Error => format!("cannot translate `{name}`: {refusal}"),
                Level::Warning => format!("skipped `{name}`: {refusal}"),
            };
            render(self.package, level, &title, &source.files, refusal)
        };
        refusals.map(one).collect::<Vec<_>>().join("\n")
    }
}

fn render(
    package: &Package,
    level: Level,
    title: &str,
    files: &[File],
    refusal: &Refusal,
) -> String {
    let file = &files[refusal.at.file];
    let number = refusal.at.line.max(1) as usize;
    let line = file.text.lines().nth(number - 1).unwrap_or("");
    let is_whole = |&(start, word): &(usize, &str)| {
        let is_name_part = |c: char| c.is_alphanumeric() || c == '_';
        !word.is_empty()
            && !line[..start].ends_with(is_name_part)
            && !line[start + word.len()..].starts_with(is_name_part)
    };
    let all = line.len() - line.trim_start().len()..line.len();
    let from = refusal.column.map_or(0, |column| column.saturating_sub(1) as usize);
    let span = line
        .match_indices(&refusal.word)
        .filter(|(start, _)| *start >= from)
        .find(is_whole)
        .map_or(all, |(start, word)| start..start + word.len());
    let snippet = Snippet::source(line)
        .line_start(number)
        .path(shown(package, &file.name))
        .annotation(AnnotationKind::Primary.span(span));
    let level = match level {
        Level::Error => annotate_snippets::Level::ERROR,
        Level::Warning => annotate_snippets::Level::WARNING,
    };
    let help = refusal.help.iter().map(|help| annotate_snippets::Level::HELP.message(help));
    Renderer::plain().render(&[level.primary_title(title).element(snippet).elements(help)]) + "\n"
}
