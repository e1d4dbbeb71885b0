//! Finds the file that an include names, as dxc on Windows would.

use std::fs;
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use super::directives::IncludeName;
use super::unity;
use crate::package::Package;
use crate::pipeline::diagnostics::shown;

/// How far to look below the package for a missing include.
const SEARCH_DEPTH: usize = 6;
const SEARCH_ENTRIES: usize = 20_000;

#[derive(Debug)]
pub enum Missing {
    Nowhere,
    /// No file has the name as written, and these two have it in other letter cases.
    Ambiguous(PathBuf, PathBuf),
}

pub struct FoundFile {
    pub path: PathBuf,
    /// Whether the include finds this same file whichever files led to the one that has the include.
    pub is_certain: bool,
}

/// Returns each folder to look in with the path to take from there, and how many of the first
/// folders do not depend on which files led to the include. `folders` are those of the files that
/// are being read, starting with the one that has the include.
fn places<'n>(
    package: &Package,
    name: &'n IncludeName,
    folders: &[&Path],
) -> (Vec<(PathBuf, &'n str)>, usize) {
    let manifest = &package.manifest;
    let mut places: Vec<(PathBuf, &str)> = Vec::new();
    // A longer prefix sorts after a shorter one that it starts with.
    for (prefix, folder) in manifest.include_map.iter().rev() {
        if let Some(rest) = after_prefix(&name.path, &prefix.replace('\\', "/")) {
            places.push((package.root.join(folder), rest));
        }
    }
    let certain = if name.is_angled { usize::MAX } else { places.len() + 1 };
    if !name.is_angled {
        places.extend(folders.iter().map(|folder| (folder.to_path_buf(), name.path.as_str())));
    }
    for folder in &manifest.include_dirs {
        places.push((package.root.join(folder), &name.path));
    }
    if manifest.is_for_unity() {
        let entry = package.entry();
        places.extend(unity::project::places(entry.parent().unwrap_or(&entry), &name.path));
    }
    if Path::new(&name.path).is_absolute() {
        places.push((PathBuf::new(), &name.path));
    }
    (places, certain)
}

/// The paths at which a file would be found, whether one is there or not.
pub fn candidates(package: &Package, name: &IncludeName, folders: &[&Path]) -> Vec<PathBuf> {
    places(package, name, folders).0.iter().map(|(folder, rest)| join(folder, rest)).collect()
}

/// What to do about an include that is missing, if a file of its name or a like one can be found.
pub fn suggestion(package: &Package, name: &IncludeName, folders: &[&Path]) -> Option<String> {
    let (prefix, file) = name.path.split_at(name.path.rfind('/').map_or(0, |at| at + 1));
    let below = WalkDir::new(&package.root).max_depth(SEARCH_DEPTH).into_iter().flatten();
    let mut folders_below = below.take(SEARCH_ENTRIES).filter(|entry| entry.file_type().is_dir());
    if Path::new(&name.path).is_relative()
        && let Some(folder) = folders_below.find(|it| join(it.path(), &name.path).is_file())
    {
        let folder = shown(package, folder.path());
        let quoted = shlex::try_quote(&folder).ok()?;
        return Some(format!(
            "pass `-I {quoted}`, or add that folder to `include-dirs` in the manifest"
        ));
    }
    let candidates = candidates(package, name, folders);
    let entries = candidates.iter().filter_map(|path| fs::read_dir(path.parent()?).ok()).flatten();
    let names: Vec<String> =
        entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
    // A shared ending would make any two short names look alike.
    let stem = |name: &'_ str| name.split('.').next().unwrap_or_default().to_owned();
    let alike = names.iter().filter(|it| model::nearest(&stem(file), [&*stem(it)]).is_some());
    let nearest = model::nearest(file, alike.map(String::as_str))?;
    Some(format!("did you mean '{prefix}{nearest}'?"))
}

pub fn find(
    package: &Package,
    name: &IncludeName,
    folders: &[&Path],
) -> Result<FoundFile, Missing> {
    let (places, certain) = places(package, name, folders);
    for (index, (folder, rest)) in places.iter().enumerate() {
        let path = join(folder, rest);
        if path.is_file() {
            return Ok(FoundFile { path, is_certain: index < certain });
        }
    }
    for (folder, rest) in &places {
        let mut matches = in_any_case(folder, rest).into_iter();
        match (matches.next(), matches.next()) {
            (Some(first), Some(second)) => return Err(Missing::Ambiguous(first, second)),
            (Some(path), None) => return Ok(FoundFile { path, is_certain: name.is_angled }),
            (None, _) => {}
        }
    }
    Err(Missing::Nowhere)
}

/// Joins two paths step by step, because a canonical path on Windows takes no `/`.
pub fn join(folder: &Path, relative: &str) -> PathBuf {
    folder.components().chain(Path::new(relative).components()).collect()
}

/// What follows the prefix, which must end where a step of the path does.
fn after_prefix<'p>(path: &'p str, prefix: &str) -> Option<&'p str> {
    let prefix = prefix.trim_end_matches('/');
    let (start, rest) = path.split_at_checked(prefix.len())?;
    (start.eq_ignore_ascii_case(prefix) && rest.starts_with('/'))
        .then(|| rest.trim_start_matches('/'))
}

fn in_any_case(folder: &Path, relative: &str) -> Vec<PathBuf> {
    let mut paths = vec![folder.to_owned()];
    for step in Path::new(relative).components() {
        let Component::Normal(name) = step else {
            paths.iter_mut().for_each(|path| path.push(step));
            continue;
        };
        let wanted = name.to_string_lossy().to_lowercase();
        let entries = paths.iter().flat_map(fs::read_dir).flatten().flatten();
        paths = entries
            .filter(|entry| entry.file_name().to_string_lossy().to_lowercase() == wanted)
            .map(|entry| entry.path())
            .collect();
    }
    paths.retain(|path| path.is_file());
    paths.sort();
    paths
}
