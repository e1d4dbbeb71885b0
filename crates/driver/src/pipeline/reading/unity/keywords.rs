//! The keyword sets that a package's pragmas declare, and the variant that its macros choose.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use containers::keywords::{self, KeywordSet, NONE};
use containers::pragmas::{self, Pragma};
use model::source::{File, Position, words};

use crate::manifest::macro_name;
use crate::package::Package;
use crate::pipeline::reading::directives::IncludeName;
use crate::pipeline::reading::{Reading, built_in, read_text, search};

/// The entry's pragmas, with those of each file that it includes with `#include_with_pragmas`.
/// Each has its line in the entry. A file that cannot be read is left for the preprocessor to report.
pub fn pragmas(package: &Package) -> Vec<Pragma> {
    let entry = package.entry();
    let text = match &package.excerpt {
        Some(excerpt) => excerpt.text.clone(),
        None => read_text(&entry).unwrap_or_default(),
    };
    collect(package, &entry, &text, &mut HashSet::new())
}

/// Those of [`pragmas`] that have one of these names, less each that an `#if` skips in favour of
/// another for the same stage or kernel. One with no such rival stays, since a keyword may turn it on.
pub fn live_pragmas(
    package: &Package,
    names: &[&str],
    preprocess: impl FnOnce() -> Result<Reading>,
) -> Vec<Pragma> {
    let mut own = pragmas(package);
    own.retain(|pragma| names.contains(&pragma.name.as_str()));
    // The build itself reports a text that cannot be preprocessed, and then only its own pass fails.
    let Some(Ok(reading)) = own.iter().any(|pragma| pragma.is_conditional).then(preprocess) else {
        return own;
    };
    // dxc expands the macros in a pragma, so each is read where it was written.
    let written = |(at, line): (Position, &str)| {
        words(line.strip_prefix("#pragma")?).next().filter(|name| names.contains(name))?;
        pragmas::find(&reading.files[at.file].text).into_iter().find(|it| it.line == at.line)
    };
    let reached: Vec<Pragma> = reading.lines().into_iter().filter_map(written).collect();
    own.retain(|own| {
        let is_for_same =
            |it: &&Pragma| it.name != "kernel" || it.arguments.first() == own.arguments.first();
        let mut rivals = reached.iter().filter(|it| it.name == own.name).filter(is_for_same);
        rivals.clone().next().is_none() || rivals.any(|it| it.spelled == own.spelled)
    });
    own
}

fn collect(package: &Package, path: &Path, text: &str, seen: &mut HashSet<PathBuf>) -> Vec<Pragma> {
    let mut found = Vec::new();
    for pragma in pragmas::find(text) {
        if pragma.name != pragmas::INCLUDE {
            found.push(pragma);
            continue;
        }
        let name =
            IncludeName { path: pragma.arguments.concat().replace('\\', "/"), is_angled: false };
        if let Ok(file) = search::find(package, &name, path.parent().as_slice())
            && process::real_path(&file.path).is_ok_and(|real| seen.insert(real))
        {
            let text = read_text(&file.path).unwrap_or_default();
            for inner in collect(package, &file.path, &text, seen) {
                let is_conditional = inner.is_conditional || pragma.is_conditional;
                found.push(Pragma { line: pragma.line, is_conditional, ..inner });
            }
        }
    }
    found
}

/// The macro that chooses the variant with none of a set's keywords: `NO_FOG` for `multi_compile _ FOG`.
pub fn none_of(first: &str) -> String {
    format!("NO_{first}")
}

/// The macro that chooses each variant of a set.
pub fn macros_of(set: &KeywordSet) -> impl Iterator<Item = String> {
    let none = || none_of(set.names().next().unwrap_or_default());
    set.keywords.iter().map(move |keyword| if keyword == NONE { none() } else { keyword.clone() })
}

/// The macro of the set that one of `defines` names.
pub fn chosen(set: &KeywordSet, defines: &[String]) -> Option<String> {
    macros_of(set).find(|name| defines.iter().any(|define| macro_name(define) == name))
}

/// Defines the default of each set that `defines` leave open. Code may also test a keyword with a
/// plain `if`, so one that is off is `false`, and one of `#pragma dynamic_branch` is a uniform.
pub fn declarations(package: &Package, defines: &[String]) -> File {
    let (pragmas, mut text) = (pragmas(package), String::new());
    for set in keywords::sets(&pragmas) {
        let on = chosen(&set, defines);
        for name in set.names() {
            let _ = match &on {
                None if name == set.keywords[0] => writeln!(text, "#define {name} 1"),
                Some(on) if on == name => Ok(()),
                _ => writeln!(text, "#ifndef {name}\nstatic const bool {name} = false;\n#endif"),
            };
        }
    }
    text.extend(keywords::dynamic(&pragmas).map(|name| format!("bool {name};\n")));
    built_in::file("<keywords>", text)
}
