//! Refusals as text that points into the user's files.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Renderer, Snippet};
use model::source::{File, ItemId, Source};
use model::{Refusal, RefusalKind};

use crate::package::Package;

/// Up to this many diagnostics are shown one by one, and a grouped one lists up to this many names.
const FEW: usize = 5;
const LIST: &str = "--verbose lists each";

#[derive(Clone, Copy)]
pub enum Severity {
    Error,
    Warning,
}

/// A file of the package as seen from the current folder. Built-in text has only a name.
pub fn shown(package: &Package, name: impl AsRef<Path>) -> String {
    let Ok(path) = process::real_path(package.root.join(&name)) else {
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
        .map(|refusal| render(package, Severity::Error, &refusal.message, files, refusal, None))
        .collect();
    anyhow::anyhow!("{}", text.join("\n").trim_start_matches("error: ").trim_end())
}

/// Returns the first of the diagnostics in an error's text.
pub fn first_diagnostic(error: &anyhow::Error) -> String {
    format!("{error:#}").split("\n\n").next().unwrap_or_default().to_owned()
}

/// Words what a build has to say about many places at once.
pub struct Reporter<'p> {
    pub package: &'p Package,
    /// Every diagnostic is shown by itself, and none are grouped.
    pub verbose: bool,
}

impl Reporter<'_> {
    /// Words the warnings that leave no declaration out, each once, in the order of the files.
    pub fn warn<'r>(&self, files: &[File], warnings: impl Iterator<Item = &'r Refusal>) -> String {
        let mut warnings: Vec<&Refusal> = warnings.collect();
        warnings.sort_by_key(|warning| (warning.at, &warning.message));
        warnings.dedup();
        let mut text = String::new();
        for group in self.grouped(&warnings, |warning| (&warning.message, &warning.help)) {
            let note =
                (group.len() > 1).then(|| format!("{} places have this; {LIST}", group.len()));
            text +=
                &render(self.package, Severity::Warning, &group[0].message, files, group[0], note);
            text.push('\n');
        }
        text
    }

    /// Words the refusals of declarations. If there are many, they are grouped by their root causes.
    pub fn report<'r>(
        &self,
        level: Severity,
        source: &Source,
        refusals: impl Iterator<Item = (ItemId, &'r Refusal)>,
    ) -> String {
        let by_item: Vec<(ItemId, &Refusal)> = refusals.collect();
        let causes: HashMap<ItemId, &Refusal> = by_item.iter().rev().copied().collect();
        let mut skips = Vec::new();
        for &(item, refusal) in &by_item {
            let used = |refusal: &&Refusal| match refusal.kind {
                RefusalKind::Uses(used) => causes.get(&used).copied(),
                _ => None,
            };
            let cause = std::iter::successors(Some(refusal), used).take(by_item.len()).last();
            let name = source.items[item].qualified_name();
            skips.push(Skip { name, refusal, cause: cause.unwrap_or(refusal) });
        }
        let mut texts = Vec::new();
        let skips: Vec<&Skip> = skips.iter().collect();
        for mut group in self.grouped(&skips, |skip| (&skip.cause.message, &skip.cause.help)) {
            group.sort_by_key(|skip| skip.refusal != skip.cause);
            let Skip { name, refusal, .. } = group[0];
            let title = match level {
                Severity::Error => format!("cannot translate `{name}`: {refusal}"),
                Severity::Warning => format!("skipped `{name}`: {refusal}"),
            };
            let note = (group.len() > 1).then(|| cost(&group));
            texts.push(render(self.package, level, &title, &source.files, refusal, note));
        }
        texts.join("\n")
    }

    /// Groups `all` by key, in order. If they are few, or with `verbose`, each is a group by itself.
    fn grouped<'g, T, K: Clone + Eq + Hash>(
        &self,
        all: &[&'g T],
        key: impl Fn(&'g T) -> K,
    ) -> Vec<Vec<&'g T>> {
        if self.verbose || all.len() <= FEW {
            return all.iter().map(|&one| vec![one]).collect();
        }
        let groups = super::group_by_key(all.iter().map(|&one| (key(one), one)));
        groups.into_iter().map(|(_, group)| group).collect()
    }
}

struct Skip<'r> {
    name: String,
    refusal: &'r Refusal,
    /// The refusal at the end of the chain of uses.
    cause: &'r Refusal,
}

fn cost(group: &[&Skip]) -> String {
    let mut names: Vec<String> = group[1..].iter().map(|skip| skip.name.clone()).collect();
    names.dedup();
    format!("this cause costs {} declarations, with {}; {LIST}", group.len(), some_of(&names))
}

/// The first few names, quoted.
pub fn some_of(names: &[String]) -> String {
    let quoted: Vec<String> = names.iter().take(FEW).map(|name| format!("`{name}`")).collect();
    quoted.join(", ") + if names.len() > FEW { " and others" } else { "" }
}

fn render(
    package: &Package,
    level: Severity,
    title: &str,
    files: &[File],
    refusal: &Refusal,
    note: Option<String>,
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
    let span = line
        .match_indices(&refusal.word)
        .find(is_whole)
        .map_or(all, |(start, word)| start..start + word.len());
    let snippet = Snippet::source(line)
        .line_start(number)
        .path(shown(package, &file.name))
        .annotation(AnnotationKind::Primary.span(span));
    let level = match level {
        Severity::Error => annotate_snippets::Level::ERROR,
        Severity::Warning => annotate_snippets::Level::WARNING,
    };
    let note = note.map(|note| annotate_snippets::Level::NOTE.message(note));
    let help = refusal.help.iter().map(|help| annotate_snippets::Level::HELP.message(help));
    Renderer::plain().render(&[level
        .primary_title(title)
        .element(snippet)
        .elements(note)
        .elements(help)])
        + "\n"
}
