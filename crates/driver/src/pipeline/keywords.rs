//! Unity's keyword sets as switches, and what becomes of a variant that does not build.

use anyhow::{Context, Result};
use containers::keywords::{KeywordSet, NONE};
use registry::Switch;
use switches::Space;

use super::diagnostics::first_diagnostic;
use super::reading::Reader;
use super::reading::unity::keywords::{chosen, macros_of, pragmas};
use crate::exit;
use crate::manifest::{Engine, macro_name};
use crate::package::Package;

fn sets(package: &Package) -> Vec<KeywordSet> {
    match package.manifest.engine {
        Some(Engine::Unity) => containers::keywords::sets(&pragmas(package)),
        None => Vec::new(),
    }
}

/// The macros of every set, whether or not it is a switch.
pub fn macros(package: &Package) -> Vec<String> {
    sets(package).iter().flat_map(macros_of).collect()
}

/// A set is a switch if `--switch` names a keyword of it. Any other is one unless `-D` fixes it,
/// the engine chooses it, or no code mentions it. Together they have at most `limit` settings.
/// Returns them, and a warning if some had to be fixed.
pub fn switches(package: &Package, mut limit: usize) -> Result<(Vec<Switch>, Vec<String>)> {
    let (manifest, mut sets) = (&package.manifest, sets(package));
    if sets.is_empty() {
        return Ok(Default::default());
    }
    let vocabulary = Reader::vocabulary(package)?;
    let is_named = |set: &KeywordSet| chosen(set, &manifest.switches).is_some();
    let mut fixed = manifest.defines.clone();
    fixed.retain(|define| manifest.switches.iter().all(|it| it != macro_name(define)));
    sets.retain(|set| {
        let is_wanted = !set.is_engines
            && chosen(set, &manifest.defines).is_none()
            && set.names().any(|name| vocabulary.contains(name));
        set.keywords.len() > 1 && chosen(set, &fixed).is_none() && (is_named(set) || is_wanted)
    });
    sets.sort_by_key(|set| !is_named(set));
    let (mut switches, mut beyond) = (Vec::new(), Vec::new());
    for set in &sets {
        if set.keywords.len() <= limit {
            limit /= set.keywords.len();
            switches.push(switch_of(set));
        } else {
            beyond.extend(set.names());
        }
    }
    let warning = beyond.first().map(|first| {
        format!(
            "warning: the keywords make too many variants, so the sets of these keep their defaults: {}\n\
             help: `-D {first}` turns one on in every variant, and `--switch {first}` puts its set before the others",
            beyond.join(", ")
        )
    });
    Ok((switches, warning.into_iter().collect()))
}

fn switch_of(set: &KeywordSet) -> Switch {
    let has_default = set.keywords[0] != NONE;
    let keywords: Vec<String> = macros_of(set).skip(usize::from(!has_default)).collect();
    let default_keyword = has_default.then(|| keywords[0].clone());
    Switch { name: keywords[0].clone(), keywords, default_keyword, ..Switch::default() }
}

/// Unity compiles only the variants that are used, so shaders that work often have others that are
/// not valid. This takes keywords out of the space until every setting that is left has built, and
/// returns those settings' results. It fails if the cause is no keyword.
pub fn drop_failing<T>(
    mut space: Space,
    results: Vec<Result<T>>,
    warnings: &mut Vec<String>,
) -> Result<(Space, Vec<T>)> {
    let keywords = (0..results.len()).map(|setting| space.keywords(setting));
    let mut results: Vec<(Vec<String>, Result<T>)> = keywords.zip(results).collect();
    let simplest_failure = |results: &[(Vec<String>, Result<T>)]| {
        let failed = results.iter().enumerate().filter(|(_, (_, result))| result.is_err());
        failed.min_by_key(|(_, (keywords, _))| keywords.len()).map(|(setting, _)| setting)
    };
    while let Some(setting) = simplest_failure(&results) {
        let (keywords, result) = results.remove(setting);
        let error = result.err().expect("it has failed");
        let Some(keyword) = keywords.last().filter(|_| exit::is_refusal(&error)) else {
            let is_plain = space.switches.iter().all(|switch| !switch.keywords.is_empty());
            return if is_plain {
                Err(error)
            } else {
                Err(error).context(format!("with {}", space.describe(setting)))
            };
        };
        let defines: Vec<String> = keywords.iter().map(|keyword| format!("-D {keyword}")).collect();
        warnings.push(format!(
            "warning: the keyword {keyword} is left out, because the variant `{}` does not build: {}",
            defines.join(" "),
            first_diagnostic(&error)
        ));
        results.retain(|(own, _)| !own.contains(keyword));
        space = space.without(keyword);
    }
    Ok((space, results.into_iter().filter_map(|(_, result)| result.ok()).collect()))
}
