//! The Cargo workspace around the current folder, where it is one that names a default package.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::exit::usage;

/// The root of shaderport's own checkout, which `command` cannot do without.
pub fn checkout(command: &str) -> Result<PathBuf> {
    let root = find().map(|(root, _)| root).filter(|root| root.join("xtask/Cargo.toml").is_file());
    root.ok_or_else(|| {
        usage(format!(
            "`{command}` needs shaderport's own workspace: run it in a checkout of the repository"
        ))
    })
}

pub fn default_package() -> Result<PathBuf> {
    find().map(|(root, package)| root.join(package)).ok_or_else(|| {
        usage("no shaderport.toml here: pass --package DIR or --entry FILE, or write one with `shaderport init FILE`")
    })
}

fn find() -> Option<(PathBuf, String)> {
    let named_in = |folder: &Path| {
        let cargo: toml::Table =
            std::fs::read_to_string(folder.join("Cargo.toml")).ok()?.parse().ok()?;
        let package =
            cargo.get("workspace")?.get("metadata")?.get("shaderport")?.get("default-package")?;
        Some((folder.to_owned(), package.as_str()?.to_owned()))
    };
    std::env::current_dir().ok()?.ancestors().find_map(named_in)
}
