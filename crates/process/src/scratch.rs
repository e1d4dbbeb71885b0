//! Temporary folders.

use std::io;
use std::path::{Path, PathBuf};

use crate::interrupt::{self, uninterrupted};

/// A new folder that is removed on drop and on an interrupt, unless it is kept.
#[derive(Debug)]
pub struct Scratch {
    path: PathBuf,
}

impl Scratch {
    /// A folder in the system's temporary folder.
    pub fn new() -> io::Result<Scratch> {
        Scratch::new_in(&std::env::temp_dir(), "shaderport-")
    }

    /// A folder in `parent` whose name starts with `prefix`.
    pub fn new_in(parent: &Path, prefix: &str) -> io::Result<Scratch> {
        uninterrupted(|| {
            let path = tempfile::Builder::new().prefix(prefix).tempdir_in(parent)?.keep();
            interrupt::state().folders.push(path.clone());
            Ok(Scratch { path })
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// From now on nothing removes the folder.
    pub fn keep(&self) -> PathBuf {
        self.release();
        self.path.clone()
    }

    /// Takes the folder off the list of those to remove, and says whether it was there.
    fn release(&self) -> bool {
        let folders = &mut interrupt::state().folders;
        let index = folders.iter().position(|folder| *folder == self.path);
        index.map(|index| folders.swap_remove(index)).is_some()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        uninterrupted(|| {
            if self.release() {
                let _ = std::fs::remove_dir_all(&self.path);
            }
        });
    }
}
