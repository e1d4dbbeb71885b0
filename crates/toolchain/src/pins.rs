//! The format of `pins.toml`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::install::{archive, cmake, conda, npm, vendored, wheel};
use crate::{Error, Source, Tool};

const BUILT_IN: &str = include_str!("../pins.toml");

#[derive(Debug, Deserialize)]
pub struct Pins(BTreeMap<String, Package>);

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Package {
    upstream: Option<Pin>,
    registry: Option<Pin>,
}

#[derive(Debug, Deserialize)]
pub struct Pin {
    pub version: String,
    /// The one `<os>-<architecture>` on which a ready-made binary runs.
    pub platform: Option<String>,
    /// What the user should know about this copy.
    pub notice: Option<String>,
    #[serde(flatten)]
    pub recipe: Recipe,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Recipe {
    Archive(archive::Recipe),
    Cmake(cmake::Recipe),
    Conda(conda::Recipe),
    Crate(vendored::Recipe),
    Npm(npm::Recipe),
    Wheel(wheel::Recipe),
}

impl Pins {
    /// The built-in pins, with each package that `replacements` names taken from there instead.
    pub fn load(replacements: Option<PathBuf>) -> Result<Pins, Error> {
        let mut pins: Pins = toml::from_str(BUILT_IN).expect("the built-in pins are valid");
        let Some(path) = replacements else { return Ok(pins) };
        let wrong = |problem: String| {
            Error::Setting(format!("GLSL_TOOLS_PINS names {}: {problem}", path.display()))
        };
        let text = std::fs::read_to_string(&path).map_err(|error| wrong(error.to_string()))?;
        let Pins(packages) = toml::from_str(&text).map_err(|error| wrong(error.to_string()))?;
        for (name, package) in packages {
            if pins.0.insert(name.clone(), package).is_none() {
                return Err(wrong(format!("`{name}` is not one of the tools' packages")));
            }
        }
        Ok(pins)
    }

    /// The pins that the chosen source allows, in the order in which to try them.
    pub fn candidates(&self, tool: Tool, chosen: Option<Source>) -> Vec<(Source, &Pin)> {
        let package = &self.0[tool.package()];
        let mut pins =
            [(Source::Registry, &package.registry), (Source::Upstream, &package.upstream)];
        // The registry's dxc is a third party's copy, and upstream's needs no build.
        if tool == Tool::Dxc {
            pins.reverse();
        }
        // These have one source.
        let chosen = chosen.filter(|_| !matches!(tool, Tool::Tsc | Tool::DxilToSpirv));
        pins.into_iter()
            .filter(|(source, _)| chosen.is_none_or(|chosen| chosen == *source))
            .filter_map(|(source, pin)| Some((source, pin.as_ref()?)))
            .collect()
    }
}

impl Pin {
    /// A few characters that change when the pin would install something else.
    pub fn digest(&self) -> String {
        let identity = match &self.recipe {
            Recipe::Archive(recipe) => recipe.sha256.clone(),
            Recipe::Cmake(recipe) => recipe.identity(),
            Recipe::Conda(recipe) => recipe.sha256.clone(),
            Recipe::Crate(recipe) => recipe.identity(),
            Recipe::Npm(recipe) => recipe.sha256.clone(),
            Recipe::Wheel(recipe) => recipe.sha256.clone(),
        };
        hex::encode(&Sha256::digest(identity)[..4])
    }
}
