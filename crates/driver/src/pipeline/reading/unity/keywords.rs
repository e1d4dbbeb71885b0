//! The keyword sets that a package's pragmas declare, and the variant that its macros choose.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::Path;

use containers::keywords::{self, KeywordSet, NONE};
use containers::pragmas::{self, Pragma};
use model::source::File;

use crate::manifest::macro_name;
use crate::package::Package;
use crate::pipeline::reading::directives::IncludeName;
use crate::pipeline::reading::{built_in, read_text, search};

/// The entry's pragmas, with those of each file that it includes with `#include_with_pragmas`.
/// Each has its line in the entry. A file that cannot be read is left for the preprocessor to report.
pub fn pragmas(package: &Package) -> Vec<Pragma> {
    let (entry, mut found) = (package.entry(), Vec::new());
    let text = match &package.excerpt {
        Some(excerpt) => excerpt.text.clone(),
        None => read_text(&entry).unwrap_or_default(),
    };
    collect(package, &entry, &text, None, &mut HashSet::new(), &mut found);
    found
}

fn collect(
    package: &Package,
    path: &Path,
    text: &str,
    line: Option<u32>,
    seen: &mut HashSet<std::path::PathBuf>,
    found: &mut Vec<Pragma>,
) {
    for pragma in pragmas::find(text) {
        let line = line.unwrap_or(pragma.line);
        if pragma.name != pragmas::INCLUDE {
            found.push(Pragma { line, ..pragma });
            continue;
        }
        let name =
            IncludeName { path: pragma.arguments.concat().replace('\\', "/"), is_angled: false };
        if let Ok(file) = search::find(package, &name, path.parent().as_slice())
            && process::real_path(&file.path).is_ok_and(|real| seen.insert(real))
        {
            let text = read_text(&file.path).unwrap_or_default();
            collect(package, &file.path, &text, Some(line), seen, found);
        }
    }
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
