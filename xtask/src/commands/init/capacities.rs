//! Macros that could be capacities.

use std::collections::BTreeSet;

use anyhow::Result;
use model::library::Library;
use regex_lite::Regex;

use super::{omissions, try_build};
use crate::context::Context;
use crate::package::Package;

/// The search of the text is loose, because a build then tries each macro that it finds.
pub fn find(context: &Context, package: &Package, library: &Library) -> Result<Vec<String>> {
    let mut text = String::new();
    for source in &library.sources {
        text += &String::from_utf8_lossy(&std::fs::read(package.root.join(&source.file))?);
        text.push('\n');
    }
    let names = |pattern| -> BTreeSet<String> {
        let pattern = Regex::new(pattern).expect("the patterns are valid");
        pattern.captures_iter(&text).map(|found| found[1].to_owned()).collect()
    };
    let guarded = names(r"#\s*(?:ifndef\s+|if\s*!\s*defined[\s(]*)(\w+)");
    let lengths = names(r"\[\s*(\w+)\s*\]");

    let mut accepted = package.clone();
    for name in guarded.intersection(&lengths) {
        if accepted.manifest.capacities.contains(name) {
            continue;
        }
        let mut trial = accepted.clone();
        trial.manifest.capacities.push(name.clone());
        let built = try_build(context, &trial)?;
        if built.is_ok_and(|with| omissions(&with).len() <= omissions(library).len()) {
            accepted = trial;
        }
    }
    Ok(accepted.manifest.capacities.split_off(package.manifest.capacities.len()))
}
