//! `--switch`: builds the library once for each setting of some macros, and merges the results.

mod trial;

use anyhow::Result;
use model::options::Language;
use rayon::prelude::*;
use registry::{Built, Switch, Translation};
use switches::{Settings, Space};

use super::{Setup, group_by_key, keywords};
use crate::exit::usage;
use crate::manifest::macro_name;
use crate::package::Package;
use trial::Trial;

/// The most settings that the switches may have. Each is a build of its own, and a run of `verify`.
pub(super) const SETTING_LIMIT: usize = 64;

/// The switches that a manifest lists, and then Unity's keyword sets. A default is known only where
/// `-D` or a set gives it.
pub fn declared(package: &Package) -> Result<Vec<Switch>> {
    Ok(with_keywords(package)?.0)
}

/// The switches of [`declared`], and the warnings about the keyword sets.
fn with_keywords(package: &Package) -> Result<(Vec<Switch>, Vec<String>)> {
    let mut switches = listed(package)?;
    let macros = keywords::macros(package);
    switches.retain(|switch| !macros.contains(&switch.name));
    let count = |switch: &Switch| if switch.values.is_empty() { 2 } else { switch.values.len() };
    let settings = switches.iter().map(count).fold(1, usize::saturating_mul);
    if settings > SETTING_LIMIT {
        return Err(usage(format!(
            "the switches have {settings} settings, past the limit of {SETTING_LIMIT}; fix some of them with -D"
        )));
    }
    let (sets, warnings) = keywords::switches(package, SETTING_LIMIT / settings)?;
    switches.extend(sets);
    Ok((switches, warnings))
}

fn listed(package: &Package) -> Result<Vec<Switch>> {
    let manifest = &package.manifest;
    let mut switches: Vec<Switch> = Vec::new();
    for text in &manifest.switches {
        let wrong = |problem: &str| usage(format!("the switch `{text}` {problem}"));
        let (name, list) = text.split_once('=').map_or((&text[..], None), |(a, b)| (a, Some(b)));
        if !is_name(name) || name.starts_with("GL_") || name.contains("__") {
            return Err(wrong("does not start with a name that GLSL allows for a macro"));
        }
        let values = list.iter().flat_map(|list| list.split(',')).map(|value| value.trim().parse());
        let mut values: Vec<i32> = values
            .collect::<Result<_, _>>()
            .map_err(|_| wrong("must list whole numbers, as in QUALITY=1,2,3"))?;
        values.sort_unstable();
        values.dedup();
        if manifest.capacities.iter().any(|capacity| capacity == name) {
            return Err(wrong("is a capacity too"));
        }
        let mut default = None;
        if let Some(given) = manifest.defined_value(name).filter(|_| list.is_some()) {
            default = given.parse().ok().filter(|value| values.contains(value));
            if default.is_none() {
                return Err(wrong(&format!("lacks {given}, the value that it is defined with")));
            }
        }
        // A flag comes after the manifest's own entry, and overrides it.
        switches.retain(|earlier| earlier.name != name);
        switches.push(Switch { name: name.to_owned(), values, default, ..Switch::default() });
    }
    Ok(switches)
}

pub fn note_on_one_setting(language: Language, switches: &[Switch]) -> String {
    let names: Vec<&str> = switches.iter().flat_map(Switch::macros).collect();
    format!(
        "note: {language} has no preprocessor, so it holds one setting of these switches, which -D chooses: {}\n",
        names.join(", ")
    )
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The package with these of its switches defined, and the others undefined.
pub fn in_setting<'d>(
    package: &Package,
    defines: impl IntoIterator<Item = (&'d str, i32)>,
) -> Package {
    let mut package = package.clone();
    let manifest = &package.manifest;
    let is_other = |define: &&String| {
        manifest.switches.iter().all(|switch| macro_name(switch) != macro_name(define))
    };
    let others = manifest.defines.iter().filter(is_other).cloned();
    let own = defines.into_iter().map(|(name, value)| format!("{name}={value}"));
    package.manifest.defines = others.chain(own).collect();
    package
}

/// Builds every setting and merges the results.
pub(super) fn build(package: &Package, setup: Setup) -> Result<Built> {
    let (mut switches, mut warnings) = with_keywords(package)?;
    for index in 0..switches.iter().take_while(|switch| switch.keywords.is_empty()).count() {
        let trial = Trial::new(package, &switches, index, setup);
        if !trial.chooses_code() {
            warnings.push(format!(
                "warning: the switch `{}` chooses no code. If the library defines it, do so under \
                 `#ifndef`, and list its values: `--switch {0}=0,1`",
                switches[index].name
            ));
        }
        switches[index].default = trial.default();
    }
    let space = Space::new(switches);
    let build_setting = |setting| setup.build_setting(&in_setting(package, space.defines(setting)));
    // The first setting fills the cache with the shards that no switch touches.
    let mut results = vec![build_setting(0)];
    if results[0].is_ok() {
        results.par_extend((1..space.settings.len()).into_par_iter().map(build_setting));
    }
    let (mut space, builds) = keywords::drop_failing(space, results, &mut warnings)?;
    let code = trial::sources(package, &builds);
    for index in 0..space.switches.iter().take_while(|switch| switch.keywords.is_empty()).count() {
        let trial = Trial::new(package, &space.switches, index, setup);
        space.switches[index].rejects_zero = trial.rejects_zero(code.as_deref());
    }
    warnings.extend(merged_warnings(&space, &builds));
    let translations: Vec<&Translation> = builds.iter().map(|built| &built.translation).collect();
    Ok(Built {
        translation: switches::merge(&space, &translations),
        warnings: warnings.join("\n\n"),
    })
}

/// Gives each warning once. One that does not hold in every setting says where it does.
fn merged_warnings(space: &Space, builds: &[Built]) -> Vec<String> {
    let texts = builds.iter().enumerate().flat_map(|(setting, built)| {
        built.warnings.split("\n\n").map(move |text| (text.trim_end(), setting))
    });
    let found = group_by_key(texts.filter(|(text, _)| !text.is_empty()));
    let all = space.all();
    let worded = |text: &str, settings: Settings| match settings == all {
        true => text.to_owned(),
        false => format!("Where {}:\n{text}", space.condition(&settings, &all)),
    };
    found.into_iter().map(|(text, settings)| worded(text, Settings::from_iter(settings))).collect()
}
