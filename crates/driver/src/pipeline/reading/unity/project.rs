//! Finds what an include such as `Assets/Noise.hlsl` or `Packages/NAME/Core.hlsl` means in a Unity project.

use std::fs;
use std::path::{Path, PathBuf};

use crate::pipeline::read_text;

/// The folders in which to look for the include, each with the rest of its path. `start` is the entry's folder.
pub fn places<'i>(start: &Path, include: &'i str) -> Vec<(PathBuf, &'i str)> {
    let project = start.ancestors().find(|folder| folder.join("Assets").is_dir());
    match include.split_once('/') {
        Some(("Assets", _)) => project.map(|root| (root.to_owned(), include)).into_iter().collect(),
        Some(("Packages", path)) => {
            let Some((name, rest)) = path.split_once('/') else { return Vec::new() };
            // The entry's own package comes first, then one that the project embeds, then a downloaded one.
            let embedded = project.into_iter().flat_map(|root| folders_in(&root.join("Packages")));
            let cache = project.map(|root| root.join("Library").join("PackageCache"));
            let cached = cache.into_iter().flat_map(|cache| folders_in(&cache));
            let all = start.ancestors().map(Path::to_owned).chain(embedded).chain(cached);
            all.filter(|folder| is_package(folder, name)).map(|folder| (folder, rest)).collect()
        }
        _ => Vec::new(),
    }
}

fn folders_in(folder: &Path) -> Vec<PathBuf> {
    let mut folders: Vec<PathBuf> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
    folders.sort();
    folders
}

/// Whether the folder is that package: it is named `NAME` or `NAME@VERSION`, or its `package.json` says so.
fn is_package(folder: &Path, name: &str) -> bool {
    let own = folder.file_name().unwrap_or_default().to_string_lossy();
    match own.split_once('@') {
        Some((stem, _)) => stem == name,
        None => own == name || stated_name(folder).is_some_and(|stated| stated == name),
    }
}

fn stated_name(folder: &Path) -> Option<serde_json::Value> {
    let text = read_text(&folder.join("package.json")).ok()?;
    serde_json::from_str::<serde_json::Value>(&text).ok()?.get("name").cloned()
}
