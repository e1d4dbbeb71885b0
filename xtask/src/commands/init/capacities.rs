//! Macros that could be capacities.

use std::collections::BTreeSet;

use anyhow::Result;
use model::Length;
use regex_lite::Regex;
use registry::Library;

use super::{omissions, try_build};
use driver::context::Context;
use driver::package::Package;

/// Finds the macros to suggest. The search of the text is loose, because a build then tries each one.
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
        let Ok(with) = try_build(context, &trial)? else { continue };
        if omissions(&with).len() <= omissions(library).len() && consumers_fill(&with, name) {
            accepted = trial;
        }
    }
    Ok(accepted.manifest.capacities.split_off(package.manifest.capacities.len()))
}

/// Whether the macro sizes a parameter or a member, and not just a table of the library's own.
fn consumers_fill(library: &Library, name: &str) -> bool {
    let parameters = library.functions.iter().flat_map(|function| &function.parameters);
    let members = library.structs.iter().flat_map(|item| &item.members);
    let mut types = parameters
        .filter_map(|parameter| parameter.ty.as_ref())
        .chain(members.map(|member| &member.ty));
    types.any(|ty| ty.lengths().contains(&&Length::Capacity(name.to_owned())))
}
