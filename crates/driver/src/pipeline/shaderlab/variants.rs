//! Builds each variant of a pass as a program of its own, for a language that has no preprocessor.

use anyhow::Result;
use rayon::prelude::*;
use registry::Variant;
use switches::Space;

use super::{Passes, renamed};
use crate::manifest::Manifest;
use crate::package::Package;
use crate::pipeline::reading::unity::keywords::none_of;
use crate::pipeline::switches::SETTING_LIMIT;
use crate::pipeline::{Setup, keywords};

/// The default variant has the pass's name, and any other adds its keywords: `Water.FOAM.WAVES`.
pub fn build(pass: &Package, setup: Setup) -> Result<Passes> {
    let (switches, mut warnings) = keywords::switches(pass, SETTING_LIMIT)?;
    let macros = keywords::macros(pass);
    let (space, name) = (Space::new(switches), &pass.manifest.programs[0].name);
    let build_variant = |setting| {
        let mut package = pass.clone();
        let Manifest { defines, switches, .. } = &mut package.manifest;
        defines.retain(|define| !(macros.contains(define) && switches.contains(define)));
        switches.retain(|switch| !macros.contains(switch));
        for switch in &space.switches {
            let on =
                space.defines(setting).find(|(name, _)| switch.macros().any(|own| own == *name));
            defines.push(on.map_or_else(|| none_of(&switch.name), |(name, _)| name.to_owned()));
        }
        let steps: Vec<String> =
            [name.clone()].into_iter().chain(space.keywords(setting)).collect();
        let package = renamed(package, steps.join("."));
        setup.build(&package).map(|built| (package, built))
    };
    // The default fills the cache with the shards that no keyword touches.
    let mut results = vec![Ok(build_variant(0)?)];
    results.par_extend((1..space.settings.len()).into_par_iter().map(build_variant));
    let (space, mut builds) = keywords::drop_failing(space, results, &mut warnings)?;
    for (setting, (_, built)) in
        builds.iter_mut().enumerate().filter(|_| !space.switches.is_empty())
    {
        let library = &mut built.translation.library;
        library.switches.clone_from(&space.switches);
        let keywords = space.defines(setting).map(|(keyword, _)| keyword.to_owned()).collect();
        library.programs[0].variant = Some(Variant { of: name.clone(), keywords });
    }
    Ok(Passes { builds, warnings })
}
