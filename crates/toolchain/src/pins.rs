//! The format of `pins.toml`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Deserializer};
use sha2::{Digest, Sha256};

use crate::install::{archive, cmake, conda, npm, vendored, wheel};
use crate::{Error, Tool, ToolSource};

const BUILT_IN: &str = include_str!("../pins.toml");

#[derive(Debug, Deserialize)]
pub struct Pins(BTreeMap<String, ToolPins>);

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct ToolPins {
    #[serde(default, deserialize_with = "one_or_several")]
    upstream: Vec<Pin>,
    #[serde(default, deserialize_with = "one_or_several")]
    registry: Vec<Pin>,
}

fn one_or_several<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Pin>, D::Error> {
    let several = match toml::Value::deserialize(deserializer)? {
        several @ toml::Value::Array(_) => several,
        one => toml::Value::Array(vec![one]),
    };
    several.try_into().map_err(serde::de::Error::custom)
}

#[derive(Debug, Deserialize)]
pub struct Pin {
    pub version: String,
    /// The one `<os>-<architecture>` on which a ready-made binary runs.
    pub platform: Option<String>,
    /// The oldest glibc with which a ready-made binary runs.
    pub glibc: Option<String>,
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

    /// The pins of one source or of both, in the order in which to try them: the makers' binary,
    /// a registry's, a build that needs only a compiler, and last one that needs a build system.
    pub fn candidates(&self, tool: Tool, chosen: Option<ToolSource>) -> Vec<(ToolSource, &Pin)> {
        let ToolPins { upstream, registry } = &self.0[tool.package()];
        let mut pins = Vec::new();
        for (source, own) in [(ToolSource::Upstream, upstream), (ToolSource::Registry, registry)] {
            // A pin for another platform is kept only to explain why its source is of no use.
            let has_own = own.iter().any(|pin| pin.other_platform().is_none());
            let useful = own.iter().filter(|pin| !has_own || pin.other_platform().is_none());
            if chosen.is_none_or(|chosen| chosen == source) {
                pins.extend(useful.map(|pin| (source, pin)));
            }
        }
        pins.sort_by_key(|(_, pin)| match pin.recipe {
            Recipe::Archive(_) | Recipe::Conda(_) | Recipe::Npm(_) | Recipe::Wheel(_) => 0,
            Recipe::Crate(_) => 1,
            Recipe::Cmake(_) => 2,
        });
        pins
    }
}

pub fn this_platform() -> String {
    format!("{}-{}", std::env::consts::OS, std::env::consts::ARCH)
}

impl Pin {
    /// The platform that the pin is for, unless it suits this one.
    pub fn other_platform(&self) -> Option<&str> {
        self.platform.as_deref().filter(|platform| *platform != this_platform())
    }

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
