//! The files on which a run of the preprocessor depended, so that the next build can skip it.
//!
//! That includes files that it did not find, since a new one can hide another of the same name.
//! Rather than mirror dxc's search, a snapshot tries every included name in every folder concerned.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use model::source::File;
use serde::{Deserialize, Serialize};

use crate::files::sha256;

/// Beyond this, trying the paths takes longer than preprocessing.
const PATH_LIMIT: usize = 2000;
/// A file's time can lag the clock by a tick.
const CLOCK_SLACK: Duration = Duration::from_millis(50);

/// Each path, with the digest of the file there, if any.
#[derive(Serialize, Deserialize)]
pub struct Snapshot(Vec<(PathBuf, Option<String>)>);

fn digest(path: &Path) -> Option<String> {
    path.is_file().then(|| fs::read(path).ok().map(sha256))?
}

impl Snapshot {
    /// `read` has the paths as dxc spelled them. None where the dependencies cannot be known, or a
    /// file may have changed since dxc `started`.
    pub fn take(
        read: &[PathBuf],
        mut folders: Vec<PathBuf>,
        files: &[File],
        started: SystemTime,
    ) -> Option<Snapshot> {
        folders.extend(read.iter().filter_map(|path| Some(path.parent()?.to_owned())));
        let folders: BTreeSet<PathBuf> = folders.into_iter().collect();
        let names: BTreeSet<String> = files
            .iter()
            .map(|file| included_names(&file.text))
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect();
        if folders.len() * names.len() > PATH_LIMIT {
            return None;
        }
        let paths: BTreeSet<PathBuf> = folders
            .iter()
            .flat_map(|folder| names.iter().map(|name| folder.join(name)))
            .chain(read.iter().cloned())
            .collect();
        let snapshot =
            Snapshot(paths.into_iter().map(|path| (path.clone(), digest(&path))).collect());
        let is_settled = |path: &PathBuf| {
            fs::metadata(path)
                .and_then(|file| file.modified())
                .is_ok_and(|time| time + CLOCK_SLACK < started)
        };
        snapshot
            .0
            .iter()
            .all(|(path, digest)| digest.is_none() || is_settled(path))
            .then_some(snapshot)
    }

    pub fn is_current(&self) -> bool {
        self.0.iter().all(|(path, recorded)| digest(path) == *recorded)
    }
}

/// None if a name is made by a macro, or the text asks about the time or about a file's existence.
fn included_names(text: &str) -> Option<Vec<String>> {
    if ["__has_include", "__DATE__", "__TIME"].iter().any(|word| text.contains(word)) {
        return None;
    }
    let directives = text.lines().filter_map(|line| line.split_once('#')?.1.split_once("include"));
    let directives =
        directives.filter(|(gap, _)| gap.trim().is_empty() || gap.trim_end().ends_with("*/"));
    directives
        .map(|(_, rest)| {
            Some(
                rest.trim_start()
                    .strip_prefix(['"', '<'])?
                    .split(['"', '>'])
                    .next()?
                    .replace('\\', "/"),
            )
        })
        .collect()
}
