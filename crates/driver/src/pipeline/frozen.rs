//! Tells which guarded macros are no longer the consumer's to define.

use std::collections::BTreeMap;
use std::fmt::Write;

use model::macros::{Cause, Frozen};
use model::source::File;

use super::diagnostics::shown;
use crate::package::Package;

/// One note for all the macros that `fold` froze, and one for each that `keep` could not leave open.
pub fn notes(package: &Package, files: &[File], frozen: &BTreeMap<String, Frozen>) -> String {
    let (mut text, mut folded) = (String::new(), Vec::new());
    for (name, Frozen { at, cause }) in frozen {
        if *cause == Cause::Folded {
            folded.push(name.as_str());
        } else {
            let file = shown(package, &files[at.file].name);
            let cause = cause.to_string().replace("`--capacity`", &format!("`--capacity {name}`"));
            let _ = writeln!(text, "note: {file}:{}: `{name}` cannot stay open: {cause}", at.line);
        }
    }
    if !folded.is_empty() {
        let _ = writeln!(
            text,
            "note: these guarded macros are frozen at their values, unless you pass `--macros keep`: {}",
            folded.join(", ")
        );
    }
    text
}
