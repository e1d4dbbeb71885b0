//! Runs a build again whenever a file that it read is saved.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use notify::{Event, RecursiveMode, Watcher};

use driver::context::Context;
use driver::pipeline::Trace;

/// The pause before a build. An editor saves in several steps, and the build should see the last.
const SETTLE: Duration = Duration::from_millis(40);
/// How often to poll. No event tells of a swapped folder, nor of the new file that cures an error.
const RETRY: Duration = Duration::from_secs(1);

pub fn repeat(context: &Context, mut build: impl FnMut(&Trace) -> Result<()>) -> Result<()> {
    let (sender, events) = mpsc::channel::<notify::Result<Event>>();
    let mut watcher = notify::recommended_watcher(sender)?;
    let mut files: BTreeSet<PathBuf> = BTreeSet::new();
    let mut last_error = None;
    loop {
        let (trace, started) = (Trace::default(), SystemTime::now());
        let error = build(&trace).err().map(|error| format!("{error:#}"));
        if error.is_none() {
            files.clear();
        }
        files.extend(
            trace.files().into_iter().map(|path| process::real_path(&path).unwrap_or(path)),
        );
        // Folders are watched, because many editors save by putting a new file in the old one's place.
        let folders = BTreeSet::from_iter(files.iter().filter_map(|file| file.parent()));
        for folder in folders.into_iter().filter(|folder| folder.is_dir()) {
            watcher.watch(folder, RecursiveMode::NonRecursive)?;
        }
        if error.is_none() || error != last_error {
            error.iter().for_each(|error| eprintln!("error: {error}"));
            context.say("Watching for changes. Ctrl-C stops.");
        }
        last_error = error;
        // A file that was saved during the build may not have been watched yet.
        let saved = times_saved(&files);
        let mut is_stale =
            saved.iter().flatten().any(|time| (started..SystemTime::now()).contains(time));
        while !is_stale {
            is_stale = match events.recv_timeout(RETRY) {
                Ok(Ok(event)) => {
                    event.need_rescan()
                        || !event.kind.is_access()
                            && event.paths.iter().any(|path| files.contains(path))
                }
                Ok(Err(_)) => true,
                Err(RecvTimeoutError::Timeout) => {
                    last_error.is_some() || times_saved(&files) != saved
                }
                Err(closed) => return Err(closed.into()),
            };
        }
        std::thread::sleep(SETTLE);
        events.try_iter().for_each(drop);
    }
}

fn times_saved(files: &BTreeSet<PathBuf>) -> Vec<Option<SystemTime>> {
    files.iter().map(|file| file.metadata().and_then(|file| file.modified()).ok()).collect()
}
