//! What is around the current folder: a package, or a Cargo workspace that names a default one.

use std::path::{Path, PathBuf};

use anyhow::Result;

use driver::exit::usage;
use driver::manifest;

/// The root of shaderport's own checkout, which `command` cannot do without.
pub fn checkout(command: &str) -> Result<PathBuf> {
    find_checkout().ok_or_else(|| {
        usage(format!(
            "`{command}` needs shaderport's own workspace: run it in a checkout of the repository"
        ))
    })
}

pub fn find_checkout() -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    let is_checkout =
        |root: &&Path| root.join("xtask/Cargo.toml").is_file() && named_package(root).is_some();
    here.ancestors().find(is_checkout).map(Path::to_owned)
}

/// The nearest package at or above the current folder, spelled as briefly as messages want it.
pub fn default_package() -> Result<PathBuf> {
    let here = std::env::current_dir()?;
    for folder in here.ancestors() {
        if folder.join(manifest::FILE_NAME).exists() {
            return Ok(if folder == here { ".".into() } else { folder.to_owned() });
        }
        if let Some(package) = named_package(folder) {
            return Ok(package);
        }
    }
    Err(usage(
        "no shaderport.toml here or above: pass --package DIR or --entry FILE, or write one with `shaderport init FILE`",
    ))
}

/// The default package of the Cargo workspace whose root is `folder`.
fn named_package(folder: &Path) -> Option<PathBuf> {
    let cargo: toml::Table =
        std::fs::read_to_string(folder.join("Cargo.toml")).ok()?.parse().ok()?;
    let package =
        cargo.get("workspace")?.get("metadata")?.get("shaderport")?.get("default-package")?;
    Some(folder.join(package.as_str()?))
}
