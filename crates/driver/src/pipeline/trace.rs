//! What a build read and where its time went, kept even when it fails.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Trace {
    /// Each stage in the order of its first run, with its runs and their total time.
    stages: Mutex<Vec<(String, usize, Duration)>>,
    files: Mutex<Vec<PathBuf>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Trace {
    pub fn time<T>(&self, stage: &str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        let mut stages = lock(&self.stages);
        match stages.iter_mut().find(|entry| entry.0 == stage) {
            Some(entry) => (entry.1, entry.2) = (entry.1 + 1, entry.2 + start.elapsed()),
            None => stages.push((stage.to_owned(), 1, start.elapsed())),
        }
        result
    }

    pub fn note_file(&self, path: PathBuf) {
        lock(&self.files).push(path);
    }

    pub fn files(&self) -> Vec<PathBuf> {
        lock(&self.files).clone()
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:<12} {:>5} {:>9}", "stage", "runs", "ms in all")?;
        lock(&self.stages).iter().try_for_each(|(stage, runs, time)| {
            write!(f, "\n{stage:<12} {runs:>5} {:>9.1}", time.as_secs_f64() * 1e3)
        })
    }
}
