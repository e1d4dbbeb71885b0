//! Finds the keyword sets that change nothing in one pass, such as those that an include block
//! declares for another pass. Each would multiply the builds, and in WGSL the files.

use std::collections::HashMap;

use anyhow::Result;
use rayon::prelude::*;
use switches::Space;

use crate::package::Package;
use crate::pipeline::reading::unity::keywords::none_of;
use crate::pipeline::switches::{SETTING_LIMIT, in_setting};
use crate::pipeline::{Setup, keywords};

/// Returns the pass with each set that changes nothing in it fixed at its default.
pub fn fixed(pass: &Package, setup: Setup) -> Result<Package> {
    let (sets, warnings) = keywords::switches(pass, SETTING_LIMIT)?;
    let mut pass = pass.clone();
    // A set may matter only together with a switch that is not tried here.
    if sets.is_empty() || !warnings.is_empty() || !pass.manifest.switches.is_empty() {
        return Ok(pass);
    }
    let space = Space::new(sets);
    let code_in = |setting| {
        let reading = setup.preprocess(&in_setting(&pass, space.defines(setting))).ok()?;
        Some(registry::sha256(Vec::from_iter(reading.code_words()).join(" ")))
    };
    let codes: Vec<Option<String>> =
        (0..space.settings.len()).into_par_iter().map(code_in).collect();
    for (index, set) in space.switches.iter().enumerate() {
        let mut by_other_sets = HashMap::new();
        let is_idle = space.settings.iter().zip(&codes).all(|(states, code)| {
            let others = (&states[..index], &states[index + 1..]);
            code.is_some() && *by_other_sets.entry(others).or_insert(code) == code
        });
        if is_idle {
            let default = set.default_keyword.clone().unwrap_or_else(|| none_of(&set.name));
            pass.manifest.defines.push(default);
        }
    }
    Ok(pass)
}
